package netprobe

import (
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/proto"
)

// grace is how long the other addresses of host 0 get, once one has answered.
const grace = 400 * time.Millisecond

// Routes maps each endpoint of host 0 that a host reached to the endpoint it reached it from.
type Routes map[int]int

// ProbeFirstHost starts to answer probes as that host of the job, and tries the addresses of host 0.
func (p *Prober) ProbeFirstHost(key proto.JobKey, host int, infos []HostInfo) (Routes, error) {
	p.key, p.testKey, p.host, p.infos = key, selfTestKey(key), host, infos
	for _, socket := range p.sockets {
		go p.serve(socket)
	}
	routes, probes := Routes{}, map[int]*probe{}
	for i, theirs := range infos[0].Endpoints {
		if infos[0].Namespace == p.Info.Namespace {
			if mine := slices.IndexFunc(p.Info.Endpoints, func(e Endpoint) bool { return e.Address.Addr() == theirs.Address.Addr() }); mine >= 0 {
				routes[i] = mine
			}
		} else if mine, ok := routeTo(p.Info.Endpoints, theirs.Address.Addr()); ok {
			probes[i] = p.newProbe(mine, 0, theirs.Address, 0)
		}
	}

	deadline := probeTimeout
	p.repeat(func(waited time.Duration) (open []*probe) {
		for i, pr := range probes {
			if pr.answers > 0 {
				routes[i], deadline = pr.from, min(deadline, waited+grace)
			} else if waited < deadline {
				open = append(open, pr)
			}
		}
		return open
	})
	switch {
	case len(routes) > 0:
		return routes, nil
	case len(probes) > 0:
		return nil, p.blocked(p.probes[0])
	}
	var addresses []netip.AddrPort
	for _, theirs := range infos[0].Endpoints {
		addresses = append(addresses, theirs.Address)
	}
	return nil, fmt.Errorf("%w: %s has no route to %s at %v", ErrBlocked, p.Info.Name, infos[0].Name, addresses)
}

// routeTo returns the endpoint on the interface by which the kernel would reach an address. An
// address that this host has too, like docker0's, has none.
func routeTo(endpoints []Endpoint, to netip.Addr) (endpoint int, ok bool) {
	for i, mine := range endpoints {
		from := mine.Address.Addr()
		if from.Is4() != to.Is4() {
			continue
		}
		routes, err := netlink.RouteGetWithOptions(to.AsSlice(), &netlink.RouteGetOptions{SrcAddr: from.AsSlice()})
		if err != nil || len(routes) == 0 || routes[0].Type != unix.RTN_UNICAST || routes[0].LinkIndex != mine.index {
			continue
		}
		if mine.subnet.Contains(to) {
			return i, true
		}
		if !ok {
			endpoint, ok = i, true
		}
	}
	return endpoint, ok
}
