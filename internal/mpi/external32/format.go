// Package external32 converts data to and from MPI's portable representation: big-endian numbers of fixed
// sizes, with no padding.
package external32

import "github.com/xmpi-go/xmpi/internal/mpi/datatype"

// Format is what one element consists of: a scalar, or a sequence of other formats. It is immutable.
type Format struct {
	native, stored int // its bytes in a message, and in the representation
	scalars        int
	uniform        bool   // all its scalars are alike
	scalar         Scalar // if uniform
	parts          []Part // otherwise
}

// Part is so many elements of a format.
type Part struct {
	*Format
	Count int
}

// Format returns the format of one scalar.
func (s Scalar) Format() *Format {
	return &Format{native: s.Native, stored: s.Stored, scalars: 1, uniform: true, scalar: s}
}

// Sequence returns the format of parts one after another.
func Sequence(parts ...Part) *Format {
	f := &Format{uniform: true}
	for _, p := range parts {
		if p.Count == 0 || p.native == 0 {
			continue
		}
		if f.parts == nil {
			f.scalar = p.scalar
		}
		f.uniform = f.uniform && p.uniform && p.scalar == f.scalar
		f.native, f.stored, f.scalars = f.native+p.Count*p.native, f.stored+p.Count*p.stored, f.scalars+p.Count*p.scalars
		f.parts = append(f.parts, p)
	}
	return f
}

// Of returns the format of a type, in which every number keeps its size.
func Of(t *datatype.Type) *Format { return of(t, map[*datatype.Type]*Format{}) }

func of(t *datatype.Type, known map[*datatype.Type]*Format) *Format {
	if known[t] != nil {
		return known[t]
	}
	var parts []Part
	for member, count := range t.Members() {
		parts = append(parts, Part{of(member, known), count})
	}
	if parts == nil && t.Size() > 0 {
		s, count := scalarsOf(t.Kind())
		parts = []Part{{s.Format(), count}}
	}
	known[t] = Sequence(parts...)
	return known[t]
}

// Stored returns the bytes that a message of whole elements takes in the representation.
func (f *Format) Stored(native int) int {
	if f.native == 0 {
		return 0
	}
	return native / f.native * f.stored
}

// Resizes reports whether an element has another size in the representation.
func (f *Format) Resizes() bool { return f.native != f.stored }

// Fit returns how many whole scalars there are in some bytes of the representation, and the bytes
// that they take in a message.
func (f *Format) Fit(stored int) (scalars, native int) {
	if f.stored == 0 {
		return 0, 0
	}
	if f.uniform {
		scalars = stored / f.scalar.Stored
		return scalars, scalars * f.scalar.Native
	}
	scalars, native, stored = stored/f.stored*f.scalars, stored/f.stored*f.native, stored%f.stored
	for _, p := range f.parts {
		n := min(stored, p.Count*p.stored)
		more, bytes := p.Fit(n)
		scalars, native, stored = scalars+more, native+bytes, stored-n
	}
	return scalars, native
}

// Encode converts a message into stored.
func (f *Format) Encode(stored, native []byte) { f.convert(native, stored, Scalar.encode) }

// Decode is the inverse. native may end after any scalar.
func (f *Format) Decode(native, stored []byte) { f.convert(native, stored, Scalar.decode) }

// convert applies a conversion to each run of like scalars in native, and returns what follows them in stored.
func (f *Format) convert(native, stored []byte, apply func(s Scalar, native, stored []byte)) []byte {
	if f.uniform && len(native) > 0 {
		n := len(native) / f.scalar.Native * f.scalar.Stored
		apply(f.scalar, native, stored[:n])
		return stored[n:]
	}
	for len(native) > 0 {
		for _, p := range f.parts {
			n := min(len(native), p.Count*p.native)
			native, stored = native[n:], p.convert(native[:n], stored, apply)
		}
	}
	return stored
}
