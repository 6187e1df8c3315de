package shm

import (
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/link"
)

// process says where a rank's own memory is. Its number may mean another process to a reader: in another PID
// namespace, or once the rank has died. So each read ends with the cookie, which only the rank has at that
// address, and only until it closes the link and its buffers become the program's again.
type process struct {
	pid              int64
	cookie, cookieAt uint64
	sharedAt         uint64
	locality         link.Locality
}

// Memory implements link.Memory with process_vm_readv.
type Memory struct {
	link   *Link
	cookie atomic.Uint64
	denied []bool // by index in the segment
}

// AllowReaders lets the descendants of a process read this one's memory, where Yama would allow only its
// ancestors. Without Yama there is nothing to allow, and the call fails.
func AllowReaders(ancestor int) { _ = unix.Prctl(unix.PR_SET_PTRACER, uintptr(ancestor), 0, 0, 0) }

// publish comes before the link's first frame, which makes it visible.
func (m *Memory) publish(l *Link, locality link.Locality) {
	m.link, m.denied = l, make([]bool, len(l.local))
	m.cookie.Store(rand.Uint64() | 1)
	l.header.process = process{
		pid: int64(os.Getpid()), cookie: m.cookie.Load(), cookieAt: uint64(uintptr(unsafe.Pointer(&m.cookie))),
		sharedAt: uint64(uintptr(unsafe.Pointer(&m.Shared()[0]))), locality: locality,
	}
}

func (m *Memory) indexOf(rank int) int {
	i, _ := slices.BinarySearch(m.link.local, rank)
	return i
}

func (m *Memory) sharedOf(i int) []byte { return m.link.memory[i*link.SharedBytes:][:link.SharedBytes] }

// Shared implements link.Memory.
func (m *Memory) Shared() []byte { return m.sharedOf(m.link.self) }

// View implements link.Memory.
func (m *Memory) View(rank int, address uint64, size int) []byte {
	i := m.indexOf(rank)
	return link.Within(m.sharedOf(i), m.link.headers[i].process.sharedAt, address, size)
}

// Locality implements link.Memory.
func (m *Memory) Locality(rank int) link.Locality {
	return m.link.headers[m.indexOf(rank)].process.locality
}

func (m *Memory) withdraw() { m.cookie.Store(0) }

// Reaches implements link.Memory.
func (m *Memory) Reaches(peer int) bool {
	i, local := slices.BinarySearch(m.link.local, peer)
	return local && i != m.link.self
}

// Read implements link.Memory. A peer is not tried again after any error but that of memory which the kernel
// cannot pin, such as a device's.
func (m *Memory) Read(peer int, into []byte, address uint64) bool {
	i := m.indexOf(peer)
	if m.denied[i] {
		return false
	}
	var cookie uint64
	from := &m.link.headers[i].process
	local := [...]unix.Iovec{{Base: unsafe.SliceData(into), Len: uint64(len(into))}, {Base: (*byte)(unsafe.Pointer(&cookie)), Len: 8}}
	remote := [...]unix.RemoteIovec{{Base: uintptr(address), Len: len(into)}, {Base: uintptr(from.cookieAt), Len: 8}}
	_, err := unix.ProcessVMReadv(int(from.pid), local[:], remote[:], 0)
	m.denied[i] = err != nil && !errors.Is(err, unix.EFAULT)
	if cookie != from.cookie {
		return false
	}
	m.link.stats.BytesReceived += uint64(len(into))
	m.link.stats.SingleCopyBytes += uint64(len(into))
	return true
}
