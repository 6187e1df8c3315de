package core

import (
	"encoding/binary"

	"github.com/xmpi-go/xmpi/internal/match"
	"github.com/xmpi-go/xmpi/proto"
)

// Any stands for every source, or every tag, in a receive or a probe.
const Any = match.Any

// Recv starts receiving the oldest message that matches.
func (e *Engine) Recv(r *Request, from int, context uint64, tag int, buffer Buffer) {
	e.tracePosted(r, TraceRecv, from, context, tag, buffer.Size)
	key := match.NewKey(context, from, tag)
	if m := e.unexpected.Find(key); m != nil {
		e.unexpected.Remove(&m.entry)
		e.RecvMessage(r, m, buffer)
		return
	}
	r.Start()
	if e.closed || len(e.failed)+len(e.revoked) > 0 {
		if err := e.Hopeless(from, context); err != nil {
			r.Status.Source = from
			e.reject(r, err)
			return
		}
	}
	r.buffer = buffer
	e.posted.Add(&r.node, key, r)
}

// Hopeless returns the reason that no further message can come from a rank in a context, or nil.
func (e *Engine) Hopeless(from int, context uint64) error {
	switch {
	case e.closed:
		return ErrClosed
	case e.Revoked(context):
		return ErrRevoked
	case e.failed[from] != nil:
		return e.failed[from]
	default:
		return nil
	}
}

// arrival is a message whose turn has come.
type arrival struct {
	proto.Envelope
	peer   *peer
	size   int
	phase  int    // of an offer
	header []byte // of an active message
	data   []byte // its first bytes; maybe all, maybe none
}

func (a *arrival) key() match.Key {
	return match.NewKey(a.Context, a.peer.rank, int(a.Tag))
}

func (a *arrival) offered() bool { return a.Flags&proto.Offered != 0 }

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
	if r.Flags&proto.Offered != 0 {
		return r.Tag >= 0 && data == proto.PhaseSize && r.Kind == proto.RecordBegin && r.Value <= maxMessage
	}
	return r.Tag >= 0 && data >= 0 && (r.Kind == proto.RecordMessage || r.Value >= uint64(data) && r.Value <= maxUnsolicited)
}

// begin takes the first record of the message that the peer sent next.
func (e *Engine) begin(p *peer, r *proto.Record) bool {
	p.expected++
	if !wellFormed(r) {
		return false
	}
	var receive *Request
	active := r.Flags&proto.Active != 0
	if !active {
		receive = e.posted.Take(match.NewKey(r.Context, p.rank, int(r.Tag)))
		// The commonest case, cut short: what accept does for a whole message that fits, untraced.
		if n := len(r.Payload); receive != nil && receive.stage == 0 && r.Kind == proto.RecordMessage && r.Flags == 0 && n <= receive.buffer.Size && receive.buffer.Layout == nil {
			copy(receive.buffer.Bytes(), r.Payload)
			receive.Status.Source, receive.Status.Tag, receive.Status.Size = p.rank, int(r.Tag), n
			e.repay(p, price(0, n))
			e.Complete(receive)
			return true
		}
	}
	a := arrival{peer: p, data: r.Payload}
	a.Context, a.Seq, a.Tag, a.Flags = r.Context, r.Seq, r.Tag, r.Flags
	if active {
		a.header, a.data = a.data[:r.Tag], a.data[r.Tag:]
	}
	if a.size = len(a.data); r.Kind == proto.RecordBegin {
		a.size = int(r.Value)
	}
	if a.offered() {
		a.phase, a.data = int(binary.LittleEndian.Uint16(a.data)), nil
	}
	if active {
		e.handle(&a)
	} else if receive != nil {
		e.accept(&a, receive)
	} else if m := e.keep(&a); e.Revoked(a.Context) {
		e.discard(m, proto.Spoiled)
	} else {
		e.unexpected.Add(&m.entry, m)
		e.noteWithdrawable(m)
	}
	return true
}

// accept moves a message into the receive that it has matched.
func (e *Engine) accept(a *arrival, r *Request) {
	p := a.peer
	e.traceMatched(r, p.rank, &a.Envelope, a.size)
	r.Status.Source, r.Status.Tag, r.Status.Size = p.rank, int(a.Tag), min(a.size, r.buffer.Size)
	if a.size > r.buffer.Size {
		r.fail(truncated(a.size, r.buffer.Size))
	}
	if a.offered() {
		e.trace(r, StageTransferring)
		e.pullOffer(a, r)
		return
	}
	if a.Flags&proto.Spoiled != 0 {
		r.fail(ErrSpoiled)
	}
	r.store(0, a.data)
	e.repay(p, price(a.Flags, a.size))
	if a.Flags&proto.Synchronous != 0 {
		e.control(p, proto.RecordGrant, proto.Last, a.Seq, 0, 0)
	}
	if len(a.data) == a.size {
		e.Complete(r)
	} else {
		e.trace(r, StageTransferring)
		e.expectRest(a).request = r
	}
}
