package netprobe

import (
	"net/netip"
	"slices"
	"time"
)

const (
	// shortProbeTimeout is short because every host is answering before such probes start.
	shortProbeTimeout = 2 * time.Second
	pings             = 15
)

// Result is what became of the probes to one address of another host.
type Result struct {
	Host int
	From Endpoint
	To   netip.AddrPort
	// PathMTU is the largest IP packet that was answered, or zero if none was. Full is the largest
	// that both interfaces allow.
	PathMTU, Full int
	// RoundTrip is the median for small packets.
	RoundTrip time.Duration
}

// ProbeAll tries every address of every other host that there is a route to. Unlike ProbeRails it needs
// no rail, and so can say what is wrong when there is none. It follows every host's ProbeFirstHost.
func (p *Prober) ProbeAll() []Result {
	var results []Result
	var searches []mtuSearch
	for step := 1; step < len(p.infos); step++ { // Each starts elsewhere, to spread the load.
		host := (p.host + step) % len(p.infos)
		for _, theirs := range p.infos[host].Endpoints {
			if mine, ok := routeTo(p.Info.Endpoints, theirs.Address.Addr()); ok {
				s := p.newMTUSearch(mine, host, theirs)
				searches, results = append(searches, s), append(results, Result{Host: host, From: p.Info.Endpoints[mine], To: theirs.Address, Full: s[0].size})
			}
		}
	}
	p.repeat(func(waited time.Duration) (open []*probe) {
		for _, s := range searches {
			if waited < shortProbeTimeout {
				open = append(open, s.open()...)
			}
		}
		return open
	})
	for i, s := range searches {
		if best := slices.IndexFunc(s, func(pr *probe) bool { return pr.answers > 0 && pr.size > 0 }); best >= 0 {
			results[i].PathMTU, results[i].RoundTrip = s[best].size, p.roundTrip(s[best])
		}
	}
	return results
}

// roundTrip returns zero if no ping is answered.
func (p *Prober) roundTrip(like *probe) time.Duration {
	var times []time.Duration
	for range pings {
		pr, start := p.newProbe(like.from, like.host, like.to, 0), time.Now()
		p.send(pr)
		if p.await(pr, shortProbeTimeout/pings) {
			times = append(times, time.Since(start))
		}
	}
	if len(times) == 0 {
		return 0
	}
	slices.Sort(times)
	return times[len(times)/2]
}

func (p *Prober) await(pr *probe, limit time.Duration) (answered bool) {
	for timeout := time.After(limit); ; {
		select {
		case <-timeout:
			return false
		case got := <-p.answers:
			if got.Probe == pr.number {
				return true
			}
		}
	}
}
