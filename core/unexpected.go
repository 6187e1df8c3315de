package core

import (
	"github.com/xmpi-go/xmpi/internal/match"
	"github.com/xmpi-go/xmpi/proto"
)

// Message has arrived before its receive. An offer is no more than this.
type Message struct {
	entry match.Entry[Message]
	seq   proto.Seq
	flags proto.RecordFlags
	phase uint16
	size  int
	body  *body
}

// body is the payload of an unexpected message.
type body struct {
	header, data []byte   // from the pool
	arriving     bool     // fragments are still to come
	claimant     *Request // the receive that waits for them
}

// keep copies an arrival that nobody takes yet. The caller queues it.
func (e *Engine) keep(a *arrival) *Message {
	m := e.messages.Get()
	m.seq, m.flags, m.size, m.phase = a.Seq, a.Flags, a.size, uint16(a.phase)
	m.entry.SetKey(a.key())
	eager := !a.offered() && a.size > 0
	if eager || len(a.header) > 0 {
		m.body = e.bodies.Get()
		m.body.header = e.bytes.Clone(a.header)
	}
	if eager {
		m.body.data = e.bytes.Get(a.size)
		if m.body.arriving = copy(m.body.data, a.data) < a.size; m.body.arriving {
			e.expectRest(a).message = m
		}
	}
	return m
}

func (m *Message) arriving() bool { return m.body != nil && m.body.arriving }

// awaited reports whether the sender waits to hear that the message is matched.
func (m *Message) awaited() bool { return m.flags&(proto.Offered|proto.Synchronous) != 0 }

// Status returns the message's source, tag and size.
func (m *Message) Status() Status {
	key := m.entry.Key()
	return Status{Source: key.Source(), Tag: key.Tag(), Size: m.size}
}

func (e *Engine) arrivalOf(m *Message) arrival {
	key := m.entry.Key()
	a := arrival{
		Envelope: proto.Envelope{Context: key.Context(), Seq: m.seq, Tag: int32(key.Tag()), Flags: m.flags},
		peer:     e.sender(m), size: m.size, phase: int(m.phase),
	}
	if m.body != nil {
		a.header, a.data = m.body.header, m.body.data
	}
	return a
}

func (e *Engine) freeMessage(m *Message) {
	if e.withdrawable != nil && m.awaited() {
		delete(e.withdrawable, m.id())
	}
	if m.body != nil {
		e.bytes.Put(m.body.header)
		e.bytes.Put(m.body.data)
		e.bodies.Put(m.body)
	}
	e.messages.Put(m)
}

// Probe returns the message that Recv would get now, or nil. It stays where it is, and the pointer
// is good until the lock is released.
func (e *Engine) Probe(from int, context uint64, tag int) *Message {
	return e.unexpected.Find(match.NewKey(context, from, tag))
}

// Claim takes a message that Probe found out of matching. Only RecvMessage can receive it then.
func (e *Engine) Claim(m *Message) { e.unexpected.Remove(&m.entry) }

// RecvMessage starts receiving a claimed message, which it takes over.
func (e *Engine) RecvMessage(r *Request, m *Message, buffer Buffer) {
	r.Start()
	e.traceClaim(r, m, buffer.Size)
	if e.closed {
		e.reject(r, ErrClosed)
		return
	}
	r.buffer = buffer
	p, answers := e.sender(m), m.awaited()
	e.deliver(m, r)
	if answers {
		e.schedulePulls()
		e.launch(p)
	}
}

// deliver gives a kept message to its receive, now or when its last fragment is in.
func (e *Engine) deliver(m *Message, r *Request) {
	if f := e.failed[m.entry.Key().Source()]; f != nil && (m.arriving() || m.flags&proto.Offered != 0) {
		r.Status.Source = f.Rank
		e.reject(r, f)
		return
	}
	if m.arriving() {
		e.trace(r, StageTransferring)
		m.body.claimant = r
		return
	}
	a := e.arrivalOf(m)
	e.accept(&a, r)
	e.freeMessage(m)
}
