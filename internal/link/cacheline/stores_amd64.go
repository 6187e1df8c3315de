package cacheline

// Fence keeps later stores from overtaking earlier ones.
func Fence()

// streamLines copies one or more whole cache lines to memory, past the caches. to is aligned.
//
//go:noescape
func streamLines(to, from []byte)

// Prefetch starts to fetch memory for reading.
//
//go:noescape
func Prefetch(memory []byte)

// Claim starts to fetch memory for writing.
//
//go:noescape
func Claim(memory []byte)
