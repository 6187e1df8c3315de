package xmpi

import (
	"context"
	"fmt"
	"math"
	"sync/atomic"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/coll"
	"github.com/xmpi-go/xmpi/internal/mpi/group"
)

const (
	// AnySource, in a receive or probe, matches every rank.
	AnySource = core.Any
	// AnyTag, in a receive or probe, matches every tag.
	AnyTag = core.Any
	// NullRank is a peer with whom every operation succeeds at once and moves nothing.
	NullRank = coll.NullRank
	// Undefined stands for a rank, index or count where there is none.
	Undefined = group.Undefined
	// MaxTag is the largest tag; the smallest is zero.
	MaxTag = math.MaxInt32
)

// Comm is a communicator: a group of ranks, and a space of messages of its own. In an
// intercommunicator there are two groups, and the ranks of one name those of the other.
type Comm struct {
	session *Session
	engine  *core.Engine
	context uint64       // of the application's messages; with core.Internal, of the library's
	local   *group.Group // the group that rank is in
	peers   *group.Group // the group that sources and destinations are in
	rank    int

	coll     *coll.Comm
	topology topology
	freed    atomic.Bool

	// Under the engine's lock.
	sendBuffer      *sendBuffer
	recovery        recoveryState
	finalizeBarrier *finalizeBarrier // if it was made from a group
}

// newComm returns a communicator of a group that this rank is in. remote is nil, or the other group
// of an intercommunicator.
func (s *Session) newComm(context uint64, local, remote *group.Group) *Comm {
	return s.wrap(s.collectives.NewComm(context, local, remote))
}

func (s *Session) wrap(c *coll.Comm) *Comm {
	return &Comm{session: s, engine: s.engine, context: c.Context(), local: c.Group(), peers: c.Peers(), rank: c.Rank(), coll: c}
}

// Rank returns this process's rank, from 0 to Size-1.
func (c *Comm) Rank() int { return c.rank }

// Size returns the number of ranks.
func (c *Comm) Size() int { return c.local.Size() }

// IsInter reports whether this is an intercommunicator.
func (c *Comm) IsInter() bool { return c.coll.IsInter() }

// RemoteSize returns the number of ranks that can be a source or destination: those of the other
// group of an intercommunicator, or else Size.
func (c *Comm) RemoteSize() int { return c.peers.Size() }

// Group returns the group that this rank is in.
func (c *Comm) Group() Group { return Group{c.session, c.local} }

// RemoteGroup returns the group that RemoteSize counts.
func (c *Comm) RemoteGroup() Group { return Group{c.session, c.peers} }

// Host returns the number of this rank's host in its world, from 0. A communicator of several worlds numbers its own
// hosts, and takes those of different jobs to differ.
func (c *Comm) Host() int {
	hosts, size := c.session.hosts, c.engine.Size()
	if c.local.Below(size) && c.peers.Below(size) {
		return hosts.Of(c.engine.Rank())
	}
	all := c.everyone()
	return group.Place(all.Size(), func(rank int) int { return hosts.Of(all.JobRank(rank)) }).Of(all.Member(c.engine.Rank()))
}

// Compare returns Identical for one communicator, Congruent for two with identical groups, and
// otherwise the worse of what their local and their remote groups give.
func (c *Comm) Compare(other *Comm) Comparison {
	if c == other {
		return Identical
	}
	return max(Congruent, c.Group().Compare(other.Group()), c.RemoteGroup().Compare(other.RemoteGroup()))
}

// Free refuses new operations on the communicator. Those under way complete, and persistent
// requests can still be started. It waits for nothing. One that is not freed is garbage collected.
func (c *Comm) Free() error {
	if c.freed.Swap(true) {
		return errFreed
	}
	return nil
}

// Disconnect is Barrier and Free. The session's Finalize then does not wait for these ranks.
func (c *Comm) Disconnect(ctx context.Context) error {
	if err := c.Barrier(ctx); err != nil {
		return err
	}
	c.session.disconnect(c)
	return c.Free()
}

var errFreed = fmt.Errorf("%w: it was freed", ErrComm)

// usable refuses a communicator that has been freed, or whose session has ended.
func (c *Comm) usable() error {
	if c.freed.Load() {
		return errFreed
	}
	return c.session.usable()
}

// usableIntra is usable, and also refuses an intercommunicator.
func (c *Comm) usableIntra(call string) error {
	if c.IsInter() {
		return fmt.Errorf("%w: %s is not defined for an intercommunicator", ErrComm, call)
	}
	return c.usable()
}

// Thresholds returns a table of the lanes to a rank, and of the sizes at which protocols change.
func (c *Comm) Thresholds(rank int) (string, error) {
	if uint(rank) >= uint(c.peers.Size()) {
		return "", c.badRank("rank", rank)
	}
	c.engine.Lock()
	defer c.engine.Unlock()
	return c.engine.Thresholds(c.peers.JobRank(rank))
}

func (c *Comm) checkSend(to, tag int) error {
	if err := c.usable(); err != nil {
		return err
	}
	if uint(to) >= uint(c.peers.Size()) && to != NullRank {
		return c.badRank("destination", to)
	}
	return checkTag(tag)
}

func (c *Comm) checkRecv(from, tag int) error {
	if err := c.usable(); err != nil {
		return err
	}
	if uint(from) >= uint(c.peers.Size()) && from != NullRank && from != AnySource {
		return c.badRank("source", from)
	}
	if tag == AnyTag {
		return nil
	}
	return checkTag(tag)
}

func checkTag(tag int) error {
	if uint(tag) > MaxTag {
		return badTag(tag)
	}
	return nil
}

func badTag(tag int) error { return fmt.Errorf("%w: %d is not from 0 to %d", ErrTag, tag, MaxTag) }

func (c *Comm) badRank(role string, rank int) error {
	return fmt.Errorf("%w: %s %d is not from 0 to %d", ErrRank, role, rank, c.peers.Size()-1)
}

// source returns the engine's name for a checked source other than NullRank.
func (c *Comm) source(from int) int {
	if from == AnySource {
		return core.Any
	}
	return c.peers.JobRank(from)
}
