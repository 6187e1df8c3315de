package proto

import "time"

// sampleEvery keeps the clock off most replies.
const sampleEvery = 16

// Exchange numbers and times the FrameRequests from one origin to one target of a window. One is
// outstanding at a time, which keeps them in order, and lets the target tell a duplicate from its
// last number alone. The first has number 1.
type Exchange struct {
	Seq       Seq
	roundTrip roundTrip
	sentAt    Time
	timeout   time.Duration
	repeated  bool
}

// Sent notes that request Seq has left for the first time, and returns when to repeat it.
func (x *Exchange) Sent(now Time) Time {
	x.sentAt, x.timeout, x.repeated = now, min(x.roundTrip.timeout(), maxTimeout), false
	return now.Add(x.timeout)
}

// Repeated notes that it has left again, and returns when to repeat it next.
func (x *Exchange) Repeated(now Time, b Backoff) Time {
	x.timeout, x.repeated = min(2*x.timeout, maxTimeout), true
	return now.Add(x.timeout + b.extra(x.timeout))
}

// Waited returns how long the request has been outstanding.
func (x *Exchange) Waited(now Time) time.Duration { return now.Sub(x.sentAt) }

// WantsSample reports whether the reply's time should be passed to Sample.
func (x *Exchange) WantsSample() bool {
	return !x.repeated && (x.Seq%sampleEvery == 0 || x.Seq < sampleEvery)
}

// Sample takes the time of the reply. One that lay unread past the timeout counts as no later.
func (x *Exchange) Sample(now Time) { x.roundTrip.add(min(x.Waited(now), x.timeout)) }
