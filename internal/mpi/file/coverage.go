package file

import (
	"math"
	"math/bits"
	"slices"
)

// coverage is a set of a window's bytes, with a bit for each. Its last word is always empty.
type coverage []uint64

const wordBits = 64

// reset returns the empty set for a window of a size, in c's memory.
func (c coverage) reset(size int) coverage {
	words := size/wordBits + 2
	c = slices.Grow(c[:0], words)[:words]
	clear(c)
	return c
}

// add adds the bytes from lo up to hi, of which there is at least one.
func (c coverage) add(lo, hi int) {
	first, last := uint(lo)/wordBits, uint(hi-1)/wordBits
	head, tail := uint64(math.MaxUint64)<<(uint(lo)%wordBits), uint64(math.MaxUint64)>>(-uint(hi)%wordBits)
	if first == last {
		c[first] |= head & tail
		return
	}
	c[first] |= head
	for i := first + 1; i < last; i++ {
		c[i] = math.MaxUint64
	}
	c[last] |= tail
}

// maxPatternStride is the stride up to which a word takes less time than the runs in it.
const maxPatternStride = 256

// addSeries adds count runs that ascend, the first at disp and each a stride after the one before.
func (c coverage) addSeries(disp, stride, size, count int) {
	// 64 runs take up exactly stride words, so the same pattern of words serves for every 64.
	if stride <= maxPatternStride && count >= 4*wordBits {
		var room [maxPatternStride + 1]uint64
		pattern := coverage(room[:stride+1])
		pattern.addSeries(disp%wordBits, stride, size, wordBits)
		for ; count >= wordBits; disp, count = disp+wordBits*stride, count-wordBits {
			words := c[disp/wordBits:]
			for i, word := range pattern[:min(len(pattern), len(words))] {
				words[i] |= word
			}
		}
	}
	for ; count > 0; disp, count = disp+stride, count-1 {
		c.add(disp, disp+size)
	}
}

// full reports whether the set has every byte below size. That is usual, and quicker to find than the runs.
func (c coverage) full(size int) bool {
	all := c[size/wordBits] | math.MaxUint64<<(size%wordBits)
	for _, word := range c[:size/wordBits] {
		all &= word
	}
	return all == math.MaxUint64
}

// runs returns the number of runs.
func (c coverage) runs() (n int) {
	var carry uint64
	for _, word := range c {
		n += bits.OnesCount64(word &^ (word<<1 | carry))
		carry = word >> (wordBits - 1)
	}
	return n
}

// eachRun calls visit with each run in order, until it fails.
func (c coverage) eachRun(visit func(lo, hi int) error) error {
	var carry uint64
	lo := 0
	for i, word := range c {
		for edges := word ^ (word<<1 | carry); edges != 0; edges &= edges - 1 {
			bit := bits.TrailingZeros64(edges)
			if word>>bit&1 != 0 {
				lo = i*wordBits + bit
			} else if err := visit(lo, i*wordBits+bit); err != nil {
				return err
			}
		}
		carry = word >> (wordBits - 1)
	}
	return nil
}
