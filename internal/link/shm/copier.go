package shm

import (
	"sync/atomic"
	"time"
)

const (
	// streamFrom is the shortest body that can repay the fence after streaming stores.
	streamFrom = 4 << 10
	// trialEvery is the least number of bytes from one trial to the next.
	trialEvery = 512 << 10
	// maxLead bounds the trials that one method can be ahead, and so how long a change takes.
	maxLead = 3
)

// copier writes bodies into a data ring by the faster of two methods. Between cores that share a
// cache, ordinary stores are twice as fast as streaming ones, which go through memory. Between
// dies or sockets it is the other way round. Threads and virtual CPUs move, so it keeps trying both.
type copier struct {
	tried uint32 // the ring's position at the last trial
	fence atomic.Uint32
	lead  int32 // of streaming over ordinary stores
}

// copy fills to, which starts a cache line and belongs to the frame at the given position.
//
// Ordinary stores are slow wherever the last lap streamed. So that they get a fair trial, the
// first frame of a lap always starts with them, and only that frame is timed.
func (c *copier) copy(to, from []byte, at uint32, firstOfLap bool) {
	switch long := len(from) >= streamFrom; {
	case long && firstOfLap && at-c.tried >= trialEvery:
		c.tried = at
		c.trial(to, from)
	case long && !firstOfLap && c.lead > 0:
		stream(to, from)
	default:
		copy(to, from)
	}
}

// trial copies one half by each method.
func (c *copier) trial(to, from []byte) {
	half := len(from) / 2 &^ (cacheLine - 1)
	start := c.settledTime()
	copy(to, from[:half])
	middle := c.settledTime()
	stream(to[half:], from[half:])
	end := c.settledTime()
	// The receiver pays for streaming too, so it must win by a quarter.
	if end.Sub(middle) < middle.Sub(start)*3/4 {
		c.lead = min(c.lead+1, maxLead)
	} else {
		c.lead = max(c.lead-1, -maxLead)
	}
}

// settledTime reads the clock once all earlier stores have finished.
func (c *copier) settledTime() time.Time {
	c.fence.Add(1)
	return time.Now()
}

func stream(to, from []byte) {
	whole := len(from) &^ (cacheLine - 1)
	copy(to[whole:], from[whole:])
	streamLines(to[:whole], from[:whole])
}
