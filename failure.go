package xmpi

import (
	"cmp"
	"context"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/coll"
	"github.com/xmpi-go/xmpi/internal/group"
	"github.com/xmpi-go/xmpi/internal/recovery"
)

// A failed rank ends the job, unless it was started with xmpi-run --keep-going. Then operations
// that depend on the rank return its Failure, and the calls here let the survivors recover.

// Failure is the error of an operation that depends on a failed rank. Its Rank is in the world.
type Failure = core.Failure

var (
	// ErrFailed is wrapped by every Failure.
	ErrFailed = core.ErrFailed
	// ErrRevoked means that a rank has called Revoke on the communicator.
	ErrRevoked = core.ErrRevoked
)

// recoveryState is a communicator's part in recovery. The engine's lock guards it.
type recoveryState struct {
	acknowledged int // so many of failures
	agreements   uint64
	last         *recovery.Agreement
}

// failures returns those of the communicator's ranks, in the order in which they became known.
func (c *Comm) failures() (failures []*Failure) {
	for _, f := range c.engine.Failures() {
		if c.peers.Has(f.Rank) || c.local.Has(f.Rank) {
			failures = append(failures, f)
		}
	}
	return failures
}

func ranksOf(failures []*Failure) (ranks []int) {
	for _, f := range failures {
		ranks = append(ranks, f.Rank)
	}
	return ranks
}

// Failed returns the ranks of the communicator that this rank knows to have failed, in the order in
// which it learned of them.
func (c *Comm) Failed() Group {
	c.engine.Lock()
	defer c.engine.Unlock()
	return Group{c.session, group.Of(ranksOf(c.failures()))}
}

// Acknowledge accepts the first n of the failures in Failed, or all if there are fewer, and returns
// how many are accepted now. Receives from AnySource, and Agree, fail only for the others.
func (c *Comm) Acknowledge(n int) int {
	c.engine.Lock()
	defer c.engine.Unlock()
	c.recovery.acknowledged = max(c.recovery.acknowledged, min(n, len(c.failures())))
	return c.recovery.acknowledged
}

// hopeless returns the reason not to wait for a message from a checked source, or nil.
func (c *Comm) hopeless(from int) error {
	if err := cmp.Or(c.session.usable(), c.engine.Hopeless(c.source(from), c.context)); err != nil || from != AnySource {
		return err
	}
	for _, f := range c.failures()[c.recovery.acknowledged:] {
		if c.peers.Has(f.Rank) {
			return f
		}
	}
	return nil
}

// Revoke makes every operation on the communicator fail with ErrRevoked, on all its ranks and
// whether it is waiting or comes later, except Agree and Shrink. One rank calls it, to stop those
// that wait for it when it turns to recovery.
func (c *Comm) Revoke() error {
	if err := c.usable(); err != nil {
		return err
	}
	c.engine.Lock()
	defer c.engine.Unlock()
	c.session.recovery.Revoke(c.context, c.everyone())
	return nil
}

// Revoked reports whether this rank has heard of a Revoke.
func (c *Comm) Revoked() bool {
	c.engine.Lock()
	defer c.engine.Unlock()
	return c.engine.Revoked(c.context)
}

// everyone returns the job ranks of both groups, in an order that all agree on.
func (c *Comm) everyone() []int {
	if c.IsInter() {
		return c.bothGroups(c.comesFirst()).JobRanks()
	}
	return c.local.JobRanks()
}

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
	return c.agree(flags, func(_ uint64, decision *recovery.Ballot) error {
		*flag = decision.Flags[theirs]
		if f := c.engine.Failure(decision.Surprise); f != nil {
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
	return c.agree([2]uint32{}, func(id uint64, decision *recovery.Ballot) error {
		failed := group.Of(decision.Failed)
		var remote *group.Group
		if c.IsInter() {
			remote = c.peers.Difference(failed)
		}
		// A rank that died with an earlier decision, of other failures, must not share the context.
		for _, rank := range decision.Failed {
			id = coll.Hash("without", id, uint64(rank))
		}
		*shrunk = c.session.newComm(coll.Hash("shrunk", id), c.local.Difference(failed), remote)
		return nil
	})
}

// agree starts an agreement. conclude runs under the lock, and gives the request its error.
func (c *Comm) agree(flags [2]uint32, conclude func(id uint64, decision *recovery.Ballot) error) (*Request, error) {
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
	vote := recovery.Ballot{Flags: flags, Failed: ranksOf(c.failures()[:state.acknowledged])}
	state.last = c.session.recovery.Agree(id, state.last, c.everyone(), vote, func(decision *recovery.Ballot) {
		r.core.Status.Err = conclude(id, decision)
		c.engine.Complete(&r.core)
	})
	c.engine.Flush()
	return r, nil
}
