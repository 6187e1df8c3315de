package xdp

import (
	"encoding/binary"
	"fmt"
	"net/netip"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/proto"
)

// address is what a link publishes: 12 bytes with IPv4, 24 with IPv6.
type address struct {
	frame  uint16 // the longest frame that it takes
	window uint32 // its Capacity
	port   netip.AddrPort
}

func (a address) encode() []byte {
	b := binary.LittleEndian.AppendUint16(nil, a.frame)
	b = binary.LittleEndian.AppendUint32(b, a.window)
	b, _ = a.port.AppendBinary(b) // it has no error to return
	return b
}

func decodeAddress(b []byte) (a address, err error) {
	if len(b) > 6 && a.port.UnmarshalBinary(b[6:]) == nil {
		a.frame, a.window = binary.LittleEndian.Uint16(b), binary.LittleEndian.Uint32(b[2:])
	}
	if !a.port.IsValid() || a.frame <= proto.HeaderSize {
		return a, fmt.Errorf("malformed xdp address %x", b)
	}
	return a, nil
}

func family(address netip.Addr) int {
	if address.Is4() {
		return unix.AF_INET
	}
	return unix.AF_INET6
}

// socketAddress holds a unix.Sockaddr of either family, so that sending need not allocate one.
type socketAddress struct {
	v4 unix.SockaddrInet4
	v6 unix.SockaddrInet6
}

func (s *socketAddress) set(to netip.AddrPort) unix.Sockaddr {
	if to.Addr().Is4() {
		s.v4.Addr, s.v4.Port = to.Addr().As4(), int(to.Port())
		return &s.v4
	}
	s.v6.Addr, s.v6.Port = to.Addr().As16(), int(to.Port())
	return &s.v6
}
