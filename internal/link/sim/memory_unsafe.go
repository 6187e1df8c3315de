package sim

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/link"
)

// refusalPercent of reads fail, so that every test sees a transfer change to frames.
const refusalPercent = 10

// memory implements link.Memory. All ranks are in this process.
type memory Node

// Memory returns the node's way to read from the others of its host.
func (n *Node) Memory() link.Memory { return (*memory)(n) }

func (m *memory) Reaches(peer int) bool {
	perHost := m.Network.RanksPerHost
	return peer != m.Rank && peer/perHost == m.Rank/perHost
}

func (m *memory) Shared() []byte {
	if m.shared == nil {
		m.shared = make([]byte, link.SharedBytes)
	}
	return m.shared
}

func (m *memory) View(rank int, address uint64, size int) []byte {
	shared := m.Network.Nodes[rank].shared
	return link.Within(shared, uint64(uintptr(unsafe.Pointer(unsafe.SliceData(shared)))), address, size)
}

// Locality gives a host caches of three ranks, and NUMA nodes of two caches.
func (m *memory) Locality(rank int) link.Locality {
	position := int32(rank % m.Network.RanksPerHost)
	return link.Locality{Node: position / 6, Cache: position / 3}
}

func (m *memory) Read(peer int, into []byte, address uint64) bool {
	if m.Network.Nodes[peer].dead || m.Network.chance(refusalPercent) {
		return false
	}
	local, remote := []unix.Iovec{{Base: &into[0], Len: uint64(len(into))}}, []unix.RemoteIovec{{Base: uintptr(address), Len: len(into)}}
	n, _ := unix.ProcessVMReadv(os.Getpid(), local, remote, 0)
	return n == len(into)
}
