package xmpi

import (
	"context"

	"github.com/xmpi-go/xmpi/internal/mpi/coll"
	"github.com/xmpi-go/xmpi/internal/mpi/group"
	"github.com/xmpi-go/xmpi/internal/mpi/ulfm"
)

// Agree returns the AND of the flags of the ranks that live, or in an intercommunicator of the other
// group's. It is collective, and every survivor gets the same, whoever fails meanwhile. That holds
// for the error too: a Failure, beside the flag, if one had not been acknowledged by all.
func (c *Comm) Agree(ctx context.Context, flag uint32) (uint32, error) {
	result := new(uint32)
	*result = flag
	r, err := c.Iagree(result)
	if err != nil {
		return flag, err
	}
	status, err := r.Wait(ctx)
	if err != nil && status.Err == nil {
		return flag, err
	}
	return *result, err
}

// Iagree starts an Agree, whose result replaces the flag.
func (c *Comm) Iagree(flag *uint32) (*Request, error) {
	mine, theirs := 0, 0
	if c.IsInter() && c.comesFirst() {
		theirs = 1
	} else if c.IsInter() {
		mine = 1
	}
	flags := [2]uint32{1<<32 - 1, 1<<32 - 1}
	flags[mine] = *flag
	return c.agree(flags, func(_ uint64, decision *ulfm.Ballot) error {
		*flag = decision.Flags[theirs]
		if f := c.engine.Failure(decision.Unacknowledged); f != nil {
			return f
		}
		return nil
	})
}

// Shrink returns a communicator of the ranks that live, in their order. It is collective, and every
// survivor gets the same, whoever fails meanwhile; such a rank may then still be in it.
func (c *Comm) Shrink(ctx context.Context) (*Comm, error) {
	shrunk := new(*Comm)
	r, err := c.Ishrink(shrunk)
	if err == nil {
		_, err = r.Wait(ctx)
	}
	if err != nil {
		return nil, err
	}
	return *shrunk, nil
}

// Ishrink starts a Shrink, which stores its result in shrunk.
func (c *Comm) Ishrink(shrunk **Comm) (*Request, error) {
	return c.agree([2]uint32{}, func(id uint64, decision *ulfm.Ballot) error {
		failed := group.Of(decision.Failed)
		var remote *group.Group
		if c.IsInter() {
			remote = c.peers.Difference(failed)
		}
		// A rank that died with an earlier decision, of other failures, must not share the context.
		for _, rank := range decision.Failed {
			id = coll.Hash("without", id, uint64(c.everyone().Member(rank)))
		}
		*shrunk = c.session.newComm(coll.Hash("shrunk", id), c.local.Difference(failed), remote)
		return nil
	})
}

// agree starts an agreement. conclude runs under the lock, and gives the request its error.
func (c *Comm) agree(flags [2]uint32, conclude func(id uint64, decision *ulfm.Ballot) error) (*Request, error) {
	if err := c.usable(); err != nil {
		return nil, err
	}
	c.engine.Lock()
	defer c.engine.Unlock()
	state, r := &c.recovery, c.session.newRequest()
	r.core.Start()
	// Agreements have a count of their own: ranks leave a broken communicator after different
	// numbers of other collectives.
	state.agreements++
	id := coll.Hash("agreement", c.context, state.agreements)
	vote := ulfm.Ballot{Flags: flags, Failed: ranksOf(c.failures()[:state.acknowledged])}
	state.last = c.session.recovery.Agree(id, state.last, c.everyone(), vote, func(decision *ulfm.Ballot) {
		r.core.Status.Err = conclude(id, decision)
		c.engine.Complete(&r.core)
	})
	c.engine.Flush()
	return r, nil
}
