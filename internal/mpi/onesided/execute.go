package onesided

import (
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/internal/mpi/reduce"
)

// Execute does a valid operation on contiguous memory, with the origin's data, and stores what it
// fetches in result. Atomics are the processor's own, so their elements must be aligned integers of 4 or
// 8 bytes.
func (op *Op) Execute(target, data, result []byte) Refusal {
	switch {
	case op.Kind == Put:
		copy(target, data)
	case op.Kind == Get:
		copy(result, target)
	case !op.atomically(target, data, result):
		return Misaligned
	}
	return 0
}

// Update does a valid atomic on elements of any kind, alignment and layout. It stores the former ones
// in result, unless that is nil.
//
// shared is nil unless others update the memory too.
func (op *Op) Update(target datatype.Buffer, data, result []byte, shared *Shared) {
	switch {
	case target.Layout == nil:
		v := visit{Shared: shared}
		op.updateRun(target.Bytes(), data, result, &v)
		v.leave()
	case WordSize(op.Element) > 0:
		op, at, v := *op, 0, visit{Shared: shared} // the copy is for the closure, which escapes
		target.Runs(0, target.Size, func(run []byte) {
			op.updateRun(run, piece(data, at, len(run)), piece(result, at, len(run)), &v)
			at += len(run)
		})
		v.leave()
	default:
		op.updatePacked(target, data, result, shared)
	}
}

func (op *Op) updateRun(target, data, result []byte, v *visit) {
	switch {
	case v.Shared == nil:
		op.updatePlainly(target, data, result)
	case op.onWords(target):
		v.update(op, target, data, result)
	default:
		v.leave()
		v.Lock.Lock()
		op.updatePlainly(target, data, result)
		v.Lock.Unlock()
	}
}

// updatePacked packs the elements first, since a layout's runs may split a pair.
func (op *Op) updatePacked(target datatype.Buffer, data, result []byte, shared *Shared) {
	stage := make([]byte, min(target.Size, 256*op.Element.Size()))
	if shared != nil {
		shared.Lock.Lock()
		defer shared.Lock.Unlock()
	}
	for at := 0; at < target.Size; at += len(stage) {
		run := stage[:min(len(stage), target.Size-at)]
		_ = target.Pack(at, run) // only users' layouts fail
		if op.updatePlainly(run, piece(data, at, len(run)), piece(result, at, len(run))) {
			_ = target.Unpack(at, run)
		}
	}
}

// updatePlainly reports whether it has written to target.
func (op *Op) updatePlainly(target, data, result []byte) bool {
	copy(result, target)
	switch {
	case op.Kind == CompareAndSwap:
		return Word(target) == op.Compare && copy(target, data) > 0
	case op.Reduce == reduce.NoOp:
		return false
	}
	op.kernel().Apply(target, target, data)
	return true
}

func (op *Op) kernel() *reduce.Kernel {
	kernel, _ := op.Reduce.For(op.Element.Type()) // the operation is valid
	return kernel
}

func piece(all []byte, at, n int) []byte {
	if len(all) == 0 {
		return nil
	}
	return all[at : at+n]
}
