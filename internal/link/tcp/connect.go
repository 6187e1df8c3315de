package tcp

import (
	"cmp"
	"errors"
	"math"
	"net/netip"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/link/udp"
	"github.com/xmpi-go/xmpi/proto"
)

const (
	backlog = 128
	// greetingSeconds is how long the kernel keeps back a connection that has said nothing.
	greetingSeconds = 60
	// headers is what IPv6 and TCP take of the MTU. IPv4 takes 20 bytes less.
	headers = 60
)

// A greeting is the first bytes of a stream: a header from the writer to the reader, with the
// stream's number for its sequence number.
func greetingOf(ends proto.Header, number uint32) (greeting [proto.HeaderSize]byte) {
	h := proto.Header{Kind: proto.FrameData, Key: ends.Key, Source: ends.Source, Destination: ends.Destination, Seq: proto.Seq(number)}
	h.Put(greeting[:])
	return greeting
}

type arrival struct {
	number uint32
	stream *stream
}

// socket returns one that is bound to the link's address. Those that it accepts inherit its options.
func (d *Dialer) socket(port uint16) (int, error) {
	family, name, err := udp.Sockaddr(netip.AddrPortFrom(d.config.Local.Addr(), port))
	if err != nil {
		return -1, err
	}
	fd, err := unix.Socket(family, unix.SOCK_STREAM|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, 0)
	if err != nil {
		return -1, err
	}
	segment := d.config.MTU - headers
	if family == unix.AF_INET {
		segment += 20
	}
	err = cmp.Or(
		unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1),
		unix.SetsockoptLinger(fd, unix.SOL_SOCKET, unix.SO_LINGER, &unix.Linger{Onoff: 1}), // a close resets
		unix.SetsockoptInt(fd, unix.IPPROTO_TCP, unix.TCP_NODELAY, 1),
		unix.SetsockoptInt(fd, unix.IPPROTO_TCP, unix.TCP_MAXSEG, min(segment, math.MaxInt16)),
		unix.Bind(fd, name))
	if err != nil {
		return -1, errors.Join(err, unix.Close(fd))
	}
	// BBR paces by timers, which at a round trip of microseconds halves the rate. Receivers pace
	// streams already. Any other choice of the host's stays.
	if name, _ := unix.GetsockoptString(fd, unix.IPPROTO_TCP, unix.TCP_CONGESTION); strings.HasPrefix(name, "bbr") {
		_ = unix.SetsockoptString(fd, unix.IPPROTO_TCP, unix.TCP_CONGESTION, "reno") // the one that is always allowed
	}
	return fd, nil
}

func (d *Dialer) listen() (int, error) {
	fd, err := d.socket(d.config.Local.Port())
	if err != nil {
		return -1, err
	}
	if err := cmp.Or(unix.SetsockoptInt(fd, unix.IPPROTO_TCP, unix.TCP_DEFER_ACCEPT, greetingSeconds), unix.Listen(fd, backlog)); err != nil {
		return -1, errors.Join(err, unix.Close(fd))
	}
	return fd, nil
}

// Dial implements link.Dialer.
func (d *Dialer) Dial(peer int, number uint32) link.Stream {
	remote, ok := d.addressOf(peer)
	_, name, err := udp.Sockaddr(remote)
	if !ok || err != nil {
		return nil
	}
	if d.splicer == nil {
		d.splicer, err = newSplicer()
		if err != nil {
			return nil
		}
	}
	fd, err := d.socket(0)
	if err != nil {
		return nil
	}
	c := d.adopt(fd, unix.EPOLLOUT)
	if c == nil {
		return nil
	}
	if err := unix.Connect(fd, name); err != nil && !errors.Is(err, unix.EINPROGRESS) {
		c.Close()
		return nil
	}
	greeting := greetingOf(d.config.Identity.HeaderTo(peer), number)
	c.greeting, c.doubtful = greeting[:], true
	return c
}

// Accept implements link.Dialer.
func (d *Dialer) Accept(peer int, number uint32) link.Stream {
	for range backlog {
		fd, _, err := unix.Accept4(d.listener, unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK)
		if err != nil {
			break
		}
		if c := d.adopt(fd, unix.EPOLLIN); c != nil {
			d.admit(c)
		}
	}
	a, found := d.arrived[peer]
	if !found || a.number != number {
		return nil
	}
	delete(d.arrived, peer)
	return a.stream
}

// admit keeps a connection for Accept if it is a peer's latest.
func (d *Dialer) admit(c *stream) {
	var heard [proto.HeaderSize]byte
	var h proto.Header
	n, _ := c.Read(heard[:])
	parsed := h.Parse(heard[:n])
	peer, known := d.config.Identity.Sender(&h)
	if !parsed || !known || heard != greetingOf(h, uint32(h.Seq)) {
		d.stats.Dropped++
		c.Close()
		return
	}
	d.dropUnclaimed()
	latest, other := arrival{uint32(h.Seq), c}, d.arrived[peer]
	if other.stream != nil {
		if other.number > latest.number {
			latest, other = other, latest
		}
		other.stream.Close()
	}
	d.arrived[peer] = latest
}

// dropUnclaimed bounds the sockets of streams that came after their reader had given them up. The engine
// awaits far fewer at once, and loses only time if one of those goes.
func (d *Dialer) dropUnclaimed() {
	for peer, a := range d.arrived {
		if len(d.arrived) < backlog {
			return
		}
		a.stream.Close()
		delete(d.arrived, peer)
	}
}
