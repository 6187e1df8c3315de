package reduce

import "golang.org/x/sys/cpu"

// maxVectorCall bounds how long the runtime waits for assembly, which it cannot preempt.
const maxVectorCall = 256 << 10

// Uses512Bits reports whether AVX-512 pays. Processors too old for VBMI2 lower their clock for it.
var Uses512Bits = cpu.X86.HasAVX512F && cpu.X86.HasAVX512VBMI2

// fastest returns a loop that gives whole vectors to the first loop, if the processor can run it,
// and all else to the second.
func fastest(vector, portable loop) loop {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasF16C {
		return portable
	}
	return inVectors(32, vector, portable)
}

// fastest512 is fastest for a loop of AVX-512.
func fastest512(vector, other loop) loop {
	if !Uses512Bits {
		return other
	}
	return inVectors(64, vector, other)
}

func inVectors(vectorBytes int, vector, rest loop) loop {
	return func(dst, a, b []byte) {
		for len(dst) >= vectorBytes {
			n := min(len(dst)&^(vectorBytes-1), maxVectorCall)
			vector(dst[:n], a, b)
			dst, a, b = dst[n:], a[n:], b[n:]
		}
		if len(dst) > 0 {
			rest(dst, a, b)
		}
	}
}

// These take a dst of one or more whole vectors.

func vectorSumFloat32(dst, a, b []byte)
func vectorSumFloat64(dst, a, b []byte)
func vectorSumInt32(dst, a, b []byte)
func vectorSumInt64(dst, a, b []byte)
func vectorProdFloat32(dst, a, b []byte)
func vectorProdFloat64(dst, a, b []byte)
func vectorProdInt32(dst, a, b []byte)
func vectorProdInt64(dst, a, b []byte)
func vectorMinFloat32(dst, a, b []byte)
func vectorMinFloat64(dst, a, b []byte)
func vectorMinInt32(dst, a, b []byte)
func vectorMinInt64(dst, a, b []byte)
func vectorMaxFloat32(dst, a, b []byte)
func vectorMaxFloat64(dst, a, b []byte)
func vectorMaxInt32(dst, a, b []byte)
func vectorMaxInt64(dst, a, b []byte)
func vectorSumFloat16(dst, a, b []byte)
func vectorSumBFloat16(dst, a, b []byte)
func vectorProdFloat16(dst, a, b []byte)
func vectorProdBFloat16(dst, a, b []byte)
func vectorMinFloat16(dst, a, b []byte)
func vectorMinBFloat16(dst, a, b []byte)
func vectorMaxFloat16(dst, a, b []byte)
func vectorMaxBFloat16(dst, a, b []byte)
func vectorAnd(dst, a, b []byte)
func vectorOr(dst, a, b []byte)
func vectorXor(dst, a, b []byte)
func vector512SumInt32(dst, a, b []byte)
func vector512SumInt64(dst, a, b []byte)
