// Package xsk is AF_XDP for Go: a socket, its UMEM and the four rings.
//
// Set-up needs privilege and use does not, so they are separate. [Create] makes a socket and registers
// a UMEM that lives in a memfd. [Map] turns the two files into a [Socket], in the same process or in
// any that they were passed to. [Socket.Bind] comes last, since Linux before 6.4 maps no ring after it.
// Frames arrive once an XDP program redirects them to the socket; loading one is the caller's business.
//
// The UMEM holds the receive chunks, and after them the transmit chunks.
package xsk

import (
	"errors"
	"fmt"
	"math/bits"
	"os"
)

// Headroom is what the kernel keeps for itself at the start of each receive chunk.
const Headroom = 256

// In zero-copy mode the chunks are the receive buffers of the whole queue, the host's own traffic
// included. Intel's drivers round a buffer down to whole KiB, and lose any frame that is longer.
const (
	ZeroCopyChunk = 4096
	// ZeroCopyFrame is the longest that the interface may receive.
	ZeroCopyFrame = (ZeroCopyChunk - Headroom) &^ 1023
)

// The errors that callers may want to tell apart.
var (
	ErrConfig      = errors.New("invalid AF_XDP configuration")
	ErrPrivilege   = errors.New("AF_XDP needs CAP_NET_RAW, CAP_NET_ADMIN and CAP_IPC_LOCK, and this process lacks one")
	ErrUnsupported = errors.New("this kernel was built without AF_XDP (CONFIG_XDP_SOCKETS)")
	ErrQueueBusy   = errors.New("another AF_XDP socket holds the queue: end its process or use another queue")
)

// Geometry divides a UMEM.
type Geometry struct {
	ChunkSize      int // a power of two from 2048 to the page size
	ReceiveChunks  int // a power of two
	TransmitChunks int // a power of two
}

// Config describes a socket: all that Map needs besides the files.
type Config struct {
	Geometry
	// ZeroCopy has the NIC read and write the UMEM itself. The socket then polls busily: its own system
	// calls run the driver, which would otherwise transmit only from an interrupt.
	ZeroCopy bool
}

func (c Config) validate() error {
	powerOfTwo := func(n int) bool { return n > 0 && bits.OnesCount(uint(n)) == 1 }
	switch g := c.Geometry; {
	case c.ZeroCopy && g.ChunkSize != ZeroCopyChunk:
		return fmt.Errorf("%w: zero-copy needs chunks of %d bytes", ErrConfig, ZeroCopyChunk)
	case !powerOfTwo(g.ChunkSize) || g.ChunkSize < 2048 || g.ChunkSize > os.Getpagesize():
		return fmt.Errorf("%w: chunk size %d is not a power of two from 2048 to a page", ErrConfig, g.ChunkSize)
	case !powerOfTwo(g.ReceiveChunks) || !powerOfTwo(g.TransmitChunks):
		return fmt.Errorf("%w: chunk counts %d and %d must be powers of two", ErrConfig, g.ReceiveChunks, g.TransmitChunks)
	}
	return nil
}

func (g Geometry) transmitStart() Addr { return Addr(g.ReceiveChunks * g.ChunkSize) }
func (g Geometry) size() int           { return (g.ReceiveChunks + g.TransmitChunks) * g.ChunkSize }
