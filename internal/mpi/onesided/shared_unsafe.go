package onesided

import (
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/mpi/reduce"
)

// Shared is one process's view of memory that other processes and a BPF program update too.
//
// Aligned integers of 4 and 8 bytes take no lock, since the program cannot wait for one and a stopped
// rank would keep it. A few are updated by the processor's atomics. Many are updated a block at a time,
// at vector speed, by way of the updater's shadow, as in a transaction with a redo log:
//
//  1. It prepares: it writes the results to its shadow. Any other update meanwhile makes it give up, and
//     use the atomics.
//  2. It commits. From then on the words are those in the shadow, and others update them there.
//  3. It copies the shadow to the block, again if others have come, and closes.
//
// Only gets and puts could see the block lag, and MPI lets none overlap an accumulate that is under way.
// bpf/shadow.h is the program's twin of visit.
type Shared struct {
	Segment []byte
	Stripes *Stripes
	Shadow  int // the offset of this process's, which its caller lets one update use at a time; 0 if none
	// Lock guards all other elements. MPI promises atomicity only between operations on the same type at
	// the same place, so the two ways never meet.
	Lock sync.Locker
	// Broken reports whether one of the processes has died.
	Broken func() bool

	pinned atomic.Uint32 // a bit for each stripe
}

// Stripes lie in the segment. Its blocks take turns among them, and each has these fields.
type Stripes [8]atomic.Uint64

const (
	oneVisitor = 1 << 0  // 16 bits count the updates by atomics that are under way
	onePin     = 1 << 16 // and 16 the processes that may make one at any moment
	preparing  = 1 << 32
	committed  = 1 << 33
	visited    = 1 << 34 // since the shadow's owner last looked
	overdue    = 1 << 35 // someone has waited for the stripe in vain, so nobody else need
	// The rest is the offset of the shadow, in cache lines.
	shadowShift = 36

	visitors = onePin - oneVisitor
	pins     = preparing - onePin
	shadowed = preparing | committed
)

const (
	cacheLine = 64
	// blockSize leaves room in the first-level cache for a shadow, its block and the operands.
	blockSize = 8 << 10
	// minShadowed is the size from which a shadow is quicker than the atomics.
	minShadowed = 128
)

// shadow begins a shadow. Its words follow, at the same place in their cache lines as in the block.
type shadow struct{ from, to int }

// ShadowSize returns the room that a shadow needs for updates of up to size bytes. It must begin at a
// cache line, and so ends at one.
func ShadowSize(size int) int {
	if size < minShadowed {
		return 0
	}
	return min(size, blockSize)&^(cacheLine-1) + 3*cacheLine
}

func (s *Shared) shadowAt(offset int) *shadow { return (*shadow)(unsafe.Pointer(&s.Segment[offset])) }

// inShadow returns the copy of size bytes at an offset, or nil if the shadow does not hold them.
func (s *Shared) inShadow(shadow, offset, size int) []byte {
	h := s.shadowAt(shadow)
	if offset < h.from || offset+size > h.to {
		return nil
	}
	return s.Segment[shadow+cacheLine+offset-h.from&^(cacheLine-1):][:size]
}

func (s *Shared) offsetOf(target []byte) int {
	return int(uintptr(unsafe.Pointer(unsafe.SliceData(target))) - uintptr(unsafe.Pointer(unsafe.SliceData(s.Segment))))
}

func stripeOf(offset int) uint { return uint(offset) / blockSize % uint(len(Stripes{})) }

const (
	// SpinsBeforeYield is about as long as another process needs for a short update.
	SpinsBeforeYield = 1000
	// patience is how often to look at a stripe before it is overdue.
	patience = SpinsBeforeYield + 200
)

// Pause lets the process run that a caller has been waiting for, if that has been long.
func Pause(spins int) {
	if spins >= SpinsBeforeYield {
		runtime.Gosched()
		_, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0) // it cannot fail
	}
}

// await returns a stripe's state once it has none of some bits, or is overdue.
func await(stripe *atomic.Uint64, bits uint64) uint64 {
	for spins := 0; ; spins++ {
		state := stripe.Load()
		if state&bits == 0 || state&overdue != 0 {
			return state
		}
		if spins >= patience {
			stripe.CompareAndSwap(state, state|overdue)
		}
		Pause(spins)
	}
}

// visit is an update's stay in a stripe, during which no shadow is committed or closed there.
type visit struct {
	*Shared
	stripe *atomic.Uint64 // nil between stays
	state  uint64         // on entering
}

// enter waits for a shadow to close, unless that is overdue: it could not while this process stopped here.
func (v *visit) enter(stripe *atomic.Uint64) {
	if stripe == v.stripe {
		return
	}
	v.leave()
	for v.stripe == nil {
		v.state = await(stripe, shadowed)
		next := v.state + oneVisitor
		if v.state&shadowed != 0 {
			next |= visited
		}
		if stripe.CompareAndSwap(v.state, next) {
			v.stripe = stripe
		}
	}
}

func (v *visit) leave() {
	if v.stripe != nil {
		v.stripe.Add(^uint64(oneVisitor - 1))
		v.stripe = nil
	}
}

// update does an atomic on aligned integers.
func (v *visit) update(op *Op, target, data, result []byte) {
	var kernel *reduce.Kernel
	if len(target) >= minShadowed && v.Shadow != 0 && op.Reduce != reduce.NoOp {
		kernel = op.kernel()
	}
	for at, offset := 0, v.offsetOf(target); at < len(target); {
		n, stripe := min(len(target)-at, blockSize-(offset+at)%blockSize), &v.Stripes[stripeOf(offset+at)]
		block, data, result := target[at:][:n], piece(data, at, n), piece(result, at, n)
		var copied []byte
		if kernel != nil && n >= minShadowed {
			v.leave()
			copied = v.commit(kernel, stripe, block, data, result)
		}
		if copied != nil {
			v.close(stripe, block, copied)
		} else {
			v.wordByWord(op, block, data, result)
		}
		at += n
	}
}

// wordByWord does an update within a block by the processor's atomics.
func (v *visit) wordByWord(op *Op, target, data, result []byte) {
	offset := v.offsetOf(target)
	if v.pinned.Load()>>stripeOf(offset)&1 != 0 {
		op.atomically(target, data, result)
		return
	}
	v.enter(&v.Stripes[stripeOf(offset)])
	if v.state&committed == 0 {
		op.atomically(target, data, result)
		return
	}
	for at, size := 0, WordSize(op.Element); at < len(target); at += size {
		word := v.inShadow(int(v.state>>shadowShift)*cacheLine, offset+at, size)
		if word == nil {
			word = target[at:][:size]
		}
		op.atomically(word, piece(data, at, size), piece(result, at, size))
	}
}

func (s *Shared) own() uint64 { return uint64(s.Shadow/cacheLine) << shadowShift }

// commit does an update within a block in the shadow, and returns the words there; nil if it had to give up.
func (s *Shared) commit(kernel *reduce.Kernel, stripe *atomic.Uint64, target, data, result []byte) []byte {
	for {
		if stripe.Load()&pins != 0 {
			return nil
		}
		state := await(stripe, shadowed|visitors)
		if state&^(visited|overdue) != 0 {
			return nil
		}
		if stripe.CompareAndSwap(state, s.own()|preparing) {
			break
		}
	}
	offset := s.offsetOf(target)
	*s.shadowAt(s.Shadow) = shadow{offset, offset + len(target)}
	copied := s.inShadow(s.Shadow, offset, len(target))
	copy(result, target)
	kernel.Apply(copied, target, data)
	if !stripe.CompareAndSwap(s.own()|preparing, s.own()|committed) {
		stripe.And(visitors)
		return nil
	}
	return copied
}

// close brings the block up to date with a committed shadow.
func (s *Shared) close(stripe *atomic.Uint64, target, copied []byte) {
	for {
		copyBack(target, copied)
		if stripe.CompareAndSwap(s.own()|committed, 0) {
			return
		}
		for spins := 0; ; spins++ {
			state := stripe.And(^uint64(overdue)) &^ overdue
			if state&visitors == 0 && stripe.CompareAndSwap(state, s.own()|committed) {
				break
			}
			if spins >= patience && s.Broken() {
				return
			}
			Pause(spins)
		}
	}
}

// Pin tries to keep shadows out of a word's stripe until Unpin, and reports whether it has. This process's
// atomics there then need no visit, which costs twice as much as they do. It takes no lock.
func (s *Shared) Pin(word []byte) bool {
	i := stripeOf(s.offsetOf(word))
	return s.pinned.Load()>>i&1 != 0 || s.pin(i)
}

func (s *Shared) pin(i uint) bool {
	state := s.Stripes[i].Load()
	if state&shadowed != 0 || !s.Stripes[i].CompareAndSwap(state, state+onePin) {
		return false
	}
	if s.pinned.Or(1<<i)>>i&1 != 0 { // by another goroutine
		s.Stripes[i].Add(^uint64(onePin - 1))
	}
	return true
}

// Unpin takes back all this process's pins.
func (s *Shared) Unpin() {
	if s.pinned.Load() == 0 {
		return
	}
	pinned := s.pinned.Swap(0)
	for i := range s.Stripes {
		if pinned>>i&1 != 0 {
			s.Stripes[i].Add(^uint64(onePin - 1))
		}
	}
}
