package rndv

import (
	"encoding/binary"

	"github.com/xmpi-go/xmpi/core/internal/transport"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/proto"
)

// Send is a message that waits to hear from its receiver. A program may have millions.
type Send struct {
	// Owner is the Client's.
	Owner any

	// unasked, in a put, is what the last CTS has named less what all have asked for: they may
	// overtake each other.
	unasked int
	seq     proto.Seq
	state   sendState
}

// sendState is flags, and above them a count of the parts that are being sent from the buffer.
type sendState uint32

const (
	speculated sendState = 1 << iota
	matched
	lastSeen
	ended // the receiver wants nothing more
	refused
	onePart
)

// MarkRefused lets the Client note that the receiver has dropped the message.
func (s *Send) MarkRefused() { s.state |= refused }

// Refused reports whether it has.
func (s *Send) Refused() bool { return s.state&refused != 0 }

func (p *Peer) buffer(s *Send) *datatype.Buffer { return p.rndv.client.Buffer(s.Owner) }

// Start adds the RTS of a message.
func (p *Peer) Start(envelope proto.Envelope, header []byte, owner any) *Send {
	buffer := p.rndv.client.Buffer(owner)
	if buffer.Layout == nil && buffer.Size <= p.thresholds.GetUpTo {
		p.countSend(buffer.Size)
		envelope.Flags |= proto.Get
	}
	trailer, unasked := make([]byte, 0, proto.AddressSize), p.speculativeLength(buffer)
	switch {
	case unasked > 0:
		trailer = binary.LittleEndian.AppendUint32(trailer, uint32(unasked))
	case buffer.Layout == nil && buffer.Size >= p.thresholds.SingleCopyFrom:
		trailer = binary.LittleEndian.AppendUint64(trailer, uint64(uintptr(buffer.Base)))
	}
	n := len(header) + len(trailer)
	payload := p.wire.Reserve(proto.FirstSize+n).First(proto.RecordRTS, envelope, buffer.Size, n)
	copy(payload[copy(payload, header):], trailer)
	s := p.Await(envelope.Seq, owner)
	if unasked > 0 {
		p.speculate(s, unasked)
	}
	return s
}

// Await has a synchronous message, which was sent eagerly, wait for its FIN.
func (p *Peer) Await(seq proto.Seq, owner any) *Send {
	s := p.rndv.sends.Get()
	s.Owner, s.seq = owner, seq
	p.sends.Put(seq, s)
	p.rndv.pending++
	p.rndv.loop.Hurry()
	return s
}

// Awaits reports whether the message with some number waits to hear from the peer.
func (p *Peer) Awaits(seq proto.Seq) bool { return p.sends.Has(seq) }

// Unmatched returns the message with some number if it waits for a match, or else nil.
func (p *Peer) Unmatched(seq proto.Seq) *Send {
	if s := p.sends.Get(seq); s != nil && s.state&(matched|lastSeen|ended) == 0 {
		return s
	}
	return nil
}

// Sends returns the messages that wait to hear from the peer.
func (p *Peer) Sends() []*Send { return p.sends.Sorted() }

// Seq returns the number of the message.
func (s *Send) Seq() proto.Seq { return s.seq }

// End stops waiting for the receiver. The send finishes, with err, once its buffer is free.
func (p *Peer) End(s *Send, err error) {
	s.state |= ended
	p.sends.Remove(s.seq)
	p.finishIfDone(s, err)
}

func (p *Peer) match(s *Send, moving bool) {
	if s.state&matched == 0 {
		s.state |= matched
		p.rndv.sending++
	}
	p.rndv.client.Matched(s.Owner, moving)
}

// release ends the use of a send's buffer by one part.
func (p *Peer) release(s *Send, err error) {
	s.state -= onePart
	p.finishIfDone(s, err)
}

func (p *Peer) finishIfDone(s *Send, err error) {
	r := p.rndv
	if err != nil {
		r.client.Failed(s.Owner, err)
	}
	if s.state&ended == 0 || s.state >= onePart {
		return
	}
	if s.state&matched != 0 {
		r.sending--
	}
	r.pending--
	r.client.Finished(s.Owner)
	r.sends.Put(s)
}

// requested returns the send that a CTS names, with one more part in use; or nil if it has no such bytes.
func (p *Peer) requested(r *proto.Record, length uint64) *Send {
	s := p.sends.Get(r.Seq)
	if s == nil {
		return nil
	}
	if size := uint64(p.buffer(s).Size); length == 0 || r.Value > size || length > size-r.Value {
		return nil
	}
	s.state += onePart
	p.match(s, true)
	return s
}

func (p *Peer) receiveFIN(r *proto.Record) bool {
	s := p.sends.Get(r.Seq)
	if s == nil {
		return false
	}
	p.match(s, false)
	p.End(s, nil)
	return true
}

// part is bytes of a Send that leave in frames.
type part struct {
	op   transport.Op
	peer *Peer
	send *Send
}

func (p *Peer) serveFrames(r *proto.Record) bool {
	cts, ok := proto.ParseCTS(r.Payload)
	if !ok {
		return false
	}
	s := p.requested(r, cts.Length)
	if s == nil {
		return false
	}
	from, to := int(r.Value), int(r.Value+cts.Length)
	p.queuePart(s, transport.Op{From: from, To: to})

	taken := p.hearCTS(s, r.Flags)
	s.unasked -= to - from
	if r.Flags&proto.Last != 0 {
		s.state |= lastSeen
		s.unasked += to - taken
	}
	if s.state&lastSeen != 0 && s.unasked <= 0 {
		p.End(s, nil)
	}
	return true
}

func (p *Peer) queuePart(s *Send, op transport.Op) {
	data := p.rndv.parts.Get()
	op.Seq, op.Buffer, op.Owner = s.seq, p.buffer(s), data
	*data = part{op, p, s}
	p.wire.QueueData(&data.op)
}

// Sent implements transport.Owner.
func (data *part) Sent(err error) {
	data.peer.release(data.send, err)
	data.peer.rndv.parts.Put(data)
}
