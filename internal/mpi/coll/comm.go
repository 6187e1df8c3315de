// Package coll has the collective operations.
//
// An algorithm does not communicate: it writes one rank's part of a collective into a Schedule, a
// list of sends, receives, waits and local steps. The schedule is then run to its end, started in
// the background, or kept and started many times.
//
// Algorithms are chosen from what all ranks agree on: the number of bytes, the ranks and their
// hosts, and whether the operation commutes. They check no arguments, but ranks that
// disagree on a size find that out: see CheckSizes.
//
// Everything here runs under the engine's lock, unless it says otherwise.
package coll

import (
	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/group"
	"github.com/xmpi-go/xmpi/internal/pool"
)

// Buffer is the memory of one message.
type Buffer = core.Buffer

// Ranks with a special meaning.
const (
	// NullRank is a neighbour that is not there, or the root as others in its group of an
	// intercommunicator name it.
	NullRank = -2
	// Root is how the root of an intercommunicator's collective names itself.
	Root = -3
)

// Runtime is what the collectives of all the communicators of a process share.
type Runtime struct {
	Engine *core.Engine
	Hosts  group.Hosts

	mismatches
	discard  [1]byte // takes what comes in place of an empty message
	bytes    pool.Bytes
	spare    []*Schedule
	offsets  []int // of the allgather that is being planned
	contexts uint64
	sharer   *stepList // the one that has this rank's shared memory
}

// isLocal reports whether a rank of the job is on this rank's host.
func (p *Runtime) isLocal(rank int) bool { return p.Hosts.Of(rank) == p.Hosts.Of(p.Engine.Rank()) }

// Comm is the collective side of a communicator. Its ranks make their calls in the same order.
type Comm struct {
	runtime *Runtime
	context uint64
	local   team
	remote  *group.Group // nil unless it is an intercommunicator
	layout  *layout
	cache   *planCache

	blocking, nonblocking *sequence
	persistent            uint32 // how many have been made
	derived               uint64
}

// NewComm returns a communicator of a group that this rank is in. remote is nil, or the other group
// of an intercommunicator. It needs no lock.
func (p *Runtime) NewComm(context uint64, local, remote *group.Group) *Comm {
	return p.newComm(context, team{local, local.Member(p.Engine.Rank())}, remote, new(layout))
}

func (p *Runtime) newComm(context uint64, local team, remote *group.Group, layout *layout) *Comm {
	return &Comm{
		runtime: p, context: context | core.Internal, local: local, remote: remote, layout: layout,
		blocking: &sequence{id: blockingForm}, nonblocking: &sequence{id: nonblockingForm},
	}
}

// Dup returns a communicator of the same ranks with a context from Derive.
func (c *Comm) Dup() *Comm { return c.runtime.newComm(c.Derive(), c.local, c.remote, c.layout) }

// Context returns the communicator's context, without core.Internal. Collectives use it with.
func (c *Comm) Context() uint64 { return c.context &^ core.Internal }

// Group returns the group that this rank is in.
func (c *Comm) Group() *group.Group { return c.local.Group }

// Rank returns this rank's number in its group.
func (c *Comm) Rank() int { return c.local.me }

// Size returns the number of ranks in this rank's group.
func (c *Comm) Size() int { return c.local.Size() }

// IsInter reports whether this is an intercommunicator.
func (c *Comm) IsInter() bool { return c.remote != nil }

// Peers returns the group that blocks go to and come from.
func (c *Comm) Peers() *group.Group {
	if c.remote != nil {
		return c.remote
	}
	return c.local.Group
}

// team is the ranks that run an algorithm together.
type team struct {
	*group.Group
	me int
}
