// Package xdp is the link for small frames between hosts: UDP datagrams with a CRC32C trailer, which
// leave by AF_XDP and so pass no network stack.
//
// The host's agent calls Attach once for an interface and Grant for each rank. The rank, which needs no
// privilege, turns its Grant into a Link with Open and Bind.
//
// Frames arrive in the rank's BPF ring, or by AF_XDP where the XDP program is attached. Under both
// lies a udp.Link on the same port. It receives what they leave to the kernel, and sends while the next
// hop is unknown or the rank has no queue. So a frame that misses the fast path is slower, never lost.
package xdp

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/xmpi-go/xmpi/bpf"
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/link/udp"
	"github.com/xmpi-go/xmpi/proto"
	"github.com/xmpi-go/xmpi/xsk"
)

// largestMTU keeps a frame within the descriptors that the kernel takes for one packet.
const largestMTU = 9216

// What the kernel takes, by how frames leave. docs/performance.md has the method.
var (
	xskCosts    = link.Costs{Latency: 2000 * time.Nanosecond, PerFrame: 1500 * time.Nanosecond, Bandwidth: 1800}
	socketCosts = link.Costs{Latency: 3000 * time.Nanosecond, PerFrame: 2500 * time.Nanosecond, Bandwidth: 1800}
)

// Link is one rank's link.Link on one interface.
type Link struct {
	socket    *xsk.Socket // nil if the rank has no queue
	receives  bool        // the XDP program redirects to it
	chunkSize int
	envelope  envelope
	kernel    *udp.Link
	ring      *udp.Ring
	checker   checker
	stats     link.Stats

	chunksPerFrame int         // at most, as it is received
	unallowed      int         // descriptors read since the XDP program was last allowed more
	gathered       []byte      // the pieces so far of a frame that arrives in several
	staged         []byte      // room for a frame that is not built in one chunk
	single         proto.Batch // would otherwise escape to the heap

	hops       *nextHops // nil without a socket
	nextTables proto.Time
	routes     map[int]*route
	probe      [steerSize]byte
	guard      link.Guard // of FrameSteer

	grant   *Grant
	unbound []*xsk.Socket // the grant's, until Bind
	config  udp.Config
	port    uint16
}

var _ link.Guardable = (*Link)(nil)

// Open takes over the socket of the rank's fast port and a grant's files, even if it fails. The link
// sends through that socket until Bind. Both must run in the interface's network namespace; the link can
// then be used from any thread.
func Open(fast *os.File, grant *Grant, files []*os.File, config udp.Config) (l *Link, err error) {
	l = &Link{routes: make(map[int]*route), guard: link.Unguarded{}, grant: grant, config: config}
	l.checker.link = l
	if err := l.mapFiles(files); err != nil {
		return nil, errors.Join(err, fast.Close(), l.Close())
	}
	l.config.MTU = min(config.MTU, largestMTU)
	l.kernel, err = udp.Open(fast, l.config)
	if err != nil {
		return nil, errors.Join(err, l.Close())
	}
	l.kernel.SetRing(l.ring)
	local := l.kernel.Local()
	l.port, l.envelope, l.staged = local.Port(), newEnvelope(local.Addr()), make([]byte, ethernetSize+l.config.MTU)
	l.ring.Redirection().Watch(l.port)
	return l, nil
}

func (l *Link) mapFiles(files []*os.File) error {
	if len(files) != 1+2*len(l.grant.Sockets) {
		return errors.Join(fmt.Errorf("%d files came with an xdp grant; check ulimit -n", len(files)), closeAll(files))
	}
	ring, err := bpf.MapRing(files[0])
	if err == nil {
		l.ring = &udp.Ring{Ring: ring}
	}
	err = errors.Join(err, files[0].Close())
	for i, granted := range l.grant.Sockets {
		socket, failure := xsk.Map(&xsk.Handle{Config: granted.Config, Socket: files[1+2*i], Memory: files[2+2*i]})
		l.unbound, err = append(l.unbound, socket), errors.Join(err, failure)
	}
	return err
}

// Address returns what peers must find in their Directory.
func (l *Link) Address() []byte { return l.kernel.Address() }

// Ring returns the rank's ring, for the link on its bulk port. Close unmaps it.
func (l *Link) Ring() *udp.Ring { return l.ring }

// Traits implements link.Link.
func (l *Link) Traits() link.Traits {
	t := link.Traits{
		Name: "xdp", Lane: l.config.Lane, Answers: true, Capacity: l.kernel.Traits().Capacity, Costs: xskCosts, LineRate: l.config.LineRate,
	}
	switch {
	case l.socket == nil:
		t.Name, t.Mode, t.Costs = "ring", "socket out, ring in", socketCosts
	case !l.receives:
		t.Mode = "AF_XDP out, ring in"
	default:
		t.Mode = fmt.Sprintf("%s, %s", l.grant.Mode, modeOf(l.socket))
	}
	return t
}

// Descriptors implements link.Link.
func (l *Link) Descriptors() []int {
	if l.receives {
		return append(l.kernel.Descriptors(), l.socket.FD())
	}
	return l.kernel.Descriptors()
}

// Stats implements link.Link.
func (l *Link) Stats() link.Stats {
	stats := l.stats
	stats.Dropped += l.kernel.Stats().Dropped
	if l.socket == nil {
		return stats
	}
	if lost, err := l.socket.Statistics(); err == nil {
		stats.Dropped += lost.Rx_dropped + lost.Rx_ring_full + lost.Tx_invalid_descs + lost.Refused
	}
	return stats
}

// Close implements link.Link.
func (l *Link) Close() (err error) {
	err = errors.Join(l.dropSocket(), l.CloseUnbound())
	if l.kernel != nil {
		err = errors.Join(err, l.kernel.Close())
	}
	if l.ring != nil {
		err = errors.Join(err, l.ring.Close())
	}
	return err
}
