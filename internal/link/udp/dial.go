package udp

import (
	"errors"
	"net/netip"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/link/slots"
)

// A connected socket keeps its route, which spares each send a lookup in the kernel's tables. The
// busiest routes get one, to send on only.
const (
	maxDialled = 8
	// A route's sends are counted so many at a time. dialMargin counts repay the system calls of a move.
	sendsPerCount, dialMargin = 64, 16
	// ampleSendBuffer keeps a device busy. A smaller one is not worth trading the link's own for.
	ampleSendBuffer = 2 << 20
)

// countSends gets the route a socket of its own, if it is among the busiest.
func (r *Route) countSends() {
	l := r.link
	if r.undialable {
		return
	}
	slot := l.counted[r]
	if slot == nil {
		slot = &slots.User{Evict: r.hangUp}
		l.counted[r] = slot
	}
	l.slots.Count(slot, 1)
	if r.dialled() || !l.slots.Claim(slot) {
		return
	}
	r.dial()
	if !r.dialled() { // it would evict another route each time that it tried
		r.undialable = true
		l.slots.Release(slot)
	}
}

// hangUp moves the route back to the link's socket. What the kernel has queued still leaves.
func (r *Route) hangUp() {
	l := r.link
	l.dialled = slices.DeleteFunc(l.dialled, func(fd int) bool { return fd == r.to.fd })
	_ = unix.Close(r.to.fd)
	r.to, r.segmented = target{l.fd, &r.name}, false
	l.slots.Release(l.counted[r])
}

// dial moves the route to a socket of its own, if it can have one. Nothing is lost if not.
func (r *Route) dial() {
	l := r.link
	fd, err := unix.Socket(int(r.name.family()), unix.SOCK_DGRAM|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, unix.IPPROTO_UDP)
	if err != nil {
		return
	}
	ip := l.address.socket.Addr()
	local := nameOf(netip.AddrPortFrom(ip, 0), l.zone)
	if !sameNetwork(fd, l.fd) || !growSendBuffer(fd, l.fd) || forbidFragments(fd, ip) != nil ||
		unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_RCVBUF, 0) != nil || !bindAndConnect(fd, &local, &r.name) {
		_ = unix.Close(fd)
		return
	}
	l.dialled = append(l.dialled, fd)
	r.to = target{fd: fd}
	r.segmented = r.segments && unix.SetsockoptInt(fd, unix.SOL_UDP, unix.UDP_SEGMENT, int(r.frame)) == nil
}

func (r *Route) dialled() bool { return r.to.name == nil }

// sameNetwork reports whether a new socket is of the network namespace of a bound one, which another
// process may have made. Before Linux 5.14, the only sign is that the other's port is taken.
func sameNetwork(fd, bound int) bool {
	first, errFirst := unix.GetsockoptUint64(fd, unix.SOL_SOCKET, unix.SO_NETNS_COOKIE)
	if errors.Is(errFirst, unix.ENOPROTOOPT) {
		name, err := unix.Getsockname(bound)
		return err == nil && errors.Is(unix.Bind(fd, name), unix.EADDRINUSE)
	}
	second, errSecond := unix.GetsockoptUint64(bound, unix.SOL_SOCKET, unix.SO_NETNS_COOKIE)
	return errFirst == nil && errSecond == nil && first == second
}

// growSendBuffer reports whether a new socket's send buffer can stand in for that of the old one.
func growSendBuffer(fd, old int) bool {
	if growBuffer(fd, unix.SO_SNDBUFFORCE, unix.SO_SNDBUF) != nil {
		return false
	}
	got, errGot := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_SNDBUF)
	had, errHad := unix.GetsockoptInt(old, unix.SOL_SOCKET, unix.SO_SNDBUF)
	return errGot == nil && errHad == nil && got >= min(had, ampleSendBuffer)
}
