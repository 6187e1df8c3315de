package core

import (
	"github.com/xmpi-go/xmpi/internal/match"
	"github.com/xmpi-go/xmpi/proto"
)

// Any stands for every source, or every tag, in a receive or a probe.
const Any = match.Any

func wanted(from int, context uint64, tag int) match.Key {
	return match.Key{Context: context, Source: int32(from), Tag: int32(tag)}
}

// Recv starts receiving the oldest message that matches.
func (e *Engine) Recv(r *Request, from int, context uint64, tag int, buffer Buffer) {
	key := wanted(from, context, tag)
	if m := e.unexpected.Find(key); m != nil {
		e.unexpected.Remove(&m.entry)
		e.RecvMessage(r, m, buffer)
		return
	}
	r.Start()
	if e.closed {
		e.reject(r, ErrClosed)
		return
	}
	r.buffer = buffer
	e.posted.Add(&r.node, key, r)
}

// arrival is a message whose turn has come.
type arrival struct {
	proto.Envelope
	peer   *peer
	size   int
	header []byte // of an active message
	data   []byte // its first bytes; maybe all, maybe none
}

func (a *arrival) key() match.Key {
	return match.Key{Context: a.Context, Source: int32(a.peer.rank), Tag: a.Tag}
}

func (a *arrival) offered() bool { return a.Flags&proto.Offered != 0 }

// maxMessage keeps sums of offsets and lengths from overflowing.
const maxMessage = 1 << 60

// begin takes the first record of the message that the peer sent next.
func (e *Engine) begin(p *peer, r *proto.Record) bool {
	p.expected++
	a := arrival{Envelope: r.Envelope, peer: p, data: r.Payload}
	active := r.Flags&proto.Active != 0
	if r.Tag < 0 || active && int(r.Tag) > len(a.data) {
		return false
	}
	if active {
		a.header, a.data = a.data[:r.Tag], a.data[r.Tag:]
	}
	if a.size = len(a.data); r.Kind == proto.RecordBegin {
		// No eager limit is larger than an override can name.
		if r.Value < uint64(a.size) || r.Value > maxMessage || !a.offered() && r.Value >= 1<<31 {
			return false
		}
		a.size = int(r.Value)
	}
	if active {
		e.handle(&a)
	} else if receive := e.posted.Take(a.key()); receive != nil {
		e.accept(&a, receive)
	} else {
		m := e.keep(&a)
		e.unexpected.Add(&m.entry, m)
	}
	return true
}

// accept moves a message into the receive that it has matched.
func (e *Engine) accept(a *arrival, r *Request) {
	p := a.peer
	r.Status.Source, r.Status.Tag, r.Status.Size = p.rank, int(a.Tag), min(a.size, r.buffer.Size)
	if a.size > r.buffer.Size {
		r.fail(truncated(a.size, r.buffer.Size))
	}
	if a.offered() {
		e.pullOffer(a, r)
		return
	}
	if a.Flags&proto.Spoiled != 0 {
		r.fail(ErrSpoiled)
	}
	r.store(0, a.data)
	e.repay(p, a.Flags, a.size)
	if a.Flags&proto.Synchronous != 0 {
		e.control(p, proto.RecordGrant, proto.Last, a.Seq, 0, 0)
	}
	if len(a.data) == a.size {
		e.Complete(r)
	} else {
		e.expectRest(a).request = r
	}
}
