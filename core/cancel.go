package core

import "github.com/xmpi-go/xmpi/proto"

// Cancel tries to cancel a request. It still completes, with Status.Cancelled saying whether it
// was. A receive can be cancelled until it is matched; so can a send that waits to be matched,
// which takes a round trip. An eager send cannot.
func (e *Engine) Cancel(r *Request) {
	if r.Unmatched() {
		e.matcher.posted.Remove(&r.node)
		r.Status.Cancelled = true
		e.Complete(r)
	} else if r.send != nil && !e.Closed() {
		e.peers.Get(r.node.Key().Source()).sendCancel(r, 0)
	}
}

// Poison is Cancel for a standard send whose receiver counts messages. One that is cancelled keeps its
// place in matching, and fails its receive with ErrPoisoned. That happens no sooner than all that was
// sent to the rank so far has begun to arrive.
func (e *Engine) Poison(r *Request) {
	if r.send != nil && !e.Closed() {
		e.peers.Get(r.node.Key().Source()).sendCancel(r, proto.Poisoned)
	}
}

// Interrupt fails the unmatched receives of the contexts that in accepts.
func (e *Engine) Interrupt(err error, in func(context uint64) bool) {
	e.matcher.failPosted(func(r *Request) error {
		if in(r.node.Key().Context()) {
			return err
		}
		return nil
	})
}

// sendCancel numbers its record as the last message sent, which the receiver waits for. The number
// of the one to cancel may be too old to be compared with any.
func (p *peer) sendCancel(r *Request, flags proto.RecordFlags) {
	p.wire.Control(proto.RecordCancel, flags, p.nextSeq-1, uint64(r.send.Seq()), 0)
	r.send = nil
	p.wire.Push()
}

func (p *peer) receiveCancelled(record *proto.Record) bool {
	send := p.rendezvous().Unmatched(record.Seq)
	if send == nil {
		return false
	}
	r := send.Owner.(*Request)
	if record.Flags&proto.Poisoned != 0 {
		send.MarkRefused()
		r.send = nil
		p.endIfRevoked(send)
	} else {
		r.Status.Cancelled = true
		p.rndv.End(send, nil)
	}
	return true
}

// messageID names a message among all that a rank receives.
type messageID struct {
	source int
	seq    proto.Seq
}

func (m *Message) id() messageID { return messageID{m.entry.Key().Source(), m.seq} }

func (s *matcher) noteCancellable(m *Message) {
	if s.cancellable != nil && m.awaited() {
		s.cancellable[m.id()] = m
	}
}

// cancel drops or poisons a message for its sender, unless it has been matched.
func (s *matcher) cancel(p *peer, r *proto.Record) {
	if s.cancellable == nil {
		s.cancellable = map[messageID]*Message{}
		for _, m := range s.unexpected.All() {
			s.noteCancellable(m)
		}
	}
	switch m := s.cancellable[messageID{p.rank, proto.Seq(r.Value)}]; {
	case m == nil || !m.entry.Queued():
	case r.Flags&proto.Poisoned == 0:
		s.unexpected.Remove(&m.entry)
		s.discard(m, 0)
	case m.rts:
		delete(s.cancellable, m.id())
		m.flags, m.rts, m.size = proto.Poisoned, false, 0
		p.pendingCredit -= creditCost(m.flags, m.size) // it is eager now, but has spent no credit
		p.wire.Control(proto.RecordCancelled, 0, m.seq, 0, 0)
	}
}
