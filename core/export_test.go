package core

// Unexpected returns the bytes of the payloads that wait for a receive.
func (e *Engine) Unexpected() (bytes int) {
	for _, m := range e.matcher.unexpected.All() {
		if m.body != nil {
			bytes += cap(m.body.data)
		}
	}
	return bytes
}

// InUse reports whether a transfer uses the region's memory.
func (r *Region) InUse() bool { return r.transfers > 0 }
