package shm

import (
	"encoding/binary"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/link/cacheline"
	"github.com/xmpi-go/xmpi/proto"
)

const (
	// pollBatch bounds the frames that one Poll takes from one channel.
	pollBatch = 32
	// maxSingles is for a rank that sends between all its polls, and might fall behind by taking one frame in each.
	maxSingles = 8
	// prefetchBytes is how much of a frame to fetch at once. The CPU finds the rest by itself.
	prefetchBytes = 2 << 10
)

// inbound is the receiving end of a channel.
type inbound struct {
	channel
	read     position
	released position // freed as last written
	from     int
	singles  int    // batches of one frame since the channel was last seen empty
	back     *route // to the sender, once connected
}

// next returns the slot of the next frame and its stamp, and whether that frame has arrived.
func (in *inbound) next() (*slot, uint32, bool) {
	slot := in.slotAfter(in.read.frames)
	stamp := slot.stamp.Load()
	return slot, stamp, (stamp-in.read.frames)&numberMask == 1
}

func (in *inbound) pending() bool {
	_, _, arrived := in.next()
	return arrived
}

// Poll implements link.Link.
func (l *Link) Poll(_ proto.Time, to link.Receiver) bool {
	l.bursting = false
	if l.armed {
		l.disarm()
	}
	found := l.anyReady() && l.deliverReady(to)
	for _, in := range l.watched {
		if in.pending() {
			found = l.deliver(in, to)
		} else {
			in.singles = 0
		}
	}
	return found
}

// deliver hands over a batch of a channel's frames, and reports whether there was any. A reply is a batch by
// itself, unless frames are piling up: its sender has claimed the next slot, and a look at that would wait.
func (l *Link) deliver(in *inbound, to link.Receiver) bool {
	batch := pollBatch
	if r := in.back; r != nil && r.written != r.answered {
		r.claimForReply()
		if in.singles < maxSingles {
			batch, in.singles = 1, in.singles+1
		}
	}
	for n := range batch {
		slot, stamp, arrived := in.next()
		if !arrived {
			in.singles = 0
			return n > 0
		}
		var frame []byte
		if size := int(stamp >> numberBits); size <= len(slot.inline) {
			frame = slot.inline[:size]
		} else {
			at := binary.NativeEndian.Uint32(slot.inline[:])
			frame, in.read.bytes = in.span(at, size), at+uint32(size)
			// Else the record's head and its payload would be two misses, one after the other.
			cacheline.Prefetch(frame[:min(size, prefetchBytes)])
		}
		in.read.frames++
		l.stats.FramesReceived++
		l.stats.BytesReceived += uint64(len(frame))
		to.Records(l.local[in.from], frame)
		// Room goes back a quarter at a time, which spares most frames a second cache line.
		if in.read.frames-in.released.frames >= uint32(len(in.slots)/4) || in.read.bytes-in.released.bytes >= uint32(len(in.ring)/4) {
			l.release(in)
		}
	}
	return true
}

// release lets the sender overwrite all that was read.
func (l *Link) release(in *inbound) {
	in.released = in.read
	in.freed.Store(in.read.pack())
	if in.wantsRoom.Load() && in.wantsRoom.Swap(false) {
		l.wake(in.from)
	}
}
