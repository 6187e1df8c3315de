package shm

import (
	"math/bits"
	"sync/atomic"

	"github.com/xmpi-go/xmpi/internal/link"
)

// MaxRanks bounds the ranks of one segment.
const MaxRanks = 1024

const (
	cacheLine = 64
	// linePair keeps apart what different ranks write, since CPUs fetch lines in pairs.
	linePair = 2 * cacheLine

	// inboundBytes is what one rank's data rings come to, once every peer has filled its own. So a segment
	// grows with the ranks, and a ring's size follows, between the two bounds. A ring that outgrows the
	// receiver's own cache is faster, since the sender then need not take its lines from there.
	inboundBytes = 2 << 20
	minRingBytes = 4 << 10
	maxRingBytes = 1 << 20

	// ringBytesPerSlot sets the number of slots that go with a data ring, up to maxSlots.
	ringBytesPerSlot = 512
	maxSlots         = 512
	// maxBody is the payload of a frame that best balances the cost of a frame against the time
	// until the receiver can start to copy.
	maxBody = 32 << 10
	// maxHead leaves a frame room for a record's head beside a round payload.
	maxHead = 16
	// minBody holds the longest header of an active message.
	minBody = 1280
)

// A segment is shared memory and a header for each rank, then a channel for each ordered pair of ranks.
// All zeros is its initial state, and the kernel supplies a page only when it is first touched.
//
//	segment: | shared 0 | shared 1 | ... | header 0 | header 1 | ... | channel 0 to 0 | channel 1 to 0 | ... | channel 0 to 1 | ...
//	channel: | control | slot 0 | slot 1 | ... | data ring |
type layout struct {
	ranks, slots, ringBytes int
}

func layoutOf(ranks int) layout {
	share := inboundBytes >> bits.Len(uint(ranks-1))
	ringBytes := min(max(share, minRingBytes), maxRingBytes)
	return layout{ranks: ranks, slots: min(ringBytes/ringBytesPerSlot, maxSlots), ringBytes: ringBytes}
}

func (l layout) channelBytes() int { return controlBytes + l.slots*cacheLine + l.ringBytes }

func (l layout) channelAt(from, to int) int {
	return l.ranks*(link.SharedBytes+headerBytes) + (to*l.ranks+from)*l.channelBytes()
}

func (l layout) bytes() int { return l.channelAt(0, l.ranks) }

// frame returns the longest frame. With its padding and the gap before a wrap it takes less than
// three quarters of the ring, so the receiver may keep back a quarter without stalling the sender.
func (l layout) frame() int { return maxHead + min(maxBody, max(minBody, l.ringBytes/4)) }

// header is how senders get a rank's attention.
type header struct {
	// sleeping is zero while the rank is awake, and a new number each time it prepares to sleep.
	sleeping atomic.Uint32
	_        [4]byte
	process  process
	_        [linePair - 48]byte
	// ready has a bit for each sender that wrote to a channel that the rank does not watch.
	ready [MaxRanks / 64]atomic.Uint64
}

// control is what the receiver of a channel tells its sender.
type control struct {
	// watched is set while each Poll looks at the channel, so that the sender need not set its ready bit.
	watched atomic.Bool
	_       [linePair - 4]byte
	// freed is the position up to which the sender may overwrite.
	freed atomic.Uint64
	// wantsRoom is set by a sender that sleeps until freed moves.
	wantsRoom atomic.Bool
	_         [linePair - 12]byte
}

// slot announces a frame, and holds it too if it is short: then one cache line is all that passes
// between the two cores. A longer frame lies in the data ring, and inline has its position.
type slot struct {
	// stamp is written last, so a frame whose sender died while writing it is never seen.
	stamp  atomic.Uint32
	inline inline
}

type inline [cacheLine - 4]byte

// A stamp is a frame's length above the low bits of its number. Frames count from one, and a slot
// holds a stamp of this lap or the last, so these bits tell a new frame from an old one.
const (
	numberBits = 12
	numberMask = 1<<numberBits - 1
)

func stampOf(number uint32, size int) uint32 { return uint32(size)<<numberBits | number&numberMask }

// position counts the frames and the data ring's bytes that a channel has carried. Both wrap.
type position struct{ frames, bytes uint32 }

func (p position) pack() uint64 { return uint64(p.frames)<<32 | uint64(p.bytes) }

func unpack(word uint64) position { return position{uint32(word >> 32), uint32(word)} }

// channel is a queue with one sender and one receiver, as mapped by either.
type channel struct {
	*control
	slots []slot
	ring  []byte
}

// slotAfter returns the slot of the frame that follows so many others.
func (c *channel) slotAfter(frames uint32) *slot { return &c.slots[int(frames)&(len(c.slots)-1)] }

// span returns size bytes of the data ring. No frame straddles the ring's end.
func (c *channel) span(at uint32, size int) []byte {
	from := int(at) & (len(c.ring) - 1)
	return c.ring[from : from+size : from+size]
}
