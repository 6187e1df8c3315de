package bpf

import (
	"errors"
	"fmt"
	"hash/crc32"
	"os"

	"github.com/cilium/ebpf"
	"golang.org/x/sys/unix"
)

// pageSize is the unit in which the program sees a segment.
const pageSize = 4096

// Slots returns how many segments the program can reach at once.
func (s *Steering) Slots() int { return int(s.objects.Segments.MaxEntries()) }

// AddSegment puts size bytes of new memory at a slot of the program's table, and returns a file
// that maps them. The kernel commits all of it at once.
func (s *Steering) AddSegment(slot, size int) (*os.File, error) {
	memory, err := ebpf.NewMap(&ebpf.MapSpec{
		Name: "xmpi_window", Type: ebpf.Array, Flags: unix.BPF_F_MMAPABLE | unix.BPF_F_INNER_MAP,
		KeySize: 4, ValueSize: pageSize, MaxEntries: uint32((size + pageSize - 1) / pageSize),
	})
	if err != nil {
		return nil, fmt.Errorf("%d bytes for the XDP program: %w", size, err)
	}
	defer memory.Close()
	fd, err := unix.FcntlInt(uintptr(memory.FD()), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, fmt.Errorf("duplicate a segment's descriptor: %w", err)
	}
	file := os.NewFile(uintptr(fd), "xmpi-window")
	if err := s.objects.Segments.Put(uint32(slot), memory); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// RemoveSegment empties a slot. The memory goes when its last file and mapping have.
func (s *Steering) RemoveSegment(slot int) error { return s.objects.Segments.Delete(uint32(slot)) }

// crcTable returns the table of checksum.h.
func crcTable() (table [8][256]uint32) {
	table[0] = *crc32.MakeTable(crc32.Castagnoli)
	for k := 1; k < len(table); k++ {
		for b, shorter := range table[k-1] {
			table[k][b] = table[0][byte(shorter)] ^ shorter>>8
		}
	}
	return table
}
