//go:build !amd64

package cacheline

import "sync/atomic"

// Fence keeps later stores from overtaking earlier ones.
func Fence() {
	var word atomic.Uint32
	word.Add(1)
}

func streamLines(to, from []byte) { copy(to, from) }

// Prefetch starts to fetch memory for reading.
func Prefetch([]byte) {}

// Claim starts to fetch memory for writing.
func Claim([]byte) {}
