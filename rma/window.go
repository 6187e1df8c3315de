package rma

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/coll"
	"github.com/xmpi-go/xmpi/internal/mpi/group"
	"github.com/xmpi-go/xmpi/internal/mpi/segment"
)

// Flavor says where a window's memory comes from.
type Flavor uint8

// The flavors.
const (
	Created   Flavor = iota + 1 // the application's own
	Allocated                   // shared with the host's ranks and with its BPF program
	Shared                      // on one host, with each rank's part following the last
	Dynamic                     // attached piece by piece, and named by address
)

// Window is one rank's handle on a window. It is safe for concurrent use.
type Window struct {
	service      *Service
	engine       *core.Engine
	context      uint64
	group        *group.Group
	rank, ranks  int
	flavor       Flavor
	key          uint64
	sizes, units runs    // of the parts
	slots        runs    // of the hosts' segments in their BPF programs; nil if the window has none
	mapped       []*part // those that this process can reach, in order of rank
	own          *part
	segment      *segment.Segment // of the host, if the window has one
	oneHost      bool             // every part is mapped here
	bufferShare  int              // of maxBuffered

	// direct holds a rank's part while loads and stores may reach it with no more ado. It spans the
	// ranks of this host, the first of which is directFrom.
	direct     []atomic.Pointer[part]
	directFrom int
	flushes    atomic.Uint32

	// The engine's lock guards the rest.
	peers  map[int]*peer // by rank, from their first use
	known  []*peer       // the same, in order of first use
	recent *peer         // which spares a loop over one target the map
	global *globalLock   // nil if LockAll takes each part's lock
	epochs
	freed     bool
	sending   int // replies that still read the window
	receiving int // payloads that are still to land
	types     typeCache

	failure         error // of one of its ranks; see failure.go
	unwatch         func()
	releaseProgress func()

	attached regions
}

// epochs is the state that decides which calls are allowed.
type epochs struct {
	fences       uint32 // finished
	fenced       bool   // an operation now would belong to a fence epoch
	fencePending bool   // and one has been started
	fencing      bool   // a fence has begun, and has not finished

	started, posted  bool
	targets, origins []*peer // of Start and of Post

	locks       int // held or awaited
	lockedAll   bool
	holdsAll    bool // by NoCheck or the global lock, and so with no part's lock
	holdsGlobal bool // by LockAll
}

// Rank returns this process's rank in the window.
func (w *Window) Rank() int { return w.rank }

// Flavor returns how the window was made.
func (w *Window) Flavor() Flavor { return w.flavor }

// Memory returns this rank's part, which is empty in a dynamic window.
func (w *Window) Memory() []byte { return w.own.memory }

// Query returns a rank's displacement unit, and its part if loads and stores can reach it.
// NullRank stands for the first rank whose part is not empty.
func (w *Window) Query(rank int) (memory []byte, unit int, err error) {
	if rank == coll.NullRank {
		r, _ := w.sizes.find(func(size int) bool { return size > 0 })
		rank = r.first
	}
	switch {
	case w.flavor == Dynamic:
		return nil, 0, ErrFlavor
	case uint(rank) >= uint(w.ranks):
		return nil, 0, w.badRank(rank)
	case w.oneHost || rank == w.rank:
		return w.partOf(rank).memory, w.units.of(rank), nil
	}
	return nil, w.units.of(rank), nil
}

// partOf returns nil if a rank's part is out of this process's reach.
func (w *Window) partOf(rank int) *part {
	if i, found := slices.BinarySearchFunc(w.mapped, rank, func(p *part, rank int) int { return p.rank - rank }); found {
		return w.mapped[i]
	}
	return nil
}

// wait is where every call of this package blocks.
func (w *Window) wait(ctx context.Context, until core.Condition) error {
	if err := w.engine.Wait(ctx, until); err != nil || w.failure == nil {
		return err
	}
	return w.awaitIdle(ctx)
}

// Free releases the window once every rank has called it. If ctx ends first, call it again. With a
// Failure it has released the window too.
func (w *Window) Free(ctx context.Context) error {
	w.engine.Lock()
	defer w.engine.Unlock()
	err := w.leave(ctx)
	if err == nil {
		return w.close()
	}
	if errors.Is(err, core.ErrFailed) && !w.freed {
		return errors.Join(err, w.close())
	}
	return err
}

func (w *Window) leave(ctx context.Context) error {
	switch {
	case w.freed:
		return ErrFreed
	case w.failure != nil:
		return w.awaitIdle(ctx)
	case w.locks > 0 || w.lockedAll || w.started || w.posted || w.fencePending || w.fencing:
		return epochError("a window cannot be freed inside an epoch")
	}
	for _, p := range w.known {
		if err := w.wait(ctx, &p.lock); err != nil {
			return err
		}
	}
	if w.global != nil { // the barrier awaits only steps that have begun
		if err := w.wait(ctx, w.global); err != nil {
			return err
		}
	}
	return w.barrier(ctx, true)
}

func (w *Window) close() (err error) {
	w.freed = true
	w.unwatch()
	w.releaseProgress()
	if w.failure == nil { // else ranks that have not heard yet may still send
		w.engine.Handle(w.context, nil)
	} else {
		w.engine.Handle(w.context, ignore)
	}
	if w.service.windows[w.key] == w {
		w.own.control.key.Store(0)
		delete(w.service.windows, w.key)
	}
	if w.segment != nil {
		w.unlocked(func() { err = w.segment.Close() })
	}
	return err
}
