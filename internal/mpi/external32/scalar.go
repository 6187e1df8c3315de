package external32

import (
	"encoding/binary"
	"runtime"
	"slices"

	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
)

// Scalar is a number's size in memory, which is little-endian, and in the representation.
type Scalar struct {
	Native, Stored int
	Signed         bool // matters only if Stored is smaller
	x87            bool // external32 has binary128 in its place
}

// scalarsOf returns what a kind other than a pair consists of.
func scalarsOf(k datatype.Kind) (s Scalar, count int) {
	count = 1
	if k == datatype.Complex32 || k >= datatype.Complex64 && k <= datatype.LongDoubleComplex {
		count = 2
	}
	s.Native, s.Stored = k.Size()/count, k.Size()/count
	s.x87 = (k == datatype.LongDouble || k == datatype.LongDoubleComplex) && runtime.GOARCH == "amd64"
	return s, count
}

// swap converts scalars of the usual sizes in either direction, and reports whether s is one.
func (s Scalar) swap(dst, src []byte) bool {
	le, be := binary.LittleEndian, binary.BigEndian
	switch {
	case s.Native != s.Stored:
		return false
	case s.Native == 1:
		copy(dst, src)
	case s.Native == 4:
		for ; len(src) >= 4; dst, src = dst[4:], src[4:] {
			be.PutUint32(dst, le.Uint32(src))
		}
	case s.Native == 8:
		for ; len(src) >= 8; dst, src = dst[8:], src[8:] {
			be.PutUint64(dst, le.Uint64(src))
		}
	default:
		return false
	}
	return true
}

func (s Scalar) encode(native, stored []byte) {
	if s.swap(stored, native) {
		return
	}
	for ; len(native) > 0; native, stored = native[s.Native:], stored[s.Stored:] {
		s.encodeOne(native[:s.Native], stored[:s.Stored])
	}
}

func (s Scalar) decode(native, stored []byte) {
	if s.swap(native, stored) {
		return
	}
	for ; len(native) > 0; native, stored = native[s.Native:], stored[s.Stored:] {
		s.decodeOne(native[:s.Native], stored[:s.Stored])
	}
}

// The two long doubles have the same sign and exponent. x87 has 63 bits of fraction below an
// explicit leading one, and binary128 has 112.

func (s Scalar) encodeOne(native, stored []byte) {
	if s.x87 {
		clear(stored)
		binary.BigEndian.PutUint16(stored, binary.LittleEndian.Uint16(native[8:]))
		binary.BigEndian.PutUint64(stored[2:], binary.LittleEndian.Uint64(native)<<1)
		return
	}
	copy(stored, native)
	slices.Reverse(stored)
}

func (s Scalar) decodeOne(native, stored []byte) {
	clear(native)
	if s.x87 {
		exponent, fraction := binary.BigEndian.Uint16(stored), binary.BigEndian.Uint64(stored[2:])>>1
		if exponent&0x7fff != 0 {
			fraction |= 1 << 63
		}
		binary.LittleEndian.PutUint64(native, fraction)
		binary.LittleEndian.PutUint16(native[8:], exponent)
		return
	}
	slices.Reverse(native[:copy(native, stored)])
	for i := s.Stored; i < s.Native && s.Signed && stored[0] >= 0x80; i++ {
		native[i] = 0xff
	}
}
