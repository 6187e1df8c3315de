package rndv

import (
	"slices"
	"time"

	"github.com/xmpi-go/xmpi/proto"
)

// A direct way, which is a stream or within a host a single copy, copies a byte once, with a cost for each
// page. Frames copy it more often, but on two CPUs at once. Which is the faster for a long message depends
// on the caches, the NIC and the program, by a third either way. So a receiver times both on the program's own messages.

const (
	// TrialFrom is the size below which a stream's calls cost more than the copies that they spare.
	TrialFrom = 64 << 10
	// A stream's round trip still counts below shortBelow, so those messages have a trial of their own.
	shortBelow = 256 << 10
	// Where ranks share cores, a transfer's time is mostly others' work, and the fewest copies win with no trial.
	sharedCoresFrom = 128 << 10
	// A trial compares the medians of so many transfers, since a rank may be held up during any one.
	trialLength = 5
	// Each trial that changes nothing doubles the transfers until the next, up to maxRun. It comes at once
	// if the winner turns much slower than the loser was, and soon if it turns much faster than it was itself: the
	// program is then doing something else. Even the first waits for minRun: a new stream is slow for some
	// messages, which a program with few would never make up for.
	minRun, maxRun = 4 * trialLength, 1000
)

// trial chooses between frames and the direct way for one peer's long messages.
type trial struct {
	direct  bool
	testing bool // direct is on trial
	run     int  // transfers between trials
	count   int  // those timed since direct or testing changed
	// Both are times for a mebibyte.
	recent  [trialLength]time.Duration
	other   time.Duration // of the way that is not in use, when it last was
	won     time.Duration // of the way that is, at the last trial
	lastEnd proto.Time
}

func (t *transfer) trial() *trial {
	if t.size < shortBelow && t.address == 0 {
		return &t.peer.shortTrial
	}
	return &t.peer.trial
}

// add takes a transfer that has just ended. One that was queued behind another is timed from that one's end.
func (c *trial) add(direct bool, size int, start, now proto.Time) {
	start, c.lastEnd = max(start, c.lastEnd), now
	if direct != c.direct {
		return
	}
	c.recent[c.count%trialLength] = now.Sub(start) * (1 << 10) / time.Duration(size>>10)
	c.count++
	if c.count < trialLength {
		return
	}
	switch own := c.median(); {
	case c.testing && own < c.other:
		c.testing, c.count, c.run, c.won = false, 0, minRun, own
	case c.testing:
		c.testing, c.run, c.won = false, min(2*max(c.run, minRun), maxRun), c.other
		c.change(own)
	case c.count >= max(c.run, minRun) || c.other > 0 && own > c.other+c.other/4 || c.count >= minRun && own < c.won-c.won/4:
		c.testing = true
		c.change(own)
	}
}

func (c *trial) change(own time.Duration) { c.direct, c.other, c.count = !c.direct, own, 0 }

func (c *trial) median() time.Duration {
	sorted := c.recent
	slices.Sort(sorted[:])
	return sorted[trialLength/2]
}

// Within a host, much of a transfer's cost falls outside it: on the sender, who may have to fetch its buffer's lines
// back from the reader's cache. So there a trial is fed the pace of the whole program, and the direct way must
// improve that by an eighth. A program that mostly computes thus stays with frames.

// sampleLength is a whole number of steps for a program with one, two or three transfers in each.
const sampleLength = 6

// paceSample is the transfers since a trial was last fed.
type paceSample struct{ transfers, direct, size int }

func (s *paceSample) add(to *trial, direct bool, size int, now proto.Time) {
	s.transfers++
	if direct {
		s.direct++
		size -= size / 8
	}
	s.size += size
	if s.transfers == sampleLength {
		to.add(s.direct > sampleLength/2, s.size, 0, now)
		*s = paceSample{}
	}
}
