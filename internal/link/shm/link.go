// Package shm is the link between ranks of one host. Each ordered pair of ranks has a lock-free
// channel of its own in shared memory, so no rank can hold up the traffic between two others.
// Long messages cross as a pipeline of frames: the sender copies one in while the receiver copies
// the one before it out.
package shm

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/link"
)

// Link implements link.Link. Within the package, ranks go by their index in the segment.
type Link struct {
	header   *header
	watched  []*inbound // at most maxWatched
	armed    bool
	bursting bool // the last call was a Send
	stats    link.Stats

	inbound    []inbound // by sender; zero until it is first ready
	readyTaken uint      // ready bits, so far
	blocked    []*route  // those refused, until an Arm finds that they have room
	sleeps     uint32

	layout  layout
	self    int
	local   []int
	headers []header
	memory  []byte
	peers   Memory
	files   []*os.File
}

// Open returns the link of one rank. files are copies of a Segment's Files; the link owns them,
// also if Open fails. local lists the job's ranks on this host, in ascending order.
func Open(files []*os.File, id link.Identity, local []int, locality link.Locality) (*Link, error) {
	l := &Link{files: files, local: slices.Clone(local), self: slices.Index(local, id.Rank)}
	var err error
	switch {
	case l.self < 0:
		err = fmt.Errorf("rank %d is not among this host's ranks", id.Rank)
	case len(files) != 1+len(local) || len(local) > MaxRanks:
		err = fmt.Errorf("%d files for %d ranks; check ulimit -n", len(files), len(local))
	default:
		l.layout = layoutOf(len(local))
		l.memory, err = mapSegment(files[0], l.layout)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%w: %w", ErrSegment, err), closeAll(files))
	}
	l.headers = l.layout.headers(l.memory)
	l.header = &l.headers[l.self]
	l.inbound = make([]inbound, len(local))
	l.watched = make([]*inbound, 0, maxWatched)
	l.blocked = make([]*route, 0, len(local))
	l.peers.publish(l, locality)
	return l, nil
}

// Memory returns the way to read the other ranks' own memory.
func (l *Link) Memory() *Memory { return &l.peers }

// Traits implements link.Link.
func (l *Link) Traits() link.Traits {
	return link.Traits{
		Name:        "shm",
		Mode:        "rings",
		Reliable:    true,
		Capacity:    l.layout.ringBytes,
		InPlaceFrom: 16 << 10, // shorter messages gain more by sharing a frame
		Costs:       link.Costs{Latency: 100 * time.Nanosecond, PerFrame: 40 * time.Nanosecond, Bandwidth: 25000},
	}
}

// Connect implements link.Link.
func (l *Link) Connect(peer int) (link.Route, error) {
	to := slices.Index(l.local, peer)
	if to < 0 || to == l.self {
		return nil, nil
	}
	r := &route{channel: l.layout.channel(l.memory, l.self, to), link: l, header: &l.headers[to], to: to}
	l.inbound[to].back = r
	return r, nil
}

// Stats implements link.Link.
func (l *Link) Stats() link.Stats { return l.stats }

// Close implements link.Link. Peers can still read what was sent to them.
func (l *Link) Close() error {
	l.peers.withdraw()
	return errors.Join(unix.Munmap(l.memory), closeAll(l.files))
}
