// Package udp is the link over a kernel socket. With segmentation and receive offload a whole batch
// crosses the kernel as one datagram, so this is the bulk lane beside AF_XDP, and the only lane without
// privilege. With privilege it receives from a BPF ring, and from the socket only what that passes.
package udp

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/link/slots"
	"github.com/xmpi-go/xmpi/proto"
)

// Config describes a link.
type Config struct {
	Identity  link.Identity
	Lane      proto.Lane
	MTU       int // of the interface
	Directory link.Directory
	// LineRate is that of link.Traits.
	LineRate int
	// SegmentsInNIC says that the interface has UDP segmentation offload.
	SegmentsInNIC bool
}

// Link implements link.Link.
type Link struct {
	fd       int
	ring     ringReader
	stats    link.Stats
	refused  bool // a Send found no room since the last Arm
	segments bool // the kernel knows UDP_SEGMENT
	inbox    inbox
	outbox   outbox

	socket      *os.File
	dialled     []int // the connected sockets of busy routes
	slots       slots.Set
	counted     map[*Route]*slots.User // only routes that have sent much, so that an idle one stays small
	config      Config
	address     address
	zone        uint32
	loopbackMTU int
}

// Open returns the link on a socket from Listen. The link owns the socket, also if Open fails.
func Open(socket *os.File, config Config) (*Link, error) {
	l := &Link{fd: int(socket.Fd()), socket: socket, config: config}
	if err := l.configure(); err != nil {
		return nil, errors.Join(fmt.Errorf("%w: %w", ErrSocket, err), socket.Close())
	}
	l.dialled, l.slots = make([]int, 0, maxDialled), slots.Set{Size: maxDialled, Margin: dialMargin}
	l.counted = map[*Route]*slots.User{}
	l.inbox.init()
	l.outbox.init()
	return l, nil
}

func (l *Link) configure() (err error) {
	if l.config.MTU < minMTU {
		return fmt.Errorf("MTU %d is below %d; raise it or choose another --iface", l.config.MTU, minMTU)
	}
	l.address.socket, l.zone, err = boundTo(l.fd)
	if err != nil {
		return err
	}
	l.loopbackMTU, err = loopbackMTU(l.fd)
	if err != nil {
		return err
	}
	receiveBuffer, err := unix.GetsockoptInt(l.fd, unix.SOL_SOCKET, unix.SO_RCVBUF)
	if err != nil {
		return err
	}
	l.address.mtu, l.address.capacity = min(l.config.MTU, maxMTU), capacityOf(receiveBuffer)
	l.ring.port = l.address.socket.Port()
	// Without either offload, frames cross the kernel one by one.
	l.segments = unix.SetsockoptInt(l.fd, unix.SOL_UDP, unix.UDP_SEGMENT, 0) == nil
	_ = unix.SetsockoptInt(l.fd, unix.SOL_UDP, unix.UDP_GRO, 1)
	return forbidFragments(l.fd, l.address.socket.Addr())
}

// The next four are for a self-test, and come before the link has a peer.

// SetRing has a ring, or none, take the socket's datagrams. It stays the caller's, and another link may share it.
func (l *Link) SetRing(ring *Ring) {
	l.ring = ringReader{Ring: ring, port: l.ring.port}
	if ring != nil {
		ring.sockets = append(ring.sockets, l.fd)
	}
}

// SetMTU replaces that of the Config.
func (l *Link) SetMTU(mtu int) { l.address.mtu = mtu }

// StopSegmenting has each frame of a batch cross the kernel by itself.
func (l *Link) StopSegmenting() { l.segments = false }

// Reset zeroes the counters, and forgets the times that Poll was given.
func (l *Link) Reset() {
	l.stats, l.ring = link.Stats{}, ringReader{Ring: l.ring.Ring, port: l.ring.port, passed: l.ring.passed}
}

// Address returns what peers need from their Directory to reach this link.
func (l *Link) Address() []byte { return l.address.encode() }

// Local returns the address of the link's socket.
func (l *Link) Local() netip.AddrPort {
	local := l.address.socket
	if scope, err := net.InterfaceByIndex(int(l.zone)); err == nil {
		local = netip.AddrPortFrom(local.Addr().WithZone(scope.Name), local.Port())
	}
	return local
}

// What the kernel takes, by where datagrams are received. docs/performance.md has the method.
var (
	socketCosts = link.Costs{Latency: 4100 * time.Nanosecond, PerFrame: 15 * time.Nanosecond, Bandwidth: 8700}
	ringCosts   = link.Costs{Latency: 3200 * time.Nanosecond, PerFrame: 15 * time.Nanosecond, Bandwidth: 10300}
)

// softwarePerFrame is for batches that the kernel has to cut into frames itself.
const softwarePerFrame = 500 * time.Nanosecond

// Traits implements link.Link.
func (l *Link) Traits() link.Traits {
	mode := "offloaded"
	if !l.segments {
		mode = "plain"
	}
	costs := socketCosts
	if l.ring.Ring != nil {
		mode, costs = mode+", ring", ringCosts
	}
	if !l.segments || !l.config.SegmentsInNIC {
		costs.PerFrame = softwarePerFrame
	}
	costs = costs.Holding(l.address.capacity)
	inPlaceFrom := 0 // short frames are copied together in any case
	if l.address.mtu > gatherFrom {
		inPlaceFrom = 32 << 10
	}
	return link.Traits{
		Name:        "udp",
		Mode:        mode,
		Lane:        l.config.Lane,
		Capacity:    l.address.capacity,
		InPlaceFrom: inPlaceFrom,
		Costs:       costs,
		LineRate:    l.config.LineRate,
	}
}

// Connect implements link.Link.
func (l *Link) Connect(peer int) (link.Route, error) {
	r, err := l.Route(peer)
	if r == nil {
		return nil, err
	}
	return r, nil
}

// Route returns a new route to a peer, or nil if the link does not reach it.
func (l *Link) Route(peer int) (*Route, error) {
	published := l.config.Directory(peer)
	if len(published) == 0 {
		return nil, nil
	}
	remote, err := parseAddress(published)
	if err != nil {
		return nil, fmt.Errorf("rank %d: %w", peer, err)
	}
	if l.address.socket.Addr().Is4() != remote.socket.Addr().Is4() {
		return nil, nil
	}
	return l.newRoute(remote), nil
}

// RouteTo returns a new route to a port that is no peer's, and answers to where a datagram came from. So the
// route never gets a socket of its own.
func (l *Link) RouteTo(port netip.AddrPort, mtu int) *Route {
	r := l.newRoute(address{mtu, l.address.capacity, port})
	r.undialable = true
	return r
}

func (l *Link) newRoute(remote address) *Route {
	mtu := min(l.address.mtu, remote.mtu)
	if l.address.socket.Addr() == remote.socket.Addr() {
		// Several frames must fit the window, or one loss would stall it.
		mtu = min(l.loopbackMTU, maxMTU, max(min(l.address.capacity, remote.capacity)/4, minMTU))
	}
	r := &Route{
		link:     l,
		name:     nameOf(remote.socket, l.zone),
		frame:    int32(remote.payload(mtu)),
		window:   uint32(remote.capacity),
		segments: l.segments,
	}
	r.to = target{l.fd, &r.name}
	return r
}

// Descriptors implements link.Link.
func (l *Link) Descriptors() []int { return []int{l.fd} }

// Stats implements link.Link. The kernel counts a dropped batch as one drop.
func (l *Link) Stats() link.Stats {
	stats := l.stats
	stats.Dropped += kernelDrops(l.fd)
	return stats
}

// Close implements link.Link.
func (l *Link) Close() error {
	l.stats, l.fd = l.Stats(), -1
	err := l.socket.Close()
	for _, fd := range l.dialled {
		err = errors.Join(err, unix.Close(fd))
	}
	l.dialled = nil
	return err
}
