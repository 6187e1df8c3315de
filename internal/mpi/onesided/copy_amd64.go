package onesided

import "github.com/xmpi-go/xmpi/internal/mpi/reduce"

// copyBack copies a shadow to its block. Both are in the first-level cache, so meanwhile it fetches the next
// block, which is what lies within the capacity of this one.
func copyBack(block, shadow []byte) {
	lines := len(block) &^ (cacheLine - 1)
	if !reduce.Uses512Bits || lines == 0 {
		copy(block, shadow)
		return
	}
	copyLines(block[:lines], shadow, min(cap(block)-len(block), len(block)))
	copy(block[lines:], shadow[lines:])
}

// copyLines takes a dst of one or more whole cache lines, and prefetches so far ahead of it.
//
//go:noescape
func copyLines(dst, src []byte, ahead int)
