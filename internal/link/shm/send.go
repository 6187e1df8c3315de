package shm

import (
	"encoding/binary"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/link/cacheline"
	"github.com/xmpi-go/xmpi/proto"
)

// claimAhead is how many slots ahead a burst fetches, so that no Send waits for its own.
const claimAhead = 6

// route is the sending end of a channel.
type route struct {
	channel
	link      *Link
	header    *header
	written   position
	knownFree position // freed as last read; that cache line is fetched only when room runs out
	refusedAt position // freed when a Send last found no room
	answered  position // written when the peer was last heard from
	copier    copier
	to        int
	blocked   bool // listed in link.starving
}

// Limits implements link.Route.
func (r *route) Limits() link.Limits {
	frame := r.link.layout.frame()
	return link.Limits{Frame: frame, BatchFrames: 1, BatchBytes: frame, Window: len(r.ring)}
}

// Send implements link.Route.
func (r *route) Send(batch *proto.Batch) bool {
	var staged inline
	line := &staged
	head, body := batch.Heads, batch.Body
	size, next := len(head)+len(body), position{r.written.frames + 1, r.written.bytes}
	if size <= len(line) {
		if !r.fits(next) && !r.refresh(next) {
			return false
		}
		if len(body) == 0 && cap(head) >= len(line) { // what lies past the frame does no harm
			line = (*inline)(head[:len(line)])
		} else {
			copy(line[copy(line[:], head):], body)
		}
	} else {
		if len(body) == 0 {
			head, body = nil, head
		}
		at := r.place(len(head), size)
		next.bytes = at + uint32(size)
		if !r.fits(next) && !r.refresh(next) {
			return false
		}
		frame := r.span(at, size)
		r.copier.copy(frame[copy(frame, head):], body, at, int(at)&(len(r.ring)-1) < streamFrom)
		binary.NativeEndian.PutUint32(line[:], at)
	}
	publish(r.slotAfter(r.written.frames), line, stampOf(next.frames, size))
	// Outside a burst this would only make the receiver miss when it next looks for a frame.
	if r.link.bursting {
		r.slotAfter(next.frames + claimAhead).claim()
	}
	r.link.bursting = true
	r.written = next
	r.link.stats.FramesSent++
	r.link.stats.BytesSent += uint64(size)

	// The receiver changes these flags and then looks at the slot, so one of us sees the other.
	if !r.watched.Load() {
		r.header.markReady(r.link.self)
	}
	if r.header.sleeping.Load() != 0 {
		r.link.wake(r.to)
	}
	return true
}

// claimForReply is for when the peer is heard from, which is often soon followed by sends like the last ones.
// The receiver has copies of the lines that those will write, and taking them away costs as much as a frame's
// whole way. Started now, that passes while this rank handles what has come.
func (r *route) claimForReply() {
	frames, bytes := r.written.frames-r.answered.frames, r.written.bytes-r.answered.bytes
	r.answered = r.written
	if bytes > 0 {
		room := r.ring[int(roundUp(r.written.bytes, cacheLine))&(len(r.ring)-1):]
		cacheline.Claim(room[:min(int(bytes), prefetchBytes, len(room))])
	}
	for i := range min(frames, claimAhead) {
		r.slotAfter(r.written.frames + i).claim()
	}
}

func (s *slot) claim() { cacheline.Claim(s.inline[:]) }

// place returns where in the data ring the next frame goes: on cache lines of its own, with its
// body at the start of one, and not across the ring's end.
func (r *route) place(head, size int) uint32 {
	var padding uint32
	if head < size {
		padding = uint32(-head) % cacheLine
	}
	at, ring := roundUp(r.written.bytes, cacheLine), uint32(len(r.ring))
	if at&(ring-1)+padding+uint32(size) > ring {
		at = roundUp(at, ring)
	}
	return at + padding
}

func roundUp(n, powerOfTwo uint32) uint32 { return (n + powerOfTwo - 1) &^ (powerOfTwo - 1) }

func (r *route) fits(next position) bool {
	return next.frames-r.knownFree.frames <= uint32(len(r.slots)) && next.bytes-r.knownFree.bytes <= uint32(len(r.ring))
}

// refresh reports whether the receiver has made room up to next. If not, Arm will ask for it.
func (r *route) refresh(next position) bool {
	r.knownFree = unpack(r.freed.Load())
	if r.fits(next) {
		return true
	}
	r.refusedAt = r.knownFree
	if !r.blocked {
		r.blocked = true
		r.link.blocked = append(r.link.blocked, r)
	}
	return false
}
