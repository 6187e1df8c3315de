package xmpi

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/coll"
	"github.com/xmpi-go/xmpi/internal/mpi/group"
)

// Every call here is collective. Those that take no context send nothing, and so never wait.

// derivable is usable, and also refuses a communicator that is known to be revoked.
func (c *Comm) derivable() error {
	if err := c.usable(); err != nil || !c.Revoked() {
		return err
	}
	return ErrRevoked
}

// Dup returns a communicator with the same ranks and topology, and messages of its own.
func (c *Comm) Dup() (*Comm, error) {
	if err := c.derivable(); err != nil {
		return nil, err
	}
	c.engine.Lock()
	defer c.engine.Unlock()
	dup := c.session.wrap(c.coll.Dup())
	dup.topology = c.topology
	return dup, nil
}

// derive returns the communicator of a group, or nil if this rank is not in it.
func (c *Comm) derive(members *group.Group) *Comm {
	c.engine.Lock()
	defer c.engine.Unlock()
	context := c.coll.Derive()
	if !members.Has(c.engine.Rank()) {
		return nil
	}
	return c.session.newComm(context, members, nil)
}

// Split returns the communicator of the ranks that give the same color, in the order of their keys
// and then of their ranks; nil for the color Undefined. An intercommunicator splits into
// intercommunicators, and a color that only one side gives yields nil.
func (c *Comm) Split(ctx context.Context, color, key int) (*Comm, error) {
	if color < 0 && color != Undefined {
		return nil, fmt.Errorf("%w: color %d is negative", ErrArgument, color)
	}
	type choice struct{ color, key int }
	context, choices, err := deriveAndGather(ctx, c, choice{color, key})
	if err != nil || color == Undefined {
		return nil, err
	}
	pick := func(g *group.Group) *group.Group {
		ranks := g.Filter(func(rank int) bool { return choices(rank).color == color }).JobRanks()
		slices.SortStableFunc(ranks, func(a, b int) int { return cmp.Compare(choices(a).key, choices(b).key) })
		return group.Of(ranks)
	}
	if !c.IsInter() {
		return c.session.newComm(context, pick(c.local), nil), nil
	}
	if remote := pick(c.peers); remote.Size() > 0 {
		return c.session.newComm(context, pick(c.local), remote), nil
	}
	return nil, nil
}

// SplitByHost is Split with the host as the color. Its ranks can share memory.
func (c *Comm) SplitByHost(ctx context.Context, key int) (*Comm, error) {
	return c.Split(ctx, c.Host(), key)
}

// deriveAndGather derives a context, and learns a value from each rank of both groups, by its rank in
// the job.
func deriveAndGather[T any](ctx context.Context, c *Comm, mine T) (context uint64, of func(jobRank int) T, err error) {
	if err := c.usable(); err != nil {
		return 0, nil, err
	}
	c.engine.Lock()
	defer c.engine.Unlock()
	context, everyone := c.coll.Derive(), c.coll
	if c.IsInter() {
		everyone = c.session.collectives.NewComm(c.coll.Derive(), c.bothGroups(c.comesFirst()), nil)
		defer c.coll.PropagateRevoke(everyone.Context())()
	}
	values, err := coll.Allgather(ctx, everyone, mine)
	return context, func(jobRank int) T { return values[everyone.Group().Member(jobRank)] }, err
}

// Create returns the communicator of a group of this one's ranks; nil for a rank that is not in it.
// Ranks may give different groups if those are disjoint. In an intercommunicator each side gives a
// group of its own ranks, and the result joins the two.
func (c *Comm) Create(ctx context.Context, g Group) (*Comm, error) {
	if err := cmp.Or(c.derivable(), c.checkSubgroup(g)); err != nil {
		return nil, err
	}
	switch {
	case !c.IsInter():
		return c.derive(g.ranks()), nil
	case g.Rank() == Undefined:
		return c.Split(ctx, Undefined, 0)
	}
	return c.Split(ctx, 0, g.Rank())
}

func (c *Comm) checkSubgroup(g Group) error {
	if !c.local.Contains(g.ranks()) {
		return fmt.Errorf("%w: it has ranks that the communicator has not", ErrGroup)
	}
	return nil
}

// CreateGroup is Create, but collective over the group alone. The tag tells apart calls that are
// made at the same time.
func (c *Comm) CreateGroup(ctx context.Context, g Group, tag int) (*Comm, error) {
	if err := cmp.Or(c.usableIntra("CreateGroup"), c.derivable(), checkTag(tag), c.checkSubgroup(g)); err != nil || g.Rank() == Undefined {
		return nil, err
	}
	c.engine.Lock()
	defer c.engine.Unlock()
	bootstrap := c.session.bootstrapComm(g.members, "create group", c.context, uint64(tag))
	defer c.coll.PropagateRevoke(bootstrap.Context())()
	return c.session.createFromGroup(ctx, bootstrap)
}

// NewComm returns the communicator of a group; nil for a rank that is not in it. It is collective
// over the group, whose ranks give the same name. That tells apart calls made at the same time.
func (s *Session) NewComm(ctx context.Context, g Group, name string) (*Comm, error) {
	if err := s.usable(); err != nil || g.Rank() == Undefined {
		return nil, err
	}
	s.engine.Lock()
	defer s.engine.Unlock()
	c, err := s.createFromGroup(ctx, s.bootstrapComm(g.members, name))
	if err != nil {
		return nil, err
	}
	return s.connect(ctx, c)
}

// createFromGroup makes a communicator for ranks that share no count of calls. The first invents its
// context, and tells the others where they have agreed to listen. The caller holds the engine's lock.
func (s *Session) createFromGroup(ctx context.Context, bootstrap *coll.Comm) (*Comm, error) {
	context := []uint64{s.collectives.NewContext()}
	if err := coll.Bcast(ctx, bootstrap, context, 0); err != nil {
		return nil, err
	}
	return s.newComm(context[0], bootstrap.Group(), nil), nil
}

func (s *Session) bootstrapComm(members *group.Group, name string, numbers ...uint64) *coll.Comm {
	for _, word := range core.NameGroup(s.engine.Identity(), members) {
		numbers = append(numbers, uint64(word))
	}
	return s.collectives.NewComm(coll.Hash(name, append(numbers, uint64(members.Size()))...), members, nil)
}
