package xmpi

import (
	"context"
	"fmt"
	"math"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/group"
)

const (
	// AnySource, in a receive or probe, matches every rank.
	AnySource = core.Any
	// AnyTag, in a receive or probe, matches every tag.
	AnyTag = core.Any
	// NullRank is a peer with whom every operation succeeds at once and moves nothing.
	NullRank = -2
	// Undefined stands for a rank, index or count where there is none.
	Undefined = group.Undefined
	// MaxTag is the largest tag; the smallest is zero.
	MaxTag = math.MaxInt32
)

// Comm is a communicator: a group of ranks, and a space of messages of its own.
type Comm struct {
	session *Session
	engine  *core.Engine
	context uint64       // of the application's messages; with core.Internal, of the library's
	local   *group.Group // the group that rank is in
	peers   *group.Group // the group that sources and destinations are in
	rank    int

	sendBuffer *sendBuffer // under the engine's lock
}

// Rank returns this process's rank, from 0 to Size-1.
func (c *Comm) Rank() int { return c.rank }

// Size returns the number of ranks.
func (c *Comm) Size() int { return c.local.Size() }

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
	if uint(to) >= uint(c.peers.Size()) && to != NullRank {
		return c.badRank("destination", to)
	}
	return checkTag(tag)
}

func (c *Comm) checkRecv(from, tag int) error {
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

// Barrier returns when every rank has called it.
func (c *Comm) Barrier(ctx context.Context) error {
	e := c.engine
	e.Lock()
	defer e.Unlock()
	for step, n := 1, c.Size(); step < n; step *= 2 {
		out, in := e.NewRequest(), e.NewRequest()
		e.Send(out, c.local.JobRank((c.rank+step)%n), c.context|core.Internal, 0, core.Buffer{}, core.Standard)
		e.Recv(in, c.local.JobRank((c.rank+n-step)%n), c.context|core.Internal, 0, core.Buffer{})
		if err := e.Wait(ctx, in); err != nil {
			return err
		}
		e.Recycle(out)
		e.Recycle(in)
	}
	return nil
}
