package core

import (
	"github.com/xmpi-go/xmpi/core/internal/transport"
	"github.com/xmpi-go/xmpi/internal/pool"
	"github.com/xmpi-go/xmpi/proto"
)

// eagerPools has the state of eager messages that take more than one record.
type eagerPools struct {
	sends    pool.Of[eagerSend]
	receives pool.Of[eagerReceive]
	arriving int // receives under way
}

type eagerSend struct {
	op      transport.Op
	engine  *Engine
	request *Request
}

func (p *peer) sendEager(r *Request, envelope *proto.Envelope, header []byte) {
	e := p.engine
	s := e.eager.sends.Get()
	s.engine, s.request = e, r
	s.op.Envelope, s.op.Header, s.op.Buffer, s.op.To, s.op.Owner = *envelope, e.bytes.Clone(header), &r.buffer, r.buffer.Size, s
	e.tracer.reached(r, StageTransferring)
	p.wire.QueueEager(&s.op)
}

// Sent implements transport.Owner.
func (s *eagerSend) Sent(err error) {
	e := s.engine
	e.requests.finish(s.request, err)
	e.bytes.Put(s.op.Header)
	e.eager.sends.Put(s)
}

// eagerReceive is a message whose later records are on their way. Each arrives exactly once, so
// counting bytes tells when it is whole.
type eagerReceive struct {
	// The bytes go to one of these.
	request *Request
	message *Message

	size, received int
}

func (p *peer) expectRest(a *arrival) *eagerReceive {
	in := p.engine.eager.receives.Get()
	in.size, in.received = a.size, len(a.data)
	p.arriving.Put(a.Seq, in)
	p.engine.eager.arriving++
	return in
}

// receiveMiddle stores a later record, and reports false if it is malformed.
func (p *peer) receiveMiddle(in *eagerReceive, r *proto.Record) bool {
	n := len(r.Payload)
	if n > in.size-in.received || r.Value > uint64(in.size-n) {
		return false
	}
	switch poisoned := r.Flags & proto.Poisoned; {
	case in.message != nil:
		in.message.flags |= poisoned
		copy(in.message.body.data[r.Value:], r.Payload)
	case poisoned != 0:
		in.request.fail(ErrPoisoned)
	default:
		in.request.store(int(r.Value), r.Payload)
	}
	in.received += n
	if in.received == in.size {
		p.finishEager(in, r.Seq)
	}
	return true
}

func (p *peer) finishEager(in *eagerReceive, seq proto.Seq) {
	e := p.engine
	p.arriving.Remove(seq)
	e.eager.arriving--
	if m := in.message; m == nil {
		e.Complete(in.request)
	} else {
		m.body.arriving = false
		if r := m.body.claimant; r != nil {
			e.matcher.deliver(m, p, r)
		}
	}
	e.eager.receives.Put(in)
}

// failEager ends the receives of messages that a failed peer had begun to send.
func (p *peer) failEager(f error) {
	e := p.engine
	for _, in := range p.arriving.Sorted() {
		e.eager.arriving--
		r := in.request
		if in.message != nil {
			r = in.message.body.claimant
			in.message.body.data = nil
			p.keptPayloads--
		}
		if r != nil {
			e.requests.finish(r, f)
		}
	}
	p.arriving = pool.Table[proto.Seq, eagerReceive]{}
}
