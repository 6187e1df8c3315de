package xmpi

import (
	"unsafe"

	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
)

// Memory returns the buffer of count elements of a type at an address, for memory that Go does not
// manage. Nothing checks that the memory is there. base is nil if the type holds addresses.
func Memory(base unsafe.Pointer, count int, typ *Type) Buffer {
	if typ == nil {
		return Buffer{err: errNilType}
	}
	if !typ.Modest(count) {
		if _, _, err := typ.Span(count); err != nil {
			return Buffer{err: err}
		}
	}
	return Buffer{memory: typ.Buffer(base, count), typ: typ, count: count}
}

// Alloc returns n zeroed elements, which must not be used after Release or Finalize. They are
// ordinary memory, and make would serve as well.
func Alloc[T any](_ *Comm, n int) ([]T, error) {
	typ, err := datatype.For[T]()
	if err != nil {
		return nil, err
	}
	if _, _, err := typ.Span(n); err != nil {
		return nil, err
	}
	return make([]T, n), nil
}

// Release gives back what Alloc returned, which the garbage collector would do too.
func Release[T any](*Comm, []T) error { return nil }
