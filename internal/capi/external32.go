package capi

import (
	"iter"
	"slices"

	"github.com/xmpi-go/xmpi"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/internal/mpi/external32"
)

// portableFormat returns that of a type that was made from no other. Some of C's are shorter in external32.
func (t *dtype) portableFormat() *external32.Format {
	long := external32.Scalar{Native: 8, Stored: 4, Signed: t.handle != mpi.UNSIGNED_LONG}
	switch t.handle {
	case mpi.LONG, mpi.UNSIGNED_LONG:
		return long.Format()
	case mpi.LONG_INT:
		index := external32.Of(datatype.Int32.Type())
		return external32.Sequence(external32.Part{Format: long.Format(), Count: 1}, external32.Part{Format: index, Count: 1})
	case mpi.WCHAR:
		return external32.Scalar{Native: 4, Stored: 2}.Format()
	default:
		return external32.Of(t.Type)
	}
}

// parts yields the types that one element is made of, in order, with how many there are of each.
func (t *dtype) parts() iter.Seq2[*dtype, int] {
	return func(yield func(*dtype, int) bool) {
		for i, part := range t.types {
			if part.Size() == 0 {
				continue
			}
			n := t.Size() / part.Size()
			if t.combiner == mpi.COMBINER_STRUCT && t.large {
				n = t.counts[1+i]
			} else if t.combiner == mpi.COMBINER_STRUCT {
				n = t.integers[1+i]
			}
			if !yield(part, n) {
				return
			}
		}
	}
}

// fold makes something of a type from what it has made of the types that it consists of, each only once.
func fold[T any](t *dtype, from func(t *dtype, of func(part *dtype) T) T) T {
	known := map[*dtype]T{}
	var of func(*dtype) T
	of = func(t *dtype) T {
		if _, ok := known[t]; !ok {
			known[t] = from(t, of)
		}
		return known[t]
	}
	return of(t)
}

// format returns what a type's elements consist of in a representation other than the native one.
func (c *call) format(r *datarep, t *dtype) *external32.Format {
	return fold(t, func(t *dtype, of func(*dtype) *external32.Format) *external32.Format {
		if len(t.types) == 0 && t.Size() > 0 {
			return c.basicFormat(r, t)
		}
		var parts []external32.Part
		for part, n := range t.parts() {
			parts = append(parts, external32.Part{Format: of(part), Count: n})
		}
		return external32.Sequence(parts...)
	})
}

// stored returns a type as it lies in a file: as if the calls that made it had been given basic
// types of the representation's sizes, with no alignment. It is nil after an error.
func (c *call) stored(r *datarep, t *dtype) *xmpi.Type {
	if r.native {
		return t.Type
	}
	return fold(t, func(t *dtype, of func(*dtype) *dtype) *dtype {
		stored := &dtype{Type: t.Type}
		stored.handle = t.handle // a struct looks for MPI_LB and MPI_UB
		parts := make([]*dtype, len(t.types))
		for i, part := range t.types {
			parts[i] = of(part)
		}
		switch {
		case c.err != nil:
			stored.Type = nil
		case len(parts) > 0:
			stored.Type, _ = c.made(c.remake(&t.envelope, parts))
		case t.Size() > 0:
			stored.Type, _ = c.made(datatype.Contiguous(c.basicFormat(r, t).Stored(t.Size()), datatype.Byte.Type()))
		}
		return stored
	}).Type
}

// arguments returns the numbers that a constructor was given, in their order.
func (e *envelope) arguments() []int {
	before := len(e.integers) // of the large counts
	switch e.combiner {
	case mpi.COMBINER_SUBARRAY:
		before = 1
	case mpi.COMBINER_DARRAY:
		before = 3
	}
	return slices.Concat(e.integers[:before], e.counts, e.integers[before:], e.addresses)
}

// remake calls a constructor again, on other types.
func (c *call) remake(e *envelope, parts []*dtype) (*xmpi.Type, error) {
	a, old := e.arguments(), parts[0].Type
	switch e.combiner {
	case mpi.COMBINER_CONTIGUOUS:
		return unpadded(datatype.Contiguous(a[0], old))
	case mpi.COMBINER_VECTOR:
		return unpadded(datatype.Vector(a[0], a[1], a[2], old))
	case mpi.COMBINER_HVECTOR:
		return unpadded(datatype.Hvector(a[0], a[1], a[2], old))
	case mpi.COMBINER_INDEXED:
		return unpadded(datatype.Indexed(a[1:1+a[0]], a[1+a[0]:], old))
	case mpi.COMBINER_HINDEXED:
		return unpadded(datatype.Hindexed(a[1:1+a[0]], a[1+a[0]:], old))
	case mpi.COMBINER_INDEXED_BLOCK:
		return unpadded(datatype.IndexedBlock(a[1], a[2:], old))
	case mpi.COMBINER_HINDEXED_BLOCK:
		return unpadded(datatype.HindexedBlock(a[1], a[2:], old))
	case mpi.COMBINER_STRUCT:
		return structOf(a[1:1+a[0]], a[1+a[0]:], parts)
	case mpi.COMBINER_RESIZED:
		return datatype.Resized(old, a[0], a[1])
	case mpi.COMBINER_SUBARRAY:
		lists := slices.Collect(slices.Chunk(a[1:], a[0]))
		return datatype.Subarray(lists[0], lists[1], lists[2], c.order(lists[3][0]), old)
	case mpi.COMBINER_DARRAY:
		lists := slices.Collect(slices.Chunk(a[3:], a[2]))
		return c.darray(a[0], a[1], lists[0], lists[1], lists[2], lists[3], lists[4][0], old)
	default: // a duplicate
		return old, nil
	}
}
