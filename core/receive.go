package core

import (
	"encoding/binary"

	"github.com/xmpi-go/xmpi/core/internal/match"
	"github.com/xmpi-go/xmpi/core/internal/rndv"
	"github.com/xmpi-go/xmpi/proto"
)

// Any stands for every source, or every tag, in a receive or a probe.
const Any = match.Any

// Recv starts receiving the oldest message that matches.
func (e *Engine) Recv(r *Request, from int, context uint64, tag int, buffer Buffer) {
	e.tracer.posted(r, TraceRecv, from, context, tag, buffer.Size)
	key := match.NewKey(context, from, tag)
	if m := e.matcher.unexpected.Find(key); m != nil {
		e.Claim(m)
		e.RecvMessage(r, m, buffer)
		return
	}
	r.Start()
	if e.Closed() || len(e.failures.byRank)+len(e.matcher.revoked) > 0 {
		if err := e.PeerError(from, context); err != nil {
			r.Status.Source = from
			e.requests.finish(r, err)
			return
		}
	}
	r.buffer = buffer
	e.matcher.posted.Add(&r.node, key, r)
	if buffer.Size > minEager { // its sender needs a CTS; for a shorter one, only a synchronous send waits
		e.loop.Hurry()
	}
}

// Probe returns the message that Recv would get now, or nil. It stays where it is, and the pointer
// is good until the lock is released.
func (e *Engine) Probe(from int, context uint64, tag int) *Message {
	return e.matcher.unexpected.Find(match.NewKey(context, from, tag))
}

// Claim takes a message that Probe found out of matching. Only RecvMessage can receive it then.
func (e *Engine) Claim(m *Message) { e.matcher.unexpected.Remove(&m.entry) }

// RecvMessage starts receiving a claimed message, which it takes over.
func (e *Engine) RecvMessage(r *Request, m *Message, buffer Buffer) {
	r.Start()
	e.tracer.claimed(r, m, buffer.Size)
	if e.Closed() {
		e.requests.finish(r, ErrClosed)
		return
	}
	r.buffer = buffer
	p, answers := e.matcher.sender(m), m.awaited()
	e.matcher.deliver(m, p, r)
	e.loop.Hurry()
	if answers {
		e.rndv.Schedule()
		p.wire.Push()
	}
}

// arrival is a message whose turn has come.
type arrival struct {
	proto.Envelope
	peer       *peer
	size       int
	rts        bool   // its bytes are with the sender
	header     []byte // of an active message
	data       []byte // its first bytes; maybe all, maybe none
	fresh      bool   // it has not been kept
	speculated int    // bytes that follow a fresh RTS
	address    uint64 // of its bytes in the sender's memory, or zero
}

const (
	// maxMessage keeps sums of offsets and lengths from overflowing.
	maxMessage = 1 << 60
	// maxUnsolicited bounds the eager limit, and so the memory that one record can claim.
	maxUnsolicited = 1 << 20
)

// wellFormed checks the lengths in a message's first record.
func wellFormed(r *proto.Record) bool {
	data := len(r.Payload)
	if r.Flags&proto.Active != 0 {
		data -= int(r.Tag)
	}
	switch {
	case r.Tag < 0 || data < 0:
		return false
	case r.Kind == proto.RecordMessage:
		return true
	case r.Kind == proto.RecordRTS:
		return (data == 0 || data == proto.SpeculatedSize || data == proto.AddressSize) && r.Value <= maxMessage
	default:
		return r.Value >= uint64(data) && r.Value <= maxUnsolicited
	}
}

// arrive takes the first record of the message that the peer sent next.
func (p *peer) arrive(r *proto.Record) bool {
	p.expected++
	if !wellFormed(r) {
		return false
	}
	e := p.engine
	var receive *Request
	active := r.Flags&proto.Active != 0
	if !active {
		receive = e.matcher.posted.Take(match.NewKey(r.Context, p.rank, int(r.Tag)))
		// The commonest case, cut short: what accept does for a whole message that fits, untraced.
		if n := len(r.Payload); receive != nil && receive.stage == 0 && r.Kind == proto.RecordMessage && r.Flags == 0 && n <= receive.buffer.Size && receive.buffer.Layout == nil {
			copy(receive.buffer.Bytes(), r.Payload)
			receive.Status.Source, receive.Status.Tag, receive.Status.Size = p.rank, int(r.Tag), n
			p.returnCredit(creditCost(0, n))
			e.Complete(receive)
			return true
		}
	}
	a := arrival{Envelope: r.Envelope, peer: p, rts: r.Kind == proto.RecordRTS, data: r.Payload, size: int(r.Value), fresh: true}
	if active {
		a.header, a.data = a.data[:r.Tag], a.data[r.Tag:]
	}
	if r.Kind == proto.RecordMessage {
		a.size = len(a.data)
	}
	switch {
	case !a.rts:
	case len(a.data) == proto.SpeculatedSize:
		a.speculated, a.data = int(binary.LittleEndian.Uint32(a.data)), nil
	case len(a.data) == proto.AddressSize:
		a.address, a.data = binary.LittleEndian.Uint64(a.data), nil
	}
	switch {
	case active:
		e.handlers.arrive(&a)
	case receive != nil:
		a.accept(receive)
	default:
		e.matcher.addUnexpected(&a)
	}
	return true
}

// accept moves a message into the receive that it has matched.
func (a *arrival) accept(r *Request) {
	p, e := a.peer, a.peer.engine
	e.tracer.matched(r, p.rank, &a.Envelope, a.size)
	r.Status.Source, r.Status.Tag, r.Status.Size = p.rank, int(a.Tag), min(a.size, r.buffer.Size)
	if a.size > r.buffer.Size {
		r.fail(truncated(a.size, r.buffer.Size))
	}
	if a.rts {
		e.tracer.reached(r, StageTransferring)
		p.rendezvous().Receive(rndv.RTS{Envelope: a.Envelope, Fresh: a.fresh, Speculated: a.speculated, Address: a.address}, &r.buffer, r.Status.Size, r)
		return
	}
	if a.Flags&proto.Poisoned != 0 {
		r.fail(ErrPoisoned)
	}
	r.store(0, a.data)
	p.returnCredit(creditCost(a.Flags, a.size))
	if a.Flags&proto.Synchronous != 0 {
		p.wire.Control(proto.RecordFIN, 0, a.Seq, 0, 0)
	}
	if len(a.data) == a.size {
		e.Complete(r)
	} else {
		e.tracer.reached(r, StageTransferring)
		p.expectRest(a).request = r
	}
}
