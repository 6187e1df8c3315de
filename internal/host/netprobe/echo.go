package netprobe

import (
	"encoding/binary"
	"net/netip"
	"slices"

	"github.com/xmpi-go/xmpi/internal/link/selftest"
	"github.com/xmpi-go/xmpi/proto"
)

// selfTestKey is that of the ranks' self-tests. They carry it in the clear, which the probes' own key must not be.
func selfTestKey(key proto.JobKey) proto.JobKey {
	return proto.JobKey(binary.LittleEndian.Uint64(sign(key, []byte("self-test"))))
}

// Echo returns what this host's ranks test their paths on a rail against: the port of the next host. It
// is nil if all hosts are one machine.
func (p *Prober) Echo(rail Rail) *selftest.Target {
	for step := 1; step < len(p.infos); step++ {
		if host := (p.host + step) % len(p.infos); p.infos[host].Namespace != p.Info.Namespace {
			next := p.infos[host].Endpoints[rail[host]]
			return &selftest.Target{Remote: next.Address, MTU: next.MTU, Key: p.testKey}
		}
	}
	return nil
}

// echoes reports whether a datagram is to be sent back. That is only during Init, and only to a host of the
// job; and never to its prober, which would send it here again.
func (p *Prober) echoes(datagram []byte, from netip.AddrPort) bool {
	return !p.started.Load() && selftest.IsTest(datagram, p.testKey) && slices.ContainsFunc(p.infos, func(info HostInfo) bool {
		return slices.ContainsFunc(info.Endpoints, func(e Endpoint) bool { return e.Address.Addr() == from.Addr() && e.Address != from })
	})
}
