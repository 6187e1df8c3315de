package proto

import "math/bits"

// Burst is a train that a Stream keeps until every frame of it is acknowledged. Tracking trains
// rather than frames makes the common case, no loss, cost the same for 1 frame and for 64.
type Burst struct {
	Train
	// Owner is for the caller. It usually names whoever waits to get Body back.
	Owner any

	next   *Burst
	first  Seq
	frames int
	sentAt Time // of the last transmission of any frame

	// One bit a frame. lost and resent are subsets of unacked.
	unacked, lost, resent uint64
	// resentBefore is the first frame that left after the last retransmission. Its arrival
	// proves that retransmission lost.
	resentBefore Seq
}

// before returns the bits of the frames that precede seq.
func (b *Burst) before(seq Seq) uint64 { return lowBits(seq.Since(b.first)) }

func lowBits(n int) uint64 { return 1<<uint(max(n, 0)) - 1 }

// firstRun returns the first run of set bits, cut to limit.
func firstRun(set uint64, limit int) (from, to int) {
	from = bits.TrailingZeros64(set)
	return from, from + min(bits.TrailingZeros64(^(set>>from)), limit)
}

// Bursts is a first-in first-out queue. A burst is in at most one.
type Bursts struct{ head, tail *Burst }

// Front returns the oldest burst, or nil.
func (q *Bursts) Front() *Burst { return q.head }

// Push appends b.
func (q *Bursts) Push(b *Burst) {
	if q.head == nil {
		q.head = b
	} else {
		q.tail.next = b
	}
	q.tail = b
}

// Pop removes and returns the oldest burst. There must be one.
func (q *Bursts) Pop() *Burst {
	b := q.head
	q.head, b.next = b.next, nil
	return b
}
