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
	case s.smallest().answers == 0:
		return []*probe{s[0], s.smallest()}
	}
	return s
}

// ProbeRails tries every other host on every rail.
func (p *Prober) ProbeRails(rails []Rail) []Path {
	paths := make([]Path, len(rails))
	searches := make([][]mtuSearch, len(rails))
	for r, rail := range rails {
		mine := p.Info.Endpoints[rail[p.host]]
		paths[r] = Path{Endpoint: mine, PathMTU: mine.MTU, Echo: p.Echo(rail)}
		for host, endpoint := range rail {
			if host != p.host {
				searches[r] = append(searches[r], p.newMTUSearch(rail[p.host], host, p.infos[host].Endpoints[endpoint]))
			}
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
	return paths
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
