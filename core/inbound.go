package core

import "github.com/xmpi-go/xmpi/proto"

// inbound is a transfer whose fragments are on their way. Lanes deliver each exactly once, so
// counting bytes tells when it is whole.
type inbound struct {
	peer *peer
	seq  proto.Seq // in peer.arriving, or the ticket in peer.reading
	way  way

	// The bytes go to one of these.
	request *Request
	message *Message

	base                  int // the offset on the wire of its first byte
	size, asked, received int
	key                   uint64 // what a read names
	aliased               bool   // with the sender's buffer
	metered               bool   // counts against the pull scheduler's budget
}

// way is how the bytes of a transfer are made to come.
type way uint8

const (
	unsolicited way = iota
	byGrant
	byReadingOffer
	byReadingRegion
)

func (in *inbound) table() *seqTable[inbound] {
	if in.way >= byReadingOffer {
		return &in.peer.reading
	}
	return &in.peer.arriving
}

func (e *Engine) newInbound(p *peer, way way, seq proto.Seq, size int) *inbound {
	in := e.inbounds.Get()
	in.peer, in.way, in.seq, in.size = p, way, seq, size
	if way >= byReadingOffer {
		in.seq = p.nextTicket
		p.nextTicket++
	}
	in.table().put(in.seq, in)
	e.receiving++
	return in
}

// expectRest prepares for the later fragments of an eager message.
func (e *Engine) expectRest(a *arrival) *inbound {
	in := e.newInbound(a.peer, unsolicited, a.Seq, a.size)
	in.asked, in.received = a.size, len(a.data)
	return in
}

// land stores a fragment.
func (e *Engine) land(in *inbound, r *proto.Record) bool {
	offset, n := r.Value-uint64(in.base), len(r.Payload)
	if n > in.asked-in.received || offset > uint64(in.asked-n) {
		return false
	}
	spoiled := r.Flags & proto.Spoiled
	if m := in.message; m != nil {
		m.flags |= spoiled
		copy(m.body.data[offset:], r.Payload)
	} else if spoiled != 0 {
		in.request.fail(ErrSpoiled)
	} else {
		in.request.store(int(offset), r.Payload)
	}
	e.advance(in, n)
	return true
}

// advance counts n more bytes of a transfer as dealt with.
func (e *Engine) advance(in *inbound, n int) {
	if in.metered {
		e.pulls.arrived(in.peer, n)
	}
	if in.received += n; in.received == in.size {
		e.finishInbound(in)
	}
}

func (e *Engine) finishInbound(in *inbound) {
	in.table().remove(in.seq)
	e.receiving--
	if in.way == byReadingOffer {
		e.control(in.peer, proto.RecordGrant, proto.Last, proto.Seq(in.key), 0, 0)
	}
	if m := in.message; m == nil {
		e.Complete(in.request)
	} else if m.body.arriving = false; m.body.claimant != nil {
		e.deliver(m, m.body.claimant)
	}
	e.inbounds.Put(in)
}
