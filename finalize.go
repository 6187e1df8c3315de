package xmpi

import (
	"context"
	"errors"
	"slices"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/coll"
	"github.com/xmpi-go/xmpi/internal/mpi/group"
)

// finalizeBarrier is run by Finalize with the other ranks' sessions. Free must not end it,
// since derived communicators and requests live on. So that making and freeing communicators costs
// no memory, all of those between the same sessions share one.
type finalizeBarrier struct {
	ranks *coll.Comm
	comms int // that are not disconnected
}

// connect has Finalize wait for a new communicator's ranks. It is collective over them all. The
// caller holds the engine's lock.
func (s *Session) connect(ctx context.Context, c *Comm) (*Comm, error) {
	members := c.local
	if c.IsInter() {
		members = group.Of(slices.SortedFunc(slices.Values(slices.Concat(c.local.JobRanks(), c.peers.JobRanks())), s.compareRanks))
	}
	if s.identity == 0 {
		s.identity = s.collectives.NewContext()
	}
	ranks := s.collectives.NewComm(c.coll.Derive(), members, nil)
	sessions := []uint64{coll.Hash("session", s.identity, uint64(ranks.Rank()))}
	if err := coll.Allreduce(ctx, ranks, sessions, BitXor); err != nil {
		return nil, err
	}
	shared := coll.Hash("finalize", sessions[0])
	if s.finalizeBarriers[shared] == nil {
		s.finalizeBarriers[shared] = &finalizeBarrier{ranks: s.collectives.NewComm(shared, members, nil)}
	}
	c.finalizeBarrier = s.finalizeBarriers[shared]
	c.finalizeBarrier.comms++
	return c, nil
}

func (s *Session) disconnect(c *Comm) {
	s.engine.Lock()
	defer s.engine.Unlock()
	if f := c.finalizeBarrier; f != nil {
		f.comms--
		if f.comms == 0 {
			delete(s.finalizeBarriers, f.ranks.Context())
		}
	}
}

// runFinalizeBarriers runs its barriers all at once, since ranks need not agree on an order.
func (s *Session) runFinalizeBarriers() (err error) {
	s.engine.Lock()
	defer s.engine.Unlock()
	barriers := make([]core.Request, 0, len(s.finalizeBarriers))
	for _, f := range s.finalizeBarriers {
		barriers = barriers[:len(barriers)+1]
		schedule := f.ranks.Plan()
		schedule.Barrier()
		schedule.Start(&barriers[len(barriers)-1])
	}
	for i := range barriers {
		err = errors.Join(err, s.engine.Wait(context.Background(), &barriers[i]))
		// Nobody waits for a failed rank, so one of another world may have left the barrier early, and exited.
		if result := barriers[i].Status.Err; !errors.Is(result, ErrFailed) && !errors.Is(result, ErrUnreachable) {
			err = errors.Join(err, result)
		}
	}
	clear(s.finalizeBarriers)
	return err
}
