package handoff

// Fence returns once other cores can see all earlier stores.
func Fence()

// streamLines copies one or more whole cache lines to memory, past the caches. to is aligned.
//
//go:noescape
func streamLines(to, from []byte)
