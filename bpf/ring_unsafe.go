package bpf

import (
	"fmt"
	"math/rand/v2"
	"os"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/pool"
)

// These repeat ring.h.
const (
	ringBytes  = 1 << 20
	maxPayload = 0xffff
	entryAlign = 64
	ringClosed = 1
)

type entry struct {
	stamp                           atomic.Uint64
	length, segment, port, checksum uint16
}

const entrySize = uint64(unsafe.Sizeof(entry{}))

type ringMemory struct {
	head     atomic.Uint64
	_        [120]byte
	passed   atomic.Uint64
	secret   uint64
	released atomic.Uint64
	_        [104]byte
	tail     atomic.Uint64
	_        [120]byte

	redirection Redirection
	bytes       [ringBytes + entrySize + maxPayload]byte
}

// freeEvery is how much a reader keeps back, so that writers seldom find the tail changed.
const freeEvery = ringBytes / 16

// Ring is a rank's end of a receive ring. One goroutine may use it at a time. No method blocks, and
// none but Close makes a system call.
//
// A ring is open or closed. While it is closed, datagrams go to the sockets on their ports, as if
// there were no ring. It closes when it is full and when its reader sleeps. Only the reader opens it.
type Ring struct {
	memory      *ringMemory
	secret      uint64
	next, freed uint64 // positions
	openings    uint64
	mapping     []byte
}

// Datagrams is an entry of a ring: one datagram's payload, or those that GRO has joined.
type Datagrams struct {
	Payload []byte
	// Segment is the length of each but the last, or zero for one alone.
	Segment int
	// Checksum is zero unless the reader must check the UDP checksum. It is then the Internet sum of all
	// else that the checksum covers, in the host's byte order.
	Checksum uint16
}

func mapRing(file *os.File) ([]byte, *ringMemory, error) {
	mapping, err := pool.Map(int(file.Fd()), 0, int(unsafe.Sizeof(ringMemory{})), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED|unix.MAP_POPULATE)
	if err != nil {
		return nil, nil, fmt.Errorf("map a receive ring: %w", err)
	}
	return mapping, (*ringMemory)(unsafe.Pointer(unsafe.SliceData(mapping))), nil
}

// withMemory calls use with the ring's memory.
func withMemory(file *os.File, use func(*ringMemory)) error {
	mapping, memory, err := mapRing(file)
	if err != nil {
		return err
	}
	use(memory)
	return unix.Munmap(mapping)
}

func initRing(file *os.File) error {
	return withMemory(file, func(m *ringMemory) {
		m.secret = rand.Uint64() | 1 // no position is odd, so no stamp is zero
		m.head.Store(ringClosed)
	})
}

// Released reports whether the reader of a ring has closed it for good.
func Released(file *os.File) (released bool) {
	return withMemory(file, func(m *ringMemory) { released = m.released.Load() != 0 }) == nil && released
}

// Release does for a reader that has exited what closing the ring would have done.
func Release(file *os.File) error {
	return withMemory(file, func(m *ringMemory) { m.released.Store(1) })
}

// MapRing maps a ring, which is closed. It needs no privilege, and the file may be closed after.
func MapRing(file *os.File) (*Ring, error) {
	mapping, memory, err := mapRing(file)
	if err != nil {
		return nil, err
	}
	return &Ring{memory: memory, secret: memory.secret, mapping: mapping}, nil
}

func (r *Ring) entry() *entry {
	return (*entry)(unsafe.Pointer(&r.memory.bytes[r.next&(ringBytes-entryAlign)]))
}

// Port returns the port of the oldest entry, or zero if none has arrived.
func (r *Ring) Port() uint16 {
	e := r.entry()
	// Most entries reach into a second line, which would otherwise be fetched only after the first.
	_ = (*entry)(unsafe.Add(unsafe.Pointer(e), entryAlign)).stamp.Load()
	if e.stamp.Load() == r.next^r.secret {
		return e.port
	}
	return 0
}

// Front returns the oldest entry, once Port has shown it. It is valid until Pop.
func (r *Ring) Front() Datagrams {
	e := r.entry()
	return Datagrams{unsafe.Slice((*byte)(unsafe.Add(unsafe.Pointer(e), entrySize)), e.length), int(e.segment), e.checksum}
}

// Pop frees that entry.
func (r *Ring) Pop() {
	r.next += (entrySize + uint64(r.entry().length) + entryAlign - 1) &^ (entryAlign - 1)
	if r.next-r.freed >= freeEvery {
		r.freed = r.next
		r.memory.tail.Store(r.next)
	}
}

// Passed counts the datagrams that were left to the sockets. It moves shortly before each can be read.
func (r *Ring) Passed() uint64 { return r.memory.passed.Load() }

// Sleep closes the ring, and reports false if it is not empty.
func (r *Ring) Sleep() bool {
	return r.memory.head.CompareAndSwap(r.next, r.next|ringClosed) || r.memory.head.Load() == r.next|ringClosed
}

// Closed reports whether the ring is closed, and if so whether it has entries. Those are older than
// what has gone to the sockets since.
func (r *Ring) Closed() (closed, entries bool) {
	head := r.memory.head.Load()
	return head&ringClosed != 0, head&ringClosed != 0 && head != r.next|ringClosed
}

// Open opens the ring if it is closed and empty.
func (r *Ring) Open() {
	if head := &r.memory.head; head.Load() == r.next|ringClosed && head.CompareAndSwap(r.next|ringClosed, r.next) {
		r.openings++
	}
}

// Openings counts the times that the ring was opened. What a socket held then is older than any entry.
func (r *Ring) Openings() uint64 { return r.openings }

// Close closes the ring for good, and unmaps it.
func (r *Ring) Close() error {
	r.memory.head.Or(ringClosed)
	r.memory.released.Store(1)
	return unix.Munmap(r.mapping)
}
