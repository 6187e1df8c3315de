// Package transport delivers records between ranks, exactly once and in any order. It chooses lanes,
// coalesces short records into frames, cuts long data into batches, retransmits, and fails over. It
// knows nothing of matching.
//
// A port is this rank's end of a link. A lane is a port's path to one peer, and a rail is the lanes
// that share a network interface.
//
// The first record for a peer after EndBurst leaves at once. Those behind it wait to share a frame
// until Flush. Everything here needs the lock of the progress.Loop.
package transport

import (
	"errors"
	"slices"
	"time"

	"github.com/xmpi-go/xmpi/core/internal/progress"
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/link/self"
	"github.com/xmpi-go/xmpi/internal/pool"
	"github.com/xmpi-go/xmpi/proto"
)

// Receiver takes the records that arrive.
type Receiver interface {
	// Records takes those of one frame, and reports false if one is malformed. It may send.
	Records(from int, records []byte) bool
}

// Config describes a Transport.
type Config struct {
	link.Identity
	// Links pass to the transport, which closes them.
	Links []link.Link
	// InPlace and Bulk override the sizes from which data leaves with no staging copy, and from which
	// a backlog takes a rail's bulk lane.
	InPlace, Bulk int
	// Oversubscribed says that a peer's reply has to wait for a core.
	Oversubscribed bool
}

const (
	// ackDelay is how long a receiver waits for a reply to carry its acknowledgement, while frames are lost.
	ackDelay, oversubscribedAckDelay = 50 * time.Microsecond, 400 * time.Microsecond
	// retryDelay is how long a sleeper waits for room in an unreliable link's transmit queue. A
	// reliable link wakes it instead.
	retryDelay = 50 * time.Microsecond
	// maxUnpolled bounds the sends between polls, so that a rank that only sends still answers.
	maxUnpolled = 256
)

// Transport is one rank's end of a set of links.
type Transport struct {
	// Corked holds back even the first record of a burst. Whoever sets it flushes afterwards.
	Corked bool

	loop     *progress.Loop
	receiver Receiver
	id       link.Identity
	bulk     int
	inPlace  int
	delays   proto.Delays

	ports      []*port // the last is the link to self
	polled     []*port // all but that, until the rank sends to itself
	nextPolled int
	removed    []link.Report     // the sums of those that are gone, by name
	peers      pool.Sparse[Peer] // nil until first used
	self       *Peer
	dropped    map[int]bool

	active     []*Peer // those with something to send, and maybe room for it
	blocked    bool    // some peer may have something to send, and a full window
	generation uint64  // of flushes; sends to a peer within one are a burst
	unpolled   int     // sends since the last poll
	retry      progress.Timer

	timeouts       timeouts
	requestHandler RequestHandler

	bytes   pool.Bytes
	batches pool.Of[proto.TxBatch]
	spare   *proto.TxBatch // a coalescing buffer that a reliable link has sent

	// Scratch space that would otherwise escape to the heap.
	untracked proto.Batch
	scratch   [proto.MaxAckSize]byte
}

// Init prepares a transport.
func (t *Transport) Init(l *progress.Loop, receiver Receiver, config Config) {
	*t = Transport{
		loop: l, receiver: receiver, id: config.Identity, bulk: config.Bulk, inPlace: config.InPlace, delays: proto.Delays{LossyAck: ackDelay},
		generation: 1,
	}
	if config.Oversubscribed {
		t.delays.LossyAck = oversubscribedAckDelay
	}
	for _, l := range append(slices.Clip(config.Links), self.New(config.Rank)) {
		t.ports = append(t.ports, newPort(t, l, config.InPlace))
	}
	t.polled = t.ports[:len(config.Links)]
	t.timeouts.init(l)
}

// Close closes the links. It waits for nothing, and nobody may be using them.
func (t *Transport) Close() (err error) {
	for p := range t.peers.All() {
		p.lanes = nil
	}
	t.peers.Clear()
	t.active, t.self = nil, nil
	for _, p := range t.ports {
		err = errors.Join(err, p.link.Close())
	}
	return err
}

// Poll hands over what has arrived on one link, and reports whether there was any. It stops at the
// first that has something, since a waiter is probably waiting for just that. The others come first
// next time, so that none starves. What the Receiver sends waits for Flush.
func (t *Transport) Poll() (found bool) {
	t.unpolled, t.Corked = 0, true
	now := t.loop.Now()
	for range t.polled {
		if t.nextPolled >= len(t.polled) {
			t.nextPolled = 0
		}
		p := t.polled[t.nextPolled]
		t.nextPolled++
		if p.link.Poll(now, p) {
			found = true
			break
		}
	}
	t.Corked, t.timeouts.behind = false, found
	return found
}

// PollSelf delivers some of what the rank has sent to itself, and reports whether there was any.
func (t *Transport) PollSelf() bool {
	if t.self == nil {
		return false
	}
	t.Corked = true
	t.self.transmit(true)
	p := t.self.lanes[0].port
	found := p.link.Poll(t.loop.Now(), p)
	t.Corked = false
	return found
}

// CountSend notes a send, and reports whether there have been so many that a Poll is overdue.
func (t *Transport) CountSend() bool {
	t.unpolled++
	return t.unpolled > maxUnpolled
}

// Arm prepares the links for sleep, and reports false if one has input already.
func (t *Transport) Arm() bool {
	for _, p := range t.polled {
		if !p.link.Arm() {
			return false
		}
	}
	return true
}

// Sending reports whether Flush has something to do.
func (t *Transport) Sending() bool { return len(t.active) > 0 }

// Urgent reports whether there is something to send, or may soon be something to send again.
func (t *Transport) Urgent() bool {
	t.blocked = t.blocked && slices.ContainsFunc(t.timeouts.lanes, func(l *lane) bool { return l.peer.hasUnsent() })
	return t.blocked || t.Sending() || t.delays.Lossy(t.loop.Now())
}

// Flush gives each peer that has something to send a turn. It reports whether more could leave now.
func (t *Transport) Flush() (more bool) {
	kept := t.active[:0]
	for _, p := range t.active {
		if p.autoCork.state != judged {
			p.autoCork.judge(t.loop.ReadClock())
		}
		p.active = p.transmit(true)
		if !p.active {
			continue
		}
		kept = append(kept, p)
		more = more || p.backlog > 0 && p.laneFor(p.backlog) != nil
		if !p.Reliable() {
			t.loop.AdvanceTimer(&t.retry, t.loop.Now().Add(retryDelay))
		}
	}
	t.active = kept
	return more
}

// EndBurst lets the next record for each peer leave at once.
func (t *Transport) EndBurst() { t.generation++ }

// Idle reports whether all that was to be sent has been, and has been acknowledged.
func (t *Transport) Idle() bool {
	for p := range t.peers.All() {
		if !p.Idle() {
			return false
		}
	}
	return true
}

// Network returns the number of rails, and the most bytes that a link can hold unread.
func (t *Transport) Network() (rails, capacity int) {
	for _, p := range t.ports {
		if !p.Reliable {
			rails, capacity = max(rails, p.Lane.Rail()+1), max(capacity, p.Capacity)
		}
	}
	return max(rails, 1), capacity
}

// newBatch returns a batch with size bytes of Heads.
func (t *Transport) newBatch(size, stride int) *proto.TxBatch {
	b := t.batches.Get()
	b.Heads, b.HeadStride = t.bytes.Get(size), stride
	return b
}

// free takes back a batch that will not be sent again.
func (t *Transport) free(b *proto.TxBatch) {
	if op, inPlace := b.Owner.(*Op); inPlace {
		op.batches--
		op.finishIfSent()
	}
	t.bytes.Put(b.Heads)
	t.batches.Put(b)
}
