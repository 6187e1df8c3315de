package shm

import (
	"os"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/link"
)

func addressOf(data []byte) uint64 { return uint64(uintptr(unsafe.Pointer(&data[0]))) }

func TestMemoryIsReadOnlyWhileItsLinkIsOpen(t *testing.T) {
	h := newHost(t, 2)
	reader := h.open(t, 0).Memory()
	sender, err := Open(h.copies(t), link.Identity{Rank: h.local[1]}, h.local, link.Locality{})
	require.NoError(t, err)
	require.True(t, reader.Reaches(h.local[1]))
	require.False(t, reader.Reaches(h.local[0]))
	require.False(t, reader.Reaches(1))

	got := make([]byte, len(noise))
	require.False(t, reader.Read(h.local[1], got, 4096), "an address with no memory")
	require.True(t, reader.Read(h.local[1], got, addressOf(noise)))
	require.Equal(t, noise, got)

	require.NoError(t, sender.Close())
	require.False(t, reader.Read(h.local[1], got, addressOf(noise)))
}

func TestAnotherProcessUnderTheSameNumberIsNotBelieved(t *testing.T) {
	h := newHost(t, 2)
	reader, sender := h.open(t, 0).Memory(), h.open(t, 1)
	sender.header.process.pid = int64(os.Getppid())
	require.False(t, reader.Read(h.local[1], make([]byte, 8), addressOf(noise)))
}
