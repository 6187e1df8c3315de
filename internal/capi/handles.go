package capi

import "sync"

// Handles that we make are positive ints in both ABIs, and unlike any that is predefined: a prefix
// for the kind of object, and an index.
const (
	indexBits = 24
	chunkBits = 12

	firstPrefix = 0x70
)

const (
	commPrefix = firstPrefix + iota
	groupPrefix
	typePrefix
	opPrefix
	infoPrefix
	errhandlerPrefix
	winPrefix
	sessionPrefix
	messagePrefix
	keyvalPrefix
	requestPrefix
	filePrefix
)

// slots gives values a place and a handle. A place never moves, and a program must have passed a
// handle between threads properly, so find needs no lock. take and give do.
type slots[T any] struct {
	prefix int
	chunks [1 << (indexBits - chunkBits)]*[1 << chunkBits]T
	used   int
	free   []int32 // with room for every place, so that freeing makes no garbage
}

// find returns a handle's place, which is zero unless it is taken, or nil.
func (s *slots[T]) find(handle int) *T {
	if handle>>indexBits != s.prefix {
		return nil
	}
	chunk := s.chunks[handle&(1<<indexBits-1)>>chunkBits]
	if chunk == nil {
		return nil
	}
	return &chunk[handle&(1<<chunkBits-1)]
}

func (s *slots[T]) take() (handle int, place *T) {
	if last := len(s.free) - 1; last >= 0 {
		handle, s.free = int(s.free[last]), s.free[:last]
		return handle, s.find(handle)
	}
	if s.used == 1<<indexBits {
		fatal(failf(mpi.ERR_NO_MEM, "%d handles of one kind are in use; the program must free some", s.used))
	}
	if chunk := &s.chunks[s.used>>chunkBits]; *chunk == nil {
		*chunk = new([1 << chunkBits]T)
		if s.used >= cap(s.free) {
			s.free = make([]int32, 0, max(2*s.used, 1<<chunkBits))
		}
	}
	handle = s.prefix<<indexBits | s.used
	s.used++
	return handle, s.find(handle)
}

func (s *slots[T]) give(handle int) { s.giveBack(handle, s.find(handle)) }

func (s *slots[T]) giveBack(handle int, place *T) {
	var zero T
	*place, s.free = zero, append(s.free, int32(handle))
}

// table holds the objects of one kind.
type table[T any] struct {
	noun  string
	class *int // of the error for a bad handle
	null  *int

	mutex      sync.Mutex
	slots      slots[*T]
	predefined [256]struct {
		handle int
		object *T
	}
}

func newTable[T any](prefix int, noun string, class, null *int) *table[T] {
	t := &table[T]{noun: noun, class: class, null: null}
	t.slots.prefix = prefix
	return t
}

// hash tells apart the predefined handles of a kind, in either ABI.
func hash(handle int) uint8 { return uint8(handle) ^ uint8(handle>>24)&0x80 }

// define gives a predefined handle its object, or takes it away.
func (t *table[T]) define(handle int, object *T) {
	entry := &t.predefined[hash(handle)]
	if entry.object != nil && entry.handle != handle {
		panic("capi: two predefined handles have one hash")
	}
	entry.handle, entry.object = handle, object
}

func (t *table[T]) isPredefined(handle int) bool { return handle>>indexBits != t.slots.prefix }

func (t *table[T]) find(handle int) *T {
	if entry := &t.predefined[hash(handle)]; entry.handle == handle {
		return entry.object
	}
	if place := t.slots.find(handle); place != nil {
		return *place
	}
	return nil
}

// get is find for an argument: if there is no such object, the call fails.
func (t *table[T]) get(c *call, handle int) *T {
	object := t.find(handle)
	if object == nil {
		c.ok(t.missing(handle))
	}
	return object
}

func (t *table[T]) missing(handle int) error {
	switch {
	case handle == *t.null:
		return failf(*t.class, "the %s is the null handle", t.noun)
	case t.class == &mpi.ERR_COMM && (handle == mpi.COMM_WORLD || handle == mpi.COMM_SELF):
		return failf(mpi.ERR_OTHER, "called before MPI_Init or after MPI_Finalize")
	default:
		return failf(*t.class, "%#x is no %s, or was freed", uint32(handle), t.noun)
	}
}

// release is get for a handle that the program frees, which becomes null. The object stays until
// remove.
func (t *table[T]) release(c *call, cell cells) (handle int, object *T) {
	handle = cell.get(0)
	object = t.get(c, handle)
	if object != nil && t.isPredefined(handle) {
		c.fail(*t.class, "a predefined %s cannot be freed", t.noun)
		return handle, nil
	}
	if object != nil {
		cell.set(0, *t.null)
	}
	return handle, object
}

func (t *table[T]) add(object *T) int {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	handle, place := t.slots.take()
	*place = object
	return handle
}

func (t *table[T]) remove(handle int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.slots.give(handle)
}
