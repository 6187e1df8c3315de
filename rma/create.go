package rma

import (
	"context"
	"crypto/rand"
	"fmt"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/coll"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
)

// Config describes one rank's part of a new window.
type Config struct {
	Flavor Flavor
	Memory []byte // of a Created window
	Size   int    // of an Allocated or Shared one
	Unit   int    // the bytes in one step of displacement
}

// maxPart keeps sums of sizes from overflowing.
const maxPart = 1 << 48

// Open makes a window. Every rank of the team calls it, and if one fails, all do.
func (s *Service) Open(ctx context.Context, team *coll.Comm, config Config) (_ *Window, err error) {
	s.engine.Lock()
	defer s.engine.Unlock()
	ranks := team.Group().Size()
	w := &Window{
		service: s, engine: s.engine, context: team.Derive() | core.Internal, group: team.Group(), rank: team.Rank(),
		ranks: ranks, flavor: config.Flavor, peers: map[int]*peer{},
		bufferShare: min(max(maxBuffered/ranks, minBufferShare), maxBufferShare),
	}
	if ranks > maxLockEach {
		w.global = newGlobalLock(w)
	}
	w.unwatch, w.releaseProgress = s.engine.OnFailure(w.onFailure), s.engine.KeepProgress()
	defer func() {
		if err != nil { // after a failure, other ranks may have got their window
			w.unwatch()
			w.releaseProgress()
			s.engine.Handle(w.context, ignore)
		}
	}()
	if config.Flavor == Created {
		config.Size = len(config.Memory)
	}
	if err := w.exchangePartInfo(ctx, team, config); err != nil {
		return nil, err
	}
	if config.Flavor == Allocated || config.Flavor == Shared {
		if err := w.allocate(ctx, team); err != nil {
			return nil, err
		}
	} else {
		w.own = &part{rank: w.rank, memory: config.Memory, unit: config.Unit, control: new(control)}
		w.mapped = []*part{w.own}
	}
	for _, f := range s.engine.Failures() {
		w.onFailure(f)
	}
	w.engine.Handle(w.context, w.handle)
	return w, nil
}

// exchangePartInfo tells every rank of every part, and agrees on the window's key. That is random, so no
// frame for a freed window can reach a later one.
func (w *Window) exchangePartInfo(ctx context.Context, team *coll.Comm, config Config) (err error) {
	var random [8]byte
	rand.Read(random[:])
	if err := coll.Bcast(ctx, team, random[:], 0); err != nil {
		return err
	}
	w.key = le.Uint64(random[:]) | 1
	if w.sizes, err = gather(ctx, team, config.Size); err != nil {
		return err
	}
	if w.units, err = gather(ctx, team, config.Unit); err != nil {
		return err
	}
	if r, found := w.sizes.find(func(size int) bool { return size < 0 }); found {
		return fmt.Errorf("%w: rank %d gives a window of %d bytes", datatype.ErrArgument, r.first, r.value)
	}
	if r, found := w.units.find(func(unit int) bool { return unit <= 0 }); found {
		return fmt.Errorf("%w: rank %d gives a window in units of %d bytes", datatype.ErrArgument, r.first, r.value)
	}
	if r, found := w.sizes.find(func(size int) bool { return size > maxPart }); found {
		return fmt.Errorf("%w: rank %d asks for %d bytes", ErrMemory, r.first, r.value)
	}
	return nil
}
