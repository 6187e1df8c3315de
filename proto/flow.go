package proto

// Flow delivers frames between two ranks on one lane, in both directions, exactly once and in
// any order.
//
// The caller passes each batch through Stamp, then reports it with Sent. It passes each frame that
// arrives through Receive. Afterwards, and whenever Deadline passes, it sends what Resend,
// AckDue and PingDue ask for, and takes back the batches that Delivered returns.
type Flow struct {
	header  Header // the fields that never change
	in      arrivals
	ackAt   Time // when an acknowledgement must leave; Never if none is pending
	out     outgoing
	sibling *Flow // nil until Pair
}

// NewFlow returns a flow whose frames carry header's lane, key and ranks. capacity is how many
// frames the peer can hold unread.
func NewFlow(header Header, capacity int, delays *Delays) *Flow {
	return &Flow{
		header: header,
		in:     arrivals{next: FirstSeq, end: FirstSeq},
		ackAt:  Never,
		out:    newOutgoing(capacity, delays),
	}
}

// Pair lets the flows of a rail's two lanes carry each other's acknowledgements. After a frame with
// FlagSibling, the caller looks after both.
func Pair(a, b *Flow) { a.sibling, b.sibling = b, a }

// Verdict is what a Flow makes of a frame.
type Verdict uint8

// The verdicts.
const (
	Fresh     Verdict = iota // a data frame whose records are to be delivered
	Duplicate                // a data frame that has arrived before
	Ack                      // an acknowledgement
	Ping                     // an acknowledgement to be answered at once with AppendEcho
	Malformed                // nothing that a sound peer sends; it changed nothing
)

// Receive takes a frame of this flow: its header, and what follows it.
func (s *Flow) Receive(h *Header, body []byte, now Time) Verdict {
	acked := s
	if h.Flags&FlagSibling != 0 && h.Kind == FrameData {
		acked = s.sibling
	}
	if acked == nil || h.Ack.Since(acked.out.next) > 0 {
		return Malformed
	}
	switch h.Kind {
	case FrameData:
		return s.receiveData(h, &acked.out, now)
	case FrameAck:
		if !s.out.validBitmap(h.Ack, body) {
			return Malformed
		}
		s.out.acknowledge(h.Ack, body, now)
		if h.Flags&FlagEcho != 0 {
			s.out.echo(unstamp(h.Seq, now), now)
		}
		if h.Flags&FlagAckNow != 0 {
			return Ping
		}
		return Ack
	default:
		return Malformed
	}
}

func (s *Flow) receiveData(h *Header, acked *outgoing, now Time) Verdict {
	if h.Seq.Since(s.in.next) >= MaxWindow {
		return Malformed
	}
	if h.Ack.Since(acked.acked) > 0 {
		acked.acknowledge(h.Ack, nil, now)
	}
	if h.Seq != s.in.next || !s.in.whole() {
		// The sender needs to hear of a gap, or that its retransmission was not needed.
		s.ackAt = 0
		s.out.delays.noteLoss(now)
		if !s.in.add(h.Seq) {
			return Duplicate
		}
		return Fresh
	}
	s.in.next++
	s.in.end++
	if h.Flags&FlagAckNow != 0 {
		s.ackAt = 0
	} else if s.ackAt == Never {
		s.ackAt = now.Add(s.out.delays.ack(now))
	}
	return Fresh
}

// Stamp numbers the frames of b, writes their headers and takes the batch over. There must be Room
// for them. urgent asks for a prompt acknowledgement.
func (s *Flow) Stamp(b *TxBatch, urgent bool) {
	h := s.header
	h.Kind, h.Ack = FrameData, s.in.next
	s.out.push(b, urgent)
	// A lone frame carries the acknowledgement that is due sooner, and a batch carries both.
	other := s.sibling
	b.acksSibling = other != nil && other.in.whole() && (other.ackAt < s.ackAt || other.ackAt != Never && b.frames > 1)
	if b.acksSibling {
		h.Flags, h.Ack = FlagSibling, other.in.next
	}
	for i := range b.frames {
		h.Seq = b.first + Seq(i)
		if b.ackNow && i == b.frames-1 {
			h.Flags |= FlagAckNow
		}
		h.Put(b.Heads[i*b.HeadStride:])
		h.Flags, h.Ack = 0, s.in.next
	}
}

// Sent reports whether the link took the batch last stamped. Reading the clock for it after the
// send keeps that off the message's latency.
func (s *Flow) Sent(b *TxBatch, taken bool, now Time) {
	s.out.sent(b, taken, now)
	if taken && b.acksSibling {
		s.sibling.ackAt = Never
	}
	if taken && s.in.whole() && (!b.acksSibling || b.frames > 1) {
		s.ackAt = Never
	}
}

// AckDue reports whether AppendAck's frame should be sent now.
func (s *Flow) AckDue(now Time) bool { return s.ackAt <= now }

// AppendAck appends a frame that acknowledges all that has arrived.
func (s *Flow) AppendAck(frame []byte) []byte { return s.appendAck(frame, 0, 0) }

// AppendPing appends an acknowledgement that asks for one in return. Whatever left before a ping
// and is missing from its echo is lost, so a timeout never retransmits on a guess.
func (s *Flow) AppendPing(frame []byte, now Time) []byte {
	return s.appendAck(frame, FlagAckNow, stamp(now))
}

// AppendEcho appends the answer to a ping.
func (s *Flow) AppendEcho(frame []byte, ping *Header) []byte {
	return s.appendAck(frame, FlagEcho, ping.Seq)
}

func (s *Flow) appendAck(frame []byte, flags Flags, seq Seq) []byte {
	h := s.header
	h.Kind, h.Flags, h.Ack, h.Seq = FrameAck, flags, s.in.next, seq
	var header [HeaderSize]byte
	h.Put(header[:])
	s.ackAt = Never
	return s.in.appendBitmap(append(frame, header[:]...))
}

// Deadline returns when AckDue or PingDue next becomes true.
func (s *Flow) Deadline(b Backoff) Time { return min(s.ackAt, s.out.pingDeadline(b)) }
