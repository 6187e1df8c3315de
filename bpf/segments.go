package bpf

import (
	"errors"
	"fmt"
	"os"
	"sync/atomic"

	"github.com/cilium/ebpf"
	"golang.org/x/sys/unix"
)

// ErrNotServed means that the programs serve no requests, and leave them to the ranks' engines.
var ErrNotServed = errors.New("this kernel cannot serve one-sided requests in BPF")

// pageSize is the unit in which the programs see a segment.
const pageSize = 4096

// Segments is the table of the windows' memory that an interface's programs can reach.
type Segments struct {
	table *ebpf.Map
	basic atomic.Bool // a program was loaded in its basic build
}

// NewSegments returns an empty table.
func NewSegments() (*Segments, error) {
	spec, err := loadIngress()
	if err != nil {
		return nil, err
	}
	table, err := newMap("make the table of windows", spec.Maps["segments"])
	if err != nil {
		return nil, err
	}
	return &Segments{table: table}, nil
}

// Served reports whether all the programs that have been loaded with the table serve requests.
func (s *Segments) Served() bool { return !s.basic.Load() }

// Slots returns how many segments the programs can reach at once.
func (s *Segments) Slots() int { return int(s.table.MaxEntries()) }

// AddSegment puts size bytes of new memory at a slot, and returns a file that maps them. The kernel
// commits all of it at once.
func (s *Segments) AddSegment(slot, size int) (*os.File, error) {
	if !s.Served() {
		return nil, ErrNotServed
	}
	memory, err := newMap(fmt.Sprintf("%d bytes for a window in the kernel", size), &ebpf.MapSpec{
		Name: "xmpi_window", Type: ebpf.Array, Flags: unix.BPF_F_MMAPABLE | unix.BPF_F_INNER_MAP,
		KeySize: 4, ValueSize: pageSize, MaxEntries: uint32((size + pageSize - 1) / pageSize),
	})
	if err != nil {
		return nil, err
	}
	defer memory.Close()
	file, err := fileOf(memory, "xmpi-window")
	if err != nil {
		return nil, err
	}
	if err := s.table.Put(uint32(slot), memory); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// RemoveSegment empties a slot. The memory goes when its last file and mapping have.
func (s *Segments) RemoveSegment(slot int) error { return s.table.Delete(uint32(slot)) }

// Close releases the table, which lives on while a program uses it.
func (s *Segments) Close() error { return s.table.Close() }
