package netprobe

import (
	"slices"
	"time"

	"github.com/xmpi-go/xmpi/internal/link/selftest"
)

// fallbackSizes are the MTUs of common networks and tunnels, tried when a path drops packets of
// its interfaces' size.
var fallbackSizes = []int{9000, 8900, 4000, 1500, 1450, 1400, 1280, 1000, 576}

// enoughAnswers to small probes, with none to the large ones sent beside them, rule out chance
// even on a path that loses a tenth of its packets each way.
const enoughAnswers = 12

// hostsAtOnce keeps a burst of probes, and of their answers, within a socket's default buffer.
const hostsAtOnce = 32

// Path is how this host uses one rail.
type Path struct {
	Endpoint
	// PathMTU is the largest IP packet that may be sent. It is below the MTU only where some path
	// drops packets that both its ends accept.
	PathMTU int
	// LimitedBy names the host whose path set PathMTU, if one did.
	LimitedBy string
	// Echo is what the ranks test their links against, or nil.
	Echo *selftest.Target
	// Err says which host the rail does not reach, if there is one.
	Err error
}

// mtuSearch is the probes to one host on one rail: the full size first, the smallest packet last.
type mtuSearch []*probe

func (s mtuSearch) smallest() *probe { return s[len(s)-1] }

func (s mtuSearch) open() []*probe {
	switch {
	case s[0].answers > 0 || s.smallest().answers >= enoughAnswers:
		return nil
	case s[0].sent == 0: // As a rule that is all it takes.
		return s[:1]
	case s.smallest().answers == 0:
		return []*probe{s[0], s.smallest()}
	}
	return s
}

// ProbeRails tries every other host on every rail.
func (p *Prober) ProbeRails(rails []Rail) []Path {
	paths := make([]Path, len(rails))
	for r, rail := range rails {
		mine := p.Info.Endpoints[rail[p.host]]
		paths[r] = Path{Endpoint: mine, PathMTU: mine.MTU, Echo: p.Echo(rail)}
	}
	var others []int
	for step := 1; step < len(p.infos); step++ { // Each starts elsewhere, to spread the load.
		others = append(others, (p.host+step)%len(p.infos))
	}
	for hosts := range slices.Chunk(others, hostsAtOnce) {
		p.probeHosts(rails, hosts, paths)
	}
	return paths
}

// probeHosts adds to the rails' paths what it finds of some hosts.
func (p *Prober) probeHosts(rails []Rail, hosts []int, paths []Path) {
	searches := make([][]mtuSearch, len(rails))
	for r, rail := range rails {
		if paths[r].Err != nil {
			continue
		}
		for _, host := range hosts {
			to := p.infos[host].Endpoints[rail[host]]
			to.MTU = min(to.MTU, paths[r].PathMTU)
			searches[r] = append(searches[r], p.newMTUSearch(rail[p.host], host, to))
		}
	}
	all := slices.Concat(searches...)
	p.repeat(func(time.Duration) (open []*probe) {
		for _, s := range all {
			open = append(open, s.open()...)
		}
		return open
	})

	for r := range paths {
		path := &paths[r]
		for _, s := range searches[r] {
			best := slices.IndexFunc(s, func(pr *probe) bool { return pr.answers > 0 && pr.size > 0 })
			if best < 0 {
				path.Err = p.blocked(s[0])
				break
			}
			if best > 0 && s[best].size < path.PathMTU {
				path.PathMTU, path.LimitedBy = s[best].size, p.infos[s[0].host].Name
			}
		}
	}
}

func (p *Prober) newMTUSearch(from, host int, to Endpoint) mtuSearch {
	full := min(p.Info.Endpoints[from].MTU, to.MTU)
	s := mtuSearch{p.newProbe(from, host, to.Address, full)}
	for _, size := range fallbackSizes {
		if size < full {
			s = append(s, p.newProbe(from, host, to.Address, size))
		}
	}
	return append(s, p.newProbe(from, host, to.Address, 0))
}
