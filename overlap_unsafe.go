package xmpi

import "github.com/xmpi-go/xmpi/core"

// overlap reports whether two buffers are known to share memory. Of scattered ones that is known
// only if they start at the same place and have the same type.
func overlap(a, b *core.Buffer) bool {
	if a.Size == 0 || b.Size == 0 {
		return false
	}
	if a.Layout != nil || b.Layout != nil {
		return a.Base != nil && a.Base == b.Base && a.Layout == b.Layout
	}
	return uintptr(a.Base)-uintptr(b.Base) < uintptr(b.Size) || uintptr(b.Base)-uintptr(a.Base) < uintptr(a.Size)
}
