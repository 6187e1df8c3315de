package link

import (
	"cmp"
	"slices"
	"sync"

	"github.com/xmpi-go/xmpi/proto"
)

// A world is the ranks that started together: those of one MPI_COMM_WORLD. Each has a key of its own. A process
// numbers the ranks of its own world from zero, and those of others after them, in the order in which it meets them.
// So those numbers are its own affair, and what it sends has Names in their place.

// Identity is a rank's place in its world.
type Identity struct {
	Key        proto.JobKey
	Rank, Size int
	// Others is nil if the rank can meet no other world.
	Others *Worlds
}

// Name stands for the same rank in every process.
type Name struct {
	World proto.JobKey
	Rank  int // in that world
}

// Compare puts names in an order that is the same everywhere.
func (n Name) Compare(other Name) int {
	return cmp.Or(cmp.Compare(n.World, other.World), cmp.Compare(n.Rank, other.Rank))
}

// World is one as a process numbers it.
type World struct {
	Key         proto.JobKey
	First, Size int
}

// Worlds are the others that a process has met. They are safe for concurrent use.
type Worlds struct {
	mutex   sync.RWMutex
	inOrder []World
	byKey   map[proto.JobKey]World
}

// Meet returns a world, and numbers its ranks if it is new.
func (id *Identity) Meet(key proto.JobKey, size int) World {
	if key == id.Key {
		return World{key, 0, id.Size}
	}
	o := id.Others
	o.mutex.Lock()
	defer o.mutex.Unlock()
	w, known := o.byKey[key]
	if !known {
		if o.byKey == nil {
			o.byKey = map[proto.JobKey]World{}
		}
		w = World{key, o.end(id.Size), size}
		o.inOrder, o.byKey[key] = append(o.inOrder, w), w
	}
	return w
}

func (o *Worlds) end(own int) int {
	if len(o.inOrder) == 0 {
		return own
	}
	last := o.inOrder[len(o.inOrder)-1]
	return last.First + last.Size
}

// Known returns how many ranks have a number.
func (id *Identity) Known() int {
	if id.Others == nil {
		return id.Size
	}
	id.Others.mutex.RLock()
	defer id.Others.mutex.RUnlock()
	return id.Others.end(id.Size)
}

// World returns the world with a key, or one of no ranks.
func (id *Identity) World(key proto.JobKey) World {
	switch {
	case key == id.Key:
		return World{key, 0, id.Size}
	case id.Others == nil:
		return World{}
	}
	id.Others.mutex.RLock()
	defer id.Others.mutex.RUnlock()
	return id.Others.byKey[key]
}

// WorldOf returns the world of a rank that has a number.
func (id *Identity) WorldOf(rank int) World {
	if rank < id.Size || id.Others == nil {
		return World{id.Key, 0, id.Size}
	}
	o := id.Others
	o.mutex.RLock()
	defer o.mutex.RUnlock()
	after, _ := slices.BinarySearchFunc(o.inOrder, rank+1, func(w World, first int) int { return w.First - first })
	return o.inOrder[after-1]
}

// Name returns that of a rank that has a number.
func (id *Identity) Name(rank int) Name {
	w := id.WorldOf(rank)
	return Name{w.Key, rank - w.First}
}

// Number undoes Name. It reports false for a rank of no world that is known.
func (id *Identity) Number(name Name) (rank int, ok bool) {
	w := id.World(name.World)
	return w.First + name.Rank, uint(name.Rank) < uint(w.Size)
}

// A frame between two worlds has each end's rank in its own world, and the XOR of their keys. So its receiver
// can tell the sender's world, and neither needs to know how the other numbers it.

// HeaderTo returns the key, source and destination of a frame to a peer.
func (id *Identity) HeaderTo(peer int) proto.Header {
	h := proto.Header{Key: id.Key, Source: uint32(id.Rank), Destination: uint32(peer)}
	if peer >= id.Size {
		h.Key, h.Destination = id.across(peer)
	}
	return h
}

func (id *Identity) across(peer int) (proto.JobKey, uint32) {
	name := id.Name(peer)
	if name.World == id.Key {
		return id.Key, uint32(peer)
	}
	return id.Key ^ name.World, uint32(name.Rank)
}

// Sender returns the number of the rank that a frame says it is from. It reports false unless there is such a
// rank, and the frame is for this one.
func (id *Identity) Sender(h *proto.Header) (rank int, ok bool) {
	switch {
	case h.Destination != uint32(id.Rank):
		return 0, false
	case h.Key == id.Key:
		return int(h.Source), h.Source < uint32(id.Size)
	}
	rank, ok = id.Number(Name{h.Key ^ id.Key, int(h.Source)})
	return rank, ok && rank >= id.Size
}
