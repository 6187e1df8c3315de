package lab

import (
	"net"
	"net/netip"
)

// port is one host's place on one rail. Its addresses and the indexes of its
// links follow from the two numbers, so the switch needs no table to find it.
type port struct{ rail, host int }

// Interface indexes in the switch, far above any that the kernel picks. They
// are repeated in switch.c.
const (
	portIndexBase = 0x1000
	laneIndexBase = 0x2000
)

func (p port) number() int { return p.rail<<8 | p.host }

// mac is locally administered. switch.c knows its form.
func (p port) mac() net.HardwareAddr {
	return net.HardwareAddr{0x02, 'l', 'a', 'b', byte(p.rail), byte(p.host)}
}

// prefix is the host's address in its rail's subnet.
func (p port) prefix(ipv6 bool) netip.Prefix {
	rail, host := byte(p.rail), byte(p.host+1)
	if ipv6 {
		return netip.PrefixFrom(netip.AddrFrom16([16]byte{0: 0xfd, 1: 0x77, 7: rail, 15: host}), 64)
	}
	return netip.PrefixFrom(netip.AddrFrom4([4]byte{10, 77, rail, host}), 24)
}
