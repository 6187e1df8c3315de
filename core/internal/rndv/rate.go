package rndv

import (
	"time"

	"github.com/xmpi-go/xmpi/proto"
)

// minInterval is long beside the lag of the loop's clock.
const minInterval = 100 * time.Microsecond

// deliveryRate measures how fast the bytes that a rank has asked for arrive, in bytes a millisecond.
type deliveryRate struct {
	current int // over the last interval
	peak    int // of the last few dozen intervals

	bytes int // that have arrived since start
	start proto.Time
}

// measure ends the interval if it has lasted a round trip: a shorter one would time a burst. It also does
// so if too little is outstanding to keep up the rate, as after a pause.
func (r *deliveryRate) measure(now proto.Time, roundTrip time.Duration, outstanding int) {
	if elapsed := now.Sub(r.start); elapsed >= max(roundTrip, minInterval) {
		r.current = perMillisecond(r.bytes, elapsed)
		r.peak = max(r.current, r.peak-r.peak/32)
		r.bytes, r.start = 0, now
	}
	if bytesIn(roundTrip, r.current) > outstanding {
		r.current = perMillisecond(outstanding, roundTrip)
		r.bytes, r.start = 0, now
	}
}

func perMillisecond(bytes int, d time.Duration) int { return bytes * int(time.Millisecond) / int(d) }

func bytesIn(d time.Duration, rate int) int { return rate * int(d) / int(time.Millisecond) }
