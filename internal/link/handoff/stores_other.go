//go:build !amd64

package handoff

import "sync/atomic"

// Fence returns once other cores can see all earlier stores.
func Fence() {
	var word atomic.Uint32
	word.Add(1)
}

func streamLines(to, from []byte) { copy(to, from) }
