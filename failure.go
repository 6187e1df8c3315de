package xmpi

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/group"
	"github.com/xmpi-go/xmpi/internal/mpi/ulfm"
)

// A failed rank ends the job, unless it was started with xmpi-run --keep-going. Then operations
// that depend on the rank return its Failure, and the calls here and in agree.go let the survivors
// recover.

// Failure is the error of an operation that depends on a failed rank. Its Rank is in the world.
type Failure = core.Failure

var (
	// ErrFailed is wrapped by every Failure.
	ErrFailed = core.ErrFailed
	// ErrRevoked means that a rank has called Revoke on the communicator.
	ErrRevoked = core.ErrRevoked
	// ErrPending means that a receive with KeepPending is still posted, but that its message might
	// have come from a rank that has failed. It comes with that rank's Failure.
	ErrPending = errors.New("xmpi: the receive is still pending")
)

// recoveryState is a communicator's part in recovery. The engine's lock guards it.
type recoveryState struct {
	acknowledged int // so many of failures
	agreements   uint64
	last         *ulfm.Agreement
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

// sourceError returns the reason not to wait for a message from a checked source, or nil.
func (c *Comm) sourceError(from int) error {
	if err := cmp.Or(c.session.usable(), c.engine.PeerError(c.source(from), c.context)); err != nil || from != AnySource {
		return err
	}
	return c.unacknowledged()
}

// unacknowledged returns the first Failure among the sources that Acknowledge has not accepted.
func (c *Comm) unacknowledged() error {
	for _, f := range c.failures()[c.recovery.acknowledged:] {
		if c.peers.Has(f.Rank) {
			return f
		}
	}
	return nil
}

// interrupted returns the reason not to wait for a request that is under way, or nil.
func (r *Request) interrupted() error {
	if !r.keepsPending() || !r.core.Unmatched() {
		return nil
	}
	if f := r.receiver.unacknowledged(); f != nil {
		return fmt.Errorf("%w: %w", ErrPending, f)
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

// everyone returns the ranks of both groups, in an order that all agree on.
func (c *Comm) everyone() *group.Group {
	if c.IsInter() {
		return c.bothGroups(c.comesFirst())
	}
	return c.local
}
