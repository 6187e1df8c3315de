package bpf

import (
	"encoding/binary"
	"os"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/pool"
)

// TestWindowSize is that of a segment for InitTestWindow.
const TestWindowSize = pageSize

// InitTestWindow makes a segment's first part an empty window with one origin, which belongs to a rank
// that no job has. key is both its job's and its own. The programs answer a request for it, again and
// again, and there is nothing that the request could read or change.
func InitTestWindow(segment *os.File, key uint64, rank uint32) error {
	memory, err := pool.Map(int(segment.Fd()), 0, TestWindowSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return err
	}
	control := struct { // the start of struct control
		Job, Key             uint64
		Rank, Origins        uint32
		Data, Size, Receipts uint64
		ReceiptCount         uint32
	}{Job: key, Key: key, Rank: rank, Origins: 1, Receipts: TestWindowSize / 2, ReceiptCount: 1}
	_, _ = binary.Encode(memory, binary.NativeEndian, control) // It fits.
	return unix.Munmap(memory)
}
