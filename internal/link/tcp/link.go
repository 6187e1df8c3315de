// Package tcp lays conduits for long transfers. A datagram needs a header of xmpi's in every frame,
// which costs a copy at each end. TCP's are written by the kernel or the NIC.
package tcp

import (
	"errors"
	"fmt"
	"net/netip"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/proto"
)

// Config describes a link.
type Config struct {
	Identity link.Identity
	Rail     int
	// Local is the rail's bulk port, so that whatever lets its datagrams in can do so for conduits.
	Local     netip.AddrPort
	MTU       int // of the path
	Directory link.Directory
}

// Link implements link.Plumber, and link.Link with no routes.
type Link struct {
	config   Config
	listener int
	events   int      // an epoll of every conduit, triggered by edges
	splicer  *splicer // nil until the first Dial
	stats    link.Stats

	open    map[*conduit]bool
	arrived map[int]arrival // by peer: accepted, and not yet asked for
}

var _ link.Plumber = (*Link)(nil)

// Open listens for conduits.
func Open(config Config) (l *Link, err error) {
	l = &Link{config: config, open: map[*conduit]bool{}, arrived: map[int]arrival{}}
	if l.events, err = unix.EpollCreate1(unix.EPOLL_CLOEXEC); err != nil {
		return nil, fmt.Errorf("create an epoll: %w", err)
	}
	if l.listener, err = l.listen(); err != nil {
		return nil, errors.Join(fmt.Errorf("listen on TCP port %v: %w", config.Local, err), unix.Close(l.events))
	}
	return l, nil
}

// Address returns what peers need from their Directory to reach this link.
func (l *Link) Address() []byte {
	address, _ := netip.AddrPortFrom(l.config.Local.Addr().WithZone(""), l.config.Local.Port()).MarshalBinary() // never fails
	return address
}

func (l *Link) addressOf(peer int) (remote netip.AddrPort, ok bool) {
	published, err := l.config.Directory(peer)
	if err != nil || remote.UnmarshalBinary(published) != nil {
		return remote, false
	}
	local := l.config.Local.Addr()
	return netip.AddrPortFrom(remote.Addr().WithZone(local.Zone()), remote.Port()), remote.Addr().BitLen() == local.BitLen()
}

// Reaches implements link.Plumber.
func (l *Link) Reaches(peer int) bool {
	_, ok := l.addressOf(peer)
	return ok
}

// Traits implements link.Link.
func (l *Link) Traits() link.Traits {
	return link.Traits{Name: "tcp", Mode: "conduits", Lane: proto.BulkLane(l.config.Rail), Reliable: true}
}

// Connect implements link.Link.
func (*Link) Connect(int) (link.Route, error) { return nil, nil }

// Poll implements link.Link.
func (*Link) Poll(proto.Time, link.Receiver) bool { return false }

// Arm implements link.Link.
func (l *Link) Arm() bool {
	if len(l.open) == 0 {
		return true
	}
	var events [32]unix.EpollEvent
	n, _ := unix.EpollWait(l.events, events[:], 0)
	return n == 0
}

// Descriptors implements link.Link.
func (l *Link) Descriptors() []int { return []int{l.events} }

// Stats implements link.Link. A conduit has bytes but no frames.
func (l *Link) Stats() link.Stats { return l.stats }

// Close implements link.Link.
func (l *Link) Close() error {
	for c := range l.open {
		c.Close()
	}
	err := errors.Join(unix.Close(l.listener), unix.Close(l.events))
	if l.splicer != nil {
		err = errors.Join(err, l.splicer.close())
	}
	return err
}
