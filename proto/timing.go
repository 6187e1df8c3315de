package proto

import "time"

const (
	// initialRoundTrip stands in until the first measurement.
	initialRoundTrip = 200 * time.Microsecond
	// timerSlack keeps a timeout clear of the jitter that a steady path hides from the estimate.
	timerSlack = 20 * time.Microsecond
	// maxTimeout bounds a flow's own doubling, and so the time to notice that a path works again.
	maxTimeout = 100 * time.Millisecond
)

// Backoff is how many of a rank's flows are Unanswered. Loss strikes flows one by one, and their pings are
// answered within a round trip. Many unanswered at once mean ranks that wait for a core, and each ping would
// make them wait longer. So for every few, all the rank's timeouts double.
type Backoff int

const (
	flowsPerDoubling = 4
	maxDoublings     = 8
	maxBackedOff     = time.Second
)

// Active reports whether timeouts are any longer for it.
func (b Backoff) Active() bool { return b >= flowsPerDoubling }

// extra returns what it adds to a timeout.
func (b Backoff) extra(timeout time.Duration) time.Duration {
	return min(timeout<<min(b/flowsPerDoubling, maxDoublings), maxBackedOff) - timeout
}

// roundTrip estimates a path's round-trip time as RFC 6298 does.
type roundTrip struct{ smoothed, variation, least time.Duration }

func (r *roundTrip) add(sample time.Duration) {
	sample = max(sample, 1) // the caller's clock may lag
	if r.smoothed == 0 {
		r.smoothed, r.variation, r.least = sample, sample/2, sample
		return
	}
	r.least = min(r.least, sample)
	r.variation += ((r.smoothed - sample).Abs() - r.variation) >> 2
	r.smoothed += (sample - r.smoothed) >> 3
}

// timeout returns the time after which an acknowledgement sent at once is overdue.
func (r *roundTrip) timeout() time.Duration {
	if r.smoothed == 0 {
		return initialRoundTrip
	}
	return r.smoothed + max(4*r.variation, timerSlack)
}

// A ping carries the clock in units of about a microsecond, which wrap after 73 minutes.
const stampShift = 10

func stamp(now Time) Seq { return Seq(now >> stampShift) }

// unstamp returns the time that a recent stamp stands for, rounded down.
func unstamp(s Seq, now Time) Time {
	return (now>>stampShift - Time(stamp(now).Since(s))) << stampShift
}
