package shm

import (
	"unsafe"

	"github.com/xmpi-go/xmpi/internal/link"
)

const (
	headerBytes  = int(unsafe.Sizeof(header{}))
	controlBytes = int(unsafe.Sizeof(control{}))
)

func (l layout) headers(segment []byte) []header {
	return unsafe.Slice((*header)(unsafe.Pointer(&segment[l.ranks*link.SharedBytes])), l.ranks)
}

// channel touches none of the channel's memory.
func (l layout) channel(segment []byte, from, to int) channel {
	memory := segment[l.channelAt(from, to):][:l.channelBytes()]
	return channel{
		control: (*control)(unsafe.Pointer(&memory[0])),
		slots:   unsafe.Slice((*slot)(unsafe.Pointer(&memory[controlBytes])), l.slots),
		ring:    memory[len(memory)-l.ringBytes:],
	}
}
