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

// maxProbed keeps a large job's probes from growing with its square. The engine finds the MTU of any other path
// by itself, and the launcher reports one that is blocked when it is first used.
const maxProbed = 2 * hostsAtOnce

// probedBy returns the hosts that one tries: all the others, or its next ones and some spread over the rest.
// The steps are the same for each, so each is tried by as many, and not all at the same moment.
func probedBy(host, hosts int) (others []int) {
	const near = maxProbed / 2
	for i := 1; i <= min(hosts-1, maxProbed); i++ {
		step := i
		if i > near {
			step = max(i, near+(i-near)*(hosts-1-near)/(maxProbed-near))
		}
		others = append(others, (host+step)%hosts)
	}
	return others
}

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

// ProbeRails tries other hosts on every rail.
func (p *Prober) ProbeRails(rails []Rail) []Path {
	paths := make([]Path, len(rails))
	for r, rail := range rails {
		mine := p.Info.Endpoints[rail[p.host]]
		paths[r] = Path{Endpoint: mine, PathMTU: mine.MTU, Echo: p.Echo(rail)}
	}
	for hosts := range slices.Chunk(probedBy(p.host, len(p.infos)), hostsAtOnce) {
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
