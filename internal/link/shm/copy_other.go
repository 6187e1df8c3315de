//go:build !amd64

package shm

func publish(to *slot, line *inline, stamp uint32) {
	to.inline = *line
	to.stamp.Store(stamp)
}
