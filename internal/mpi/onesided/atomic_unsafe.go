package onesided

import (
	"sync/atomic"
	"unsafe"

	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/internal/mpi/reduce"
)

// atomically updates each element by the processor's atomics, and so atomically with respect to other
// processes and BPF programs. It does nothing and reports false unless they are aligned integers of 4
// or 8 bytes. data and result may be the same slice, and have any alignment.
func (op *Op) atomically(target, data, result []byte) bool {
	switch {
	case !op.onWords(target):
		return false
	case WordSize(op.Element) == 8:
		updateWords(op, words[uint64](target), words[uint64](data), words[uint64](result))
	default:
		updateWords(op, words[uint32](target), words[uint32](data), words[uint32](result))
	}
	return true
}

func (op *Op) onWords(target []byte) bool {
	size := WordSize(op.Element)
	return size > 0 && uintptr(unsafe.Pointer(unsafe.SliceData(target)))&uintptr(size-1) == 0
}

// FetchAdd is Execute for the commonest atomic, on one integer of 4 or 8 bytes, and small enough
// to be inlined. It reports false if target is nil or not aligned.
func FetchAdd(target, data, result []byte) bool {
	at := unsafe.Pointer(unsafe.SliceData(target))
	switch {
	case len(target) == 8 && uintptr(at)%8 == 0:
		n := le.Uint64(data)
		le.PutUint64(result, atomic.AddUint64((*uint64)(at), n)-n)
	case len(target) == 4 && uintptr(at)%4 == 0:
		n := le.Uint32(data)
		le.PutUint32(result, atomic.AddUint32((*uint32)(at), n)-n)
	default:
		return false
	}
	return true
}

type word interface{ uint32 | uint64 }

func updateWords[T word](op *Op, target, data, result []T) {
	if op.Kind == Accumulate && op.Reduce == reduce.Sum { // the commonest long update
		for i := range target {
			add(&target[i], data[i])
		}
		return
	}
	for i := range target {
		former := updateWord(op, &target[i], data[min(i, len(data)):])
		if i < len(result) {
			result[i] = former
		}
	}
}

// updateWord takes its operand from the start of data, which is empty for NoOp.
func updateWord[T word](op *Op, at *T, data []T) (former T) {
	if op.Reduce == reduce.Sum && op.Kind != CompareAndSwap {
		return add(at, data[0])
	}
	for {
		former = load(at)
		next := former
		switch {
		case op.Kind != CompareAndSwap && op.Reduce != reduce.NoOp:
			next = combine(op, former, data[0])
		case op.Kind == CompareAndSwap && former == T(op.Compare):
			next = data[0]
		}
		if next == former || compareAndSwap(at, former, next) {
			return former
		}
	}
}

// combine is the operation's kernel for two integers. The kernel itself takes slices, for which they
// would have to be on the heap.
func combine[T word](op *Op, a, b T) T {
	switch op.Reduce {
	case reduce.Prod:
		return a * b
	case reduce.BitAnd:
		return a & b
	case reduce.BitOr:
		return a | b
	case reduce.BitXor:
		return a ^ b
	case reduce.LogicalAnd:
		return min(a, b, 1)
	case reduce.LogicalOr:
		return min(a|b, 1)
	case reduce.LogicalXor:
		return min(a, 1) ^ min(b, 1)
	case reduce.Replace:
		return b
	}
	var sign T // flipping it puts signed numbers in the order of unsigned ones
	if op.Element == datatype.Int32 || op.Element == datatype.Int64 {
		sign = ^(^T(0) >> 1)
	}
	if op.Reduce == reduce.Min {
		return min(a^sign, b^sign) ^ sign
	}
	return max(a^sign, b^sign) ^ sign
}

func words[T word](b []byte) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/int(unsafe.Sizeof(T(0))))
}

func load[T word](at *T) T {
	if unsafe.Sizeof(*at) == 8 {
		return T(atomic.LoadUint64((*uint64)(unsafe.Pointer(at))))
	}
	return T(atomic.LoadUint32((*uint32)(unsafe.Pointer(at))))
}

func add[T word](at *T, n T) (former T) {
	if unsafe.Sizeof(n) == 8 {
		return T(atomic.AddUint64((*uint64)(unsafe.Pointer(at)), uint64(n))) - n
	}
	return T(atomic.AddUint32((*uint32)(unsafe.Pointer(at)), uint32(n))) - n
}

func compareAndSwap[T word](at *T, former, next T) bool {
	if unsafe.Sizeof(next) == 8 {
		return atomic.CompareAndSwapUint64((*uint64)(unsafe.Pointer(at)), uint64(former), uint64(next))
	}
	return atomic.CompareAndSwapUint32((*uint32)(unsafe.Pointer(at)), uint32(former), uint32(next))
}
