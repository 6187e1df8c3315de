// Package onesided is put, get and atomics, for both the device and windows: what an operation is,
// how it travels, why a target refuses one, and how it is executed on memory. It does
// no I/O. Which memory an operation names, and when it may run, is for the layers above.
package onesided

import (
	"encoding/binary"
	"fmt"

	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/internal/mpi/reduce"
)

// Kind says what an operation or another message is. The values travel on the wire.
type Kind uint8

// The kinds.
const (
	Put Kind = iota + 1
	Accumulate
	Get
	GetAccumulate
	CompareAndSwap
	// Reply answers an operation, with the data that it fetches or with a Refusal.
	Reply
	// FirstControl and above are for the control messages that a layer sends in the same stream.
	FirstControl
)

// Accesses reports whether the kind is an operation on memory.
func (k Kind) Accesses() bool { return k >= Put && k <= CompareAndSwap }

// Fetches reports whether the operation returns what the memory held.
func (k Kind) Fetches() bool { return k >= Get && k <= CompareAndSwap }

// Op is an operation on Size bytes at an Offset in the target's memory.
type Op struct {
	Kind    Kind
	Element datatype.Kind // of an atomic
	// Notify has the target add an event with Value to its Queue, once the operation has taken effect.
	Notify       bool
	Offset, Size int
	Reduce       *reduce.Op // of an Accumulate or a GetAccumulate
	Compare      uint64     // the element that a CompareAndSwap expects; see Word
	Queue, Value uint64
}

// DataSize returns how many bytes travel with an operation or a Reply.
func (op *Op) DataSize() int {
	if op.Kind >= FirstControl || op.Kind == Get || op.Kind == GetAccumulate && op.Reduce == reduce.NoOp {
		return 0
	}
	return op.Size
}

// CheckAtomic refuses an atomic that MPI does not define for a type, which is made of its Element.
// The origin passes the type that it was given, and the target that of the Element alone.
func (op *Op) CheckAtomic(typ *datatype.Type) error {
	if op.Kind == CompareAndSwap {
		if typ == nil || op.Size != typ.Size() {
			return fmt.Errorf("%w: a compare-and-swap takes one element", datatype.ErrCount)
		}
		if k := op.Element; typ.Size() != k.Size() || k < datatype.Byte || k > datatype.Uint64 { // bytes, bools and integers
			return fmt.Errorf("%w: compare-and-swap is not defined for %v", reduce.ErrOp, typ)
		}
		return nil
	}
	if op.Reduce == nil || op.Reduce.Code() == 0 {
		return fmt.Errorf("%w: an accumulate takes only predefined operations", reduce.ErrOp)
	}
	kernel, err := op.Reduce.For(typ)
	if err == nil && op.Size%kernel.ElementSize() != 0 {
		return fmt.Errorf("%w: %d bytes are no whole number of %v", datatype.ErrType, op.Size, op.Element)
	}
	return err
}

// Valid reports whether an operation that came from another rank can be executed.
func (op *Op) Valid() bool {
	return op.Kind == Put || op.Kind == Get || op.Kind.Accesses() && op.CheckAtomic(op.Element.Type()) == nil
}

// Locate returns size bytes at an offset in memory, and reports whether they all lie in it.
func Locate(memory []byte, offset, size int) ([]byte, bool) {
	if uint(offset) > uint(len(memory)) || uint(size) > uint(len(memory)-offset) {
		return nil, false
	}
	return memory[offset:][:size], true
}

// WordSize returns the size of an element that the processor's atomics update, and -1 for any other.
func WordSize(kind datatype.Kind) int {
	switch kind {
	case datatype.Int64, datatype.Uint64:
		return 8
	case datatype.Int32, datatype.Uint32:
		return 4
	}
	return -1
}

// WordKind returns the unsigned integer of 4 or 8 bytes.
func WordKind(size int) datatype.Kind {
	if size == 4 {
		return datatype.Uint32
	}
	return datatype.Uint64
}

var le = binary.LittleEndian

// Word returns an element of at most 8 bytes as a number.
func Word(element []byte) uint64 {
	var word [8]byte
	copy(word[:], element)
	return le.Uint64(word[:])
}
