// Package rndv is the rendezvous protocol, by which a message's bytes move only once it is matched.
//
// The sender announces a message with an RTS. Its receiver asks for each part with a CTS, at a pace
// that its scheduler sets. By get, the sender's memory stays readable until the receiver's FIN. By
// put, the last CTS says that no more will come, and the sender is done when those bytes have left.
//
// How a part then travels is up to a reader: in frames, on a TCP stream, or by a single copy within a host.
//
// Everything here needs the lock of the progress.Loop.
package rndv

import (
	"github.com/xmpi-go/xmpi/core/internal/progress"
	"github.com/xmpi-go/xmpi/core/internal/threshold"
	"github.com/xmpi-go/xmpi/core/internal/transport"
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/internal/pool"
	"github.com/xmpi-go/xmpi/proto"
)

// Client hears how operations go. An owner is whatever it gave to start one.
type Client interface {
	// Buffer returns the message of a send, which stays in place until it is Finished.
	Buffer(owner any) *datatype.Buffer
	// Matched says, once or more, that a send has found its receive. moving says that bytes follow.
	Matched(owner any, moving bool)
	// Failed gives an error of an operation, which may go on using its buffer.
	Failed(owner any, err error)
	// Finished says that an operation has ended, and that its buffer is free.
	Finished(owner any)
}

// Config describes a Rendezvous.
type Config struct {
	// Dialer, if not nil, opens TCP streams.
	Dialer link.Dialer
	// Memory, if not nil, reads from the other ranks of this host.
	Memory link.Memory
	// Oversubscribed says that ranks outnumber cores.
	Oversubscribed bool
	// Rails and Capacity are those of transport.Network.
	Rails, Capacity int
	// The rest override thresholds: the longest message that goes by get, the shortest that goes by
	// TCP and by a single copy, the bytes in one CTS, and how many of those one peer may have outstanding.
	Get, TCP, SingleCopy, Quantum, Depth int
}

// Rendezvous is one rank's part in the protocol.
type Rendezvous struct {
	loop       *progress.Loop
	client     Client
	config     Config
	scheduler  scheduler
	streams    streams
	singleCopy singleCopy

	pending   int // sends that are not finished
	sending   int // those of them that are matched
	receiving int

	sends     pool.Of[Send]
	parts     pool.Of[part]
	transfers pool.Of[transfer]
}

// Init prepares a Rendezvous.
func (r *Rendezvous) Init(loop *progress.Loop, client Client, config Config) {
	r.loop, r.client, r.config = loop, client, config
	r.streams.init(loop, config.Dialer)
	r.singleCopy.memory = config.Memory
	r.Retune(config)
}

// Retune takes the overrides of another Config. Each Peer's Retune follows.
func (r *Rendezvous) Retune(o Config) {
	c := &r.config
	c.Get, c.TCP, c.SingleCopy, c.Quantum, c.Depth = o.Get, o.TCP, o.SingleCopy, o.Quantum, o.Depth
	r.scheduler.init(r.loop, *c)
	r.singleCopy.always = c.Oversubscribed || c.SingleCopy > 0
}

// Extend replaces those parts of the Config for the peers that come later.
func (r *Rendezvous) Extend(dialer link.Dialer, memory link.Memory, rails, capacity int) {
	r.config.Dialer, r.config.Memory, r.streams.dialer, r.singleCopy.memory = dialer, memory, dialer, memory
	if r.config.Capacity == 0 { // it had no network to size its reads by
		r.config.Rails, r.config.Capacity = rails, capacity
		r.scheduler.init(r.loop, r.config)
	}
}

// Peer is the operations under way with one rank.
type Peer struct {
	rndv *Rendezvous
	wire *transport.Peer

	thresholds Thresholds
	readers    []reader // the first that can is used
	stream     *streamPair

	// Both are by message number.
	sends             pool.Table[proto.Seq, Send]
	transfers         pool.Table[proto.Seq, transfer]
	speculation       speculation
	trial, shortTrial trial
	pace              paceSample
	schedule          peerSchedule
}

// NewPeer returns the state for a rank. Both ends need one before the first record between them.
func (r *Rendezvous) NewPeer(wire *transport.Peer) *Peer {
	p := &Peer{rndv: r, wire: wire}
	p.Retune()
	return p
}

// Retune sets the peer's thresholds, and the readers that they need. A stream stays, for the transfers
// that are on it.
func (p *Peer) Retune() {
	r := p.rndv
	p.thresholds = r.Thresholds(p.wire)
	if p.stream == nil && p.thresholds.StreamFrom() != threshold.Never {
		p.stream = r.streams.newPair(p)
	}
	switch {
	case p.thresholds.SingleCopyFrom != threshold.Never:
		p.readers = []reader{&r.singleCopy, frameReader{}}
	case p.stream != nil:
		p.readers = []reader{&p.stream.rx, frameReader{}}
	default:
		p.readers = []reader{frameReader{}}
	}
}

// Thresholds are sizes of messages to and from one peer.
type Thresholds struct {
	GetUpTo int
	// From TCPFrom on, the costs leave no doubt that a stream is the faster. From TrialFrom on, both are timed.
	TCPFrom, TrialFrom int
	// EagerBelow is the size from which a stream repays its round trip too.
	EagerBelow int
	// From SingleCopyFrom on, a receiver may read the sender's memory.
	SingleCopyFrom int
}

// StreamFrom returns the shortest message that may take a stream.
func (t Thresholds) StreamFrom() int { return min(t.TCPFrom, t.TrialFrom) }

// Thresholds returns those for a peer.
func (r *Rendezvous) Thresholds(wire *transport.Peer) Thresholds {
	t := Thresholds{TCPFrom: threshold.Never, EagerBelow: threshold.Never, TrialFrom: threshold.Never, SingleCopyFrom: threshold.Never}
	if m := r.config.Memory; m != nil && m.Reaches(wire.Rank()) {
		t.SingleCopyFrom = threshold.AtLeast(r.config.SingleCopy, singleCopyFrom)
	}
	// Several rails gain more by striping.
	if d := r.config.Dialer; d != nil && !wire.Reliable() && wire.Rails() == 1 && d.Reaches(wire.Rank()) {
		_, frames, frame := wire.Costs()
		t.TCPFrom = threshold.AtLeast(r.config.TCP, crossover(frames, frame, d.Costs()))
		t.EagerBelow = t.TCPFrom
		switch {
		case t.TCPFrom != threshold.Never || r.config.TCP != 0:
		case r.config.Oversubscribed:
			t.TCPFrom = sharedCoresFrom
		default:
			t.TrialFrom = TrialFrom
		}
	}
	// Only a get can take a stream. Otherwise it suits what one CTS covers: a put needs no FIN.
	getUpTo := r.scheduler.frameQuantum
	if t.StreamFrom() != threshold.Never {
		getUpTo = threshold.Never
	}
	t.GetUpTo = threshold.AtMost(r.config.Get, getUpTo)
	return t
}

// crossover returns the least power of two that a stream moves sooner than frames do, or zero.
func crossover(frames link.Costs, frame int, stream link.Costs) int {
	for size := 16 << 10; size <= 16<<20; size *= 2 {
		if stream.Of(size, size) < frames.Of(size, frame) {
			return size
		}
	}
	return 0
}

// Pace returns the bytes in one CTS for frames, and how many one peer may have outstanding on a short path.
func (r *Rendezvous) Pace() (quantum, depth int) { return r.scheduler.frameQuantum, r.scheduler.depth }

// Receiving reports whether bytes are on their way to this rank.
func (r *Rendezvous) Receiving() bool { return r.receiving > 0 }

// Pending reports whether any operation is under way.
func (r *Rendezvous) Pending() bool { return r.pending+r.receiving > 0 }

// Depths returns how many sends wait to hear from their receivers, and how many receives have bytes to come.
func (r *Rendezvous) Depths() (sends, receives int) { return r.pending, r.receiving }

// Idle reports whether every message that has been matched has also been moved.
func (r *Rendezvous) Idle() bool { return r.sending+r.receiving == 0 }

// Idle reports whether no operation with the peer is under way.
func (p *Peer) Idle() bool {
	return p.sends.Empty() && p.transfers.Empty() && p.schedule.waiting.Len() == 0
}

// Apply acts on a record from RecordCTS on, and reports false if it is malformed.
func (p *Peer) Apply(r *proto.Record) bool {
	switch r.Kind {
	case proto.RecordCTS:
		return p.serveFrames(r)
	case proto.RecordData:
		return p.receiveData(r)
	case proto.RecordFIN:
		return p.receiveFIN(r)
	case proto.RecordDial:
		if p.stream != nil {
			p.stream.tx.receiveDial(r)
		}
		return true
	default:
		return p.stream != nil && p.stream.tx.serve(r)
	}
}

// Fail ends every operation with err. The transport has dropped the peer already.
func (p *Peer) Fail(err error) {
	if p.stream != nil {
		p.stream.abandon()
		p.stream, p.readers = nil, nil
	}
	for _, s := range p.sends.Sorted() {
		p.End(s, err)
	}
	p.rndv.scheduler.remove(p)
	p.rndv.singleCopy.remove(p)
	for _, t := range p.transfers.Sorted() {
		t.fail(err)
		t.finish()
	}
}

// Audit counts what should be zero once every operation has ended.
func (r *Rendezvous) Audit(count func(n int, what string)) {
	count(r.sending, "matched sends")
	count(r.receiving, "inbound transfers")
	count(r.scheduler.outstanding.bytes, "bytes of the receive budget")
	count(r.scheduler.outstanding.framed, "bytes of the budget for frames")
	count(r.scheduler.turns.Len(), "turns to receive")
	count(len(r.streams.busy), "streams in use")
	count(r.singleCopy.reads.Len(), "parts to copy")
}

// Audit is the same for one peer.
func (p *Peer) Audit(count func(n int, what string)) {
	count(len(p.sends.Sorted()), "sends that wait for")
	count(len(p.transfers.Sorted())+p.schedule.waiting.Len(), "transfers from")
	count(p.schedule.outstanding.bytes, "bytes asked of")
}
