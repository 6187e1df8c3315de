package core

import (
	"encoding/binary"

	"github.com/xmpi-go/xmpi/internal/match"
	"github.com/xmpi-go/xmpi/proto"
)

// Cancel tries to cancel a request. It still completes, with Status.Cancelled saying whether it
// was. A receive can be cancelled until it is matched; so can a send that waits to be matched,
// which takes a round trip. An eager send cannot.
func (e *Engine) Cancel(r *Request) {
	if r.node.Queued() {
		e.posted.Remove(&r.node)
		r.Status.Cancelled = true
		e.Complete(r)
	} else if op := r.offer; op != nil && op.Flags&proto.Active == 0 && !e.closed {
		r.offer = nil
		binary.LittleEndian.PutUint32(e.control(op.peer, proto.RecordWithdraw, 0, op.Seq, op.Context, 4), uint32(op.Tag))
		e.launch(op.peer)
	}
}

// withdraw drops a message for its sender, unless it has been matched.
func (e *Engine) withdraw(p *peer, r *proto.Record) bool {
	if len(r.Payload) != 4 {
		return false
	}
	seq, key := r.Seq, match.NewKey(r.Value, p.rank, int(binary.LittleEndian.Uint32(r.Payload)))
	m := e.unexpected.Search(key, func(m *Message) bool { return m.seq == seq })
	if m == nil || m.arriving() {
		return true
	}
	e.unexpected.Remove(&m.entry)
	if m.flags&proto.Offered == 0 {
		e.repay(p, price(m.flags, m.size))
	}
	e.freeMessage(m)
	e.control(p, proto.RecordWithdrawn, 0, seq, 0, 0)
	return true
}

func (e *Engine) withdrawn(p *peer, r *proto.Record) bool {
	op := p.offers.get(r.Seq)
	if op == nil {
		return false
	}
	op.request.Status.Cancelled = true
	e.answered(op)
	return true
}
