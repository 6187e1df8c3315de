package rma

import (
	"sync/atomic"
	"unsafe"

	"github.com/xmpi-go/xmpi/internal/mpi/onesided"
	"github.com/xmpi-go/xmpi/proto"
)

// part is one rank's share of a window, as this process sees it.
type part struct {
	rank     int
	memory   []byte
	unit     int
	control  *control
	shared   *onesided.Shared // nil unless others than this engine work on it
	receipts []receipt        // only of this rank's own part, and only if it takes request frames
}

// control describes a part to the BPF program, and holds what its users synchronise on. A segment
// begins with one for each of its parts. It is struct control in bpf/window.h.
type control struct {
	job           proto.JobKey
	key           atomic.Uint64 // zero while the part takes no requests
	rank          uint32        // in the job
	origins       uint32
	data, size    uint64 // the part's place in the segment
	receipts      uint64 // and that of its receipts
	receiptCount  uint32
	_             [12]byte
	fences        atomic.Uint32 // that the owner has finished
	_             [60]byte
	entered, left atomic.Uint64 // the lock; see lock.go
	global        atomic.Uint64 // a lockWord
	busy          atomic.Uint32 // see busy.go
	_             [36]byte
	stripes       onesided.Stripes
}

const (
	controlSize = int(unsafe.Sizeof(control{}))
	receiptSize = int(unsafe.Sizeof(receipt{}))
)

func controlAt(segment []byte, place int) *control {
	return (*control)(unsafe.Pointer(&segment[place*controlSize:][:controlSize][0]))
}

func receiptsAt(segment []byte, offset, count int) []receipt {
	return unsafe.Slice((*receipt)(unsafe.Pointer(&segment[offset:][:count*receiptSize][0])), count)
}

// Address returns the displacement by which a dynamic window names memory.
func Address(memory []byte) int { return int(uintptr(unsafe.Pointer(unsafe.SliceData(memory)))) }

// extend returns size bytes from the start of memory, which the caller knows to be there.
func extend(memory []byte, size int) []byte { return unsafe.Slice(&memory[0], size) }
