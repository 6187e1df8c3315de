package core

import (
	"crypto/rand"
	"encoding/binary"
)

// Key names a region to other ranks. It is random, so only those who are told can use it.
type Key uint64

// Access is what other ranks may do to a region.
type Access uint8

// The rights to a region.
const (
	AllowRead Access = 1 << iota
	AllowWrite
	AllowAtomic
)

// Refusal is why a rank denied an operation on its memory, queues or handlers.
type Refusal uint8

// The refusals.
const (
	ErrKey Refusal = iota + 1
	ErrAccess
	ErrBounds
	ErrAlignment
	ErrQueue
	ErrHandler
)

func (r Refusal) Error() string {
	switch r {
	case ErrKey:
		return "xmpi: no memory is registered under that key"
	case ErrAccess:
		return "xmpi: the memory's access rights forbid the operation"
	case ErrBounds:
		return "xmpi: access outside the registered memory"
	case ErrAlignment:
		return "xmpi: an atomic's address is not a multiple of its size"
	case ErrQueue:
		return "xmpi: the completion queue is closed or unknown"
	case ErrHandler:
		return "xmpi: the device closed with no handler for the active message"
	default:
		return "xmpi: remote access refused"
	}
}

// err returns nil for the zero Refusal.
func (r Refusal) err() error {
	if r == 0 {
		return nil
	}
	return r
}

// Region is memory that other ranks can reach by its key. Only Key and Buffer may be called
// without the engine's lock.
type Region struct {
	engine *Engine
	key    Key
	buffer Buffer
	access Access
	pins   int

	cutShort error // the Failure that last ended a transfer
}

func (r *Region) on(e *Engine) bool { return r != nil && r.engine == e }

// Key returns the region's key.
func (r *Region) Key() Key { return r.key }

// Buffer returns the region's memory.
func (r *Region) Buffer() Buffer { return r.buffer }

// Pin marks the region as used by a transfer, until Unpin.
func (r *Region) Pin() { r.pins++ }

// Unpin ends a Pin.
func (r *Region) Unpin() { r.pins-- }

func (r *Region) pin()          { r.Pin() }
func (r *Region) unpin(*Engine) { r.Unpin() }

// Done reports whether no transfer uses the region. After Deregister, wait for that before
// freeing the memory.
func (r *Region) Done() bool { return r.pins == 0 }

// Register opens memory to other ranks.
func (e *Engine) Register(buffer Buffer, access Access) *Region {
	r := &Region{engine: e, key: freshKey(e.regions), buffer: buffer, access: access}
	e.regions[r.key] = r
	return r
}

// freshKey returns an unguessable key that is neither zero nor taken.
func freshKey[K ~uint64, V any](taken map[K]*V) (key K) {
	for key == 0 || taken[key] != nil {
		var random [8]byte
		rand.Read(random[:])
		key = K(binary.LittleEndian.Uint64(random[:]))
	}
	return key
}

// Deregister refuses the region's key from now on.
func (e *Engine) Deregister(r *Region) { delete(e.regions, r.key) }

// Resolve checks a peer's access to length bytes at offset. The Refusal is zero if it is allowed.
func (e *Engine) Resolve(key Key, offset, length uint64, access Access) (*Region, Refusal) {
	switch r := e.regions[key]; {
	case r == nil:
		return nil, ErrKey
	case r.access&access != access:
		return nil, ErrAccess
	case !within(offset, length, r.buffer.Size):
		return nil, ErrBounds
	default:
		return r, 0
	}
}

func within(offset, length uint64, size int) bool {
	return offset <= uint64(size) && length <= uint64(size)-offset
}
