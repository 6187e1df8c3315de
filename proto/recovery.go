package proto

import (
	"math/bits"
	"time"
)

// The bounds on how far a frame may be overtaken before it counts as lost.
const minReordering, maxReordering = 3, 256

// noteLate takes frames of b that have arrived after they were counted as lost. If it was too soon
// for their retransmission, the path reorders, and later frames get as much leeway as these needed.
func (o *outgoing) noteLate(b *TxBatch, arrived uint64, now Time) {
	if now.Sub(b.sentAt) >= o.roundTrip.smoothed/2 {
		arrived &^= b.resent
	}
	if arrived != 0 {
		overtaken := o.highest.Since(b.first + Seq(bits.TrailingZeros64(arrived)))
		o.reordering = min(max(o.reordering, 2*overtaken), maxReordering)
	}
}

// findLosses marks the frames that enough later ones have overtaken.
func (o *outgoing) findLosses() {
	for b := o.batches.head; b != nil && o.highest.Since(b.first) > 0; b = b.next {
		missing := b.before(o.highest - Seq(o.reordering))
		if o.highest.Since(b.resentBefore) <= 0 {
			missing &^= b.resent
		}
		o.markLost(b, missing)
	}
}

// echo takes the answer to a ping sent at pinged: what left before it and is still missing is lost.
func (o *outgoing) echo(pinged, now Time) {
	o.roundTrip.add(now.Sub(pinged))
	known := o.lost
	for b := o.batches.head; b != nil; b = b.next {
		if b.sentAt <= pinged {
			o.markLost(b, b.unacked)
		}
	}
	if o.lost > known { // less leeway might have found them sooner
		o.reordering = max(o.reordering/2, minReordering)
	}
	if o.lost > 0 {
		o.blockedAt = min(o.blockedAt, now)
	}
	o.echoed = true
	o.armTimer(now)
}

func (o *outgoing) markLost(b *TxBatch, frames uint64) {
	if frames &= b.unacked &^ b.lost; frames == 0 {
		return
	}
	b.lost |= frames
	o.lost += bits.OnesCount64(frames)
	o.inFlight -= bits.OnesCount64(frames)
	o.congestion.lost(b.first+Seq(bits.Len64(frames)-1), o.next)
	b.lostOnPath = true
}

// armTimer counts the frames that wait to be sent again, since their link may never take them.
func (o *outgoing) armTimer(now Time) {
	if o.inFlight+o.lost == 0 {
		o.pingAt = Never
		return
	}
	timeout := o.roundTrip.timeout()
	if o.highest == o.acked { // a receiver that has seen a gap does not delay
		timeout = o.delays.ping(timeout, now)
	}
	o.timeout = min(timeout<<min(o.timeouts, 16), maxTimeout)
	o.pingAt = now.Add(o.timeout)
}

func (o *outgoing) pingDeadline(b Backoff) Time {
	if !b.Active() || o.pingAt == Never {
		return o.pingAt
	}
	return o.pingAt.Add(b.extra(o.timeout))
}

// PingDue reports whether acknowledgements are overdue, so that AppendPing's frame should be sent.
// Each time it says so, it waits twice as long for the next.
func (s *Flow) PingDue(now Time, b Backoff) bool {
	if s.out.pingDeadline(b) > now {
		return false
	}
	s.out.timeouts++
	s.out.echoed = false
	s.out.armTimer(now)
	return true
}

// Timeouts returns how often PingDue has said so since a frame was last acknowledged.
func (s *Flow) Timeouts() int { return s.out.timeouts }

// Unanswered reports whether the last such ping has brought neither an echo nor an acknowledgement.
func (s *Flow) Unanswered() bool { return s.out.timeouts > 0 && !s.out.echoed }

// Stalled returns how long frames have been waiting with none acknowledged.
func (s *Flow) Stalled(now Time) time.Duration {
	if s.Idle() {
		return 0
	}
	return now.Sub(s.out.progressAt)
}

// Blocked returns how long the oldest frame has been waiting since an echo showed a loss, whatever has become
// of later ones. Delay alone never blocks a flow.
func (s *Flow) Blocked(now Time) time.Duration { return now.Sub(min(s.out.blockedAt, now)) }

// MustResend reports whether Resend has something to send.
func (s *Flow) MustResend() bool {
	return s.out.lost > 0 && s.out.congestion.room(s.out.inFlight) > 0
}

// Resend passes lost frames to send, in batches of at most limit, while the window has room and
// send takes them. It returns how many frames left.
func (s *Flow) Resend(limit int, now Time, send func(Batch) bool) (frames int) {
	o := &s.out
	for b := o.batches.head; s.MustResend(); {
		if b.lost == 0 {
			b = b.next
			continue
		}
		from, to := firstRun(b.lost, min(limit, o.congestion.room(o.inFlight)))
		if !send(b.Slice(from, to)) {
			break
		}
		run := lowBits(to) &^ lowBits(from)
		b.lost &^= run
		b.resent |= run
		b.sentAt, b.resentBefore = now, o.next
		o.lost -= to - from
		o.inFlight += to - from
		frames += to - from
		if b.lostOnPath {
			o.delays.noteLoss(now)
		}
		o.armTimer(now)
	}
	return frames
}
