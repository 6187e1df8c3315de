package proto

import (
	"math/bits"
	"time"
)

// maxUnrequested bounds the frames sent without asking for an acknowledgement, so that a wide
// window does not hold more memory than the round trip needs.
const maxUnrequested = 128

// outgoing is the sending half of a Flow.
type outgoing struct {
	batches TxQueue // in order, from the oldest that the caller has not taken back

	next      Seq // the first frame not yet sent
	acked     Seq // every frame before it is acknowledged
	highest   Seq // no frame from it on is acknowledged
	requested Seq // acknowledgement of the frames before it is requested or has come

	inFlight int // frames neither acknowledged nor lost
	lost     int // frames waiting to be sent again

	reordering int // how far a frame may be overtaken
	congestion congestion
	roundTrip  roundTrip
	delays     *Delays

	pingAt     Time          // Never unless frames are in flight or lost
	timeout    time.Duration // that ends then
	timeouts   int           // since a frame was last acknowledged
	echoed     bool          // since the last of them
	progressAt Time          // when a frame was, or when the flow last became busy
	blockedAt  Time          // of the first echo that showed a loss since acked moved, or Never
}

func newOutgoing(capacity int, delays *Delays) outgoing {
	return outgoing{
		next: FirstSeq, acked: FirstSeq, highest: FirstSeq, requested: FirstSeq,
		congestion: newCongestion(capacity), pingAt: Never, blockedAt: Never, reordering: minReordering, delays: delays,
	}
}

// Room returns how many new frames may be stamped. Lost frames go first.
func (s *Flow) Room() int {
	o := &s.out
	if o.lost > 0 {
		return 0
	}
	return min(o.congestion.room(o.inFlight), MaxWindow-o.next.Since(o.acked))
}

// InFlight returns the number of frames on their way.
func (s *Flow) InFlight() int { return s.out.inFlight }

// RoundTrip returns the shortest that has been measured, which no queue has added to; or zero.
func (s *Flow) RoundTrip() time.Duration { return s.out.roundTrip.least }

// Idle reports whether every frame sent has been acknowledged.
func (s *Flow) Idle() bool { return s.out.acked == s.out.next }

// Delivered hands back the oldest batch if all of it is acknowledged, else nil.
func (s *Flow) Delivered() *TxBatch {
	if b := s.out.batches.Front(); b != nil && b.unacked == 0 {
		return s.out.batches.Pop()
	}
	return nil
}

// Abandon hands back every batch, delivered or not. The flow is of no further use.
func (s *Flow) Abandon() (batches []*TxBatch) {
	for s.out.batches.Front() != nil {
		batches = append(batches, s.out.batches.Pop())
	}
	return batches
}

// push numbers b's frames, and decides whether to ask for a prompt acknowledgement. It asks
// several times a window, so that a full window always has a request in flight.
func (o *outgoing) push(b *TxBatch, urgent bool) {
	b.first, b.frames = o.next, b.Frames()
	b.unacked, b.lost, b.resent = lowBits(b.frames), 0, 0
	o.batches.Push(b)
	o.next += Seq(b.frames)
	b.ackNow = urgent || o.next.Since(o.requested) >= min(o.congestion.window/4, maxUnrequested)
	if b.ackNow {
		o.requested = o.next
	}
}

func (o *outgoing) sent(b *TxBatch, taken bool, now Time) {
	b.sentAt = now
	if b.first == o.acked {
		o.progressAt = now
	}
	if taken {
		o.inFlight += b.frames
	} else {
		b.lost = b.unacked
		o.lost += b.frames
	}
	if o.pingAt == Never {
		o.armTimer(now)
	}
}

// acknowledge takes the news that the frames before ack, and those in the bitmap, have arrived.
func (o *outgoing) acknowledge(ack Seq, bitmap []byte, now Time) {
	end := ack + Seq(8*len(bitmap))
	inFlight, frames := o.inFlight, 0
	var timed *TxBatch
	for b := o.batches.head; b != nil && end.Since(b.first) > 0; b = b.next {
		arrived := b.before(ack)
		if len(bitmap) > 0 {
			arrived |= bitmapAt(bitmap, b.first.Since(ack))
		}
		if arrived &= b.unacked; arrived == 0 {
			continue
		}
		if b.resent == 0 {
			timed = b
		}
		if late := arrived & (b.lost | b.resent); late != 0 {
			o.noteLate(b, late, now)
		}
		frames += bits.OnesCount64(arrived)
		o.lost -= bits.OnesCount64(arrived & b.lost)
		o.inFlight -= bits.OnesCount64(arrived &^ b.lost)
		b.unacked &^= arrived
		b.lost &^= arrived
		o.highest = later(o.highest, b.first+Seq(bits.Len64(arrived)))
	}
	if ack.Since(o.acked) > 0 {
		o.acked, o.blockedAt = ack, Never
	}
	if frames == 0 {
		return
	}
	o.requested = later(o.requested, o.acked)
	if o.acked.Since(o.congestion.recovery) >= 0 {
		o.congestion.recovery = o.acked // stays within reach of Since
		o.congestion.delivered(frames, inFlight)
	}
	// An acknowledgement that a timeout provoked measures the timeout, and one that waited, its delay.
	if timed != nil && o.timeouts == 0 && (timed.ackNow || now.Sub(timed.sentAt) < losslessAckDelay/2) {
		o.roundTrip.add(now.Sub(timed.sentAt))
	}
	if o.highest != o.acked {
		o.findLosses()
	}
	o.timeouts, o.progressAt = 0, now
	o.armTimer(now)
}

// validBitmap reports whether an acknowledgement's bitmap names only frames that were sent.
func (o *outgoing) validBitmap(ack Seq, bitmap []byte) bool {
	if len(bitmap) == 0 {
		return true
	}
	if len(bitmap)%8 != 0 || bitmap[0]&1 != 0 {
		return false
	}
	last := len(bitmap) - 8
	return 8*last+bits.Len64(le.Uint64(bitmap[last:])) <= o.next.Since(ack)
}

func later(a, b Seq) Seq {
	if b.Since(a) > 0 {
		return b
	}
	return a
}
