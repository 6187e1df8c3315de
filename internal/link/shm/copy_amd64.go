package shm

// publish fills a slot, stamp last, and then fences. Its stores follow each other so closely that
// the spinning receiver cannot take the line back in between, as it does before an atomic store.
//
//go:noescape
func publish(to *slot, line *inline, stamp uint32)
