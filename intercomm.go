package xmpi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/xmpi-go/xmpi/internal/mpi/coll"
	"github.com/xmpi-go/xmpi/internal/mpi/group"
)

// NewIntercomm joins this communicator's group to a disjoint one, which makes the same call. Each
// names a leader. Only the leaders use bridge, in which the other is remoteLeader, and the tag.
func (c *Comm) NewIntercomm(ctx context.Context, leader int, bridge *Comm, remoteLeader, tag int) (*Comm, error) {
	if err := cmp.Or(c.usableIntra("NewIntercomm"), checkMember(leader, c.Size())); err != nil {
		return nil, err
	}
	var link leaderLink
	switch {
	case c.rank != leader:
	case bridge == nil:
		link.err = fmt.Errorf("%w: the leader's bridge is nil", ErrComm)
	default:
		link.err = cmp.Or(bridge.usable(), checkMember(remoteLeader, bridge.RemoteSize()), checkTag(tag))
		if link.err == nil {
			link.context, link.jobRank = coll.Hash("bridge", bridge.context, uint64(tag)), bridge.peers.JobRank(remoteLeader)
		}
	}
	c.engine.Lock()
	defer c.engine.Unlock()
	if c.rank == leader && link.err == nil {
		defer bridge.coll.PropagateRevoke(link.context)()
	}
	return c.session.join(ctx, c.coll, leader, link)
}

// NewIntercomm is Comm.NewIntercomm for groups, with a name as in NewComm. Only the leader uses
// remote and remoteLeader. It returns nil for a rank that is not in local.
func (s *Session) NewIntercomm(ctx context.Context, local Group, leader int, remote Group, remoteLeader int, name string) (*Comm, error) {
	if err := s.usable(); err != nil || local.Rank() == Undefined {
		return nil, err
	}
	if err := checkMember(leader, local.Size()); err != nil {
		return nil, err
	}
	link := leaderLink{context: coll.Hash(name)}
	if local.Rank() == leader {
		link.err = checkMember(remoteLeader, remote.Size())
		if link.err == nil {
			link.jobRank = remote.members.JobRank(remoteLeader)
		}
	}
	s.engine.Lock()
	defer s.engine.Unlock()
	c, err := s.join(ctx, s.bootstrapComm(local.members, name), leader, link)
	if err != nil {
		return nil, err
	}
	return s.connect(ctx, c)
}

// leaderLink is how one leader reaches the other, or why it cannot.
type leaderLink struct {
	context uint64
	jobRank int
	err     error
}

// groupInfo is what a leader tells the other, and then passes on. Size is zero after a failure.
type groupInfo struct {
	Context uint64
	Size    int
	// Worlds says that the ranks are not all of one world, so that numbers alone do not name them.
	Worlds bool
}

var errOverlap = fmt.Errorf("%w: the groups of an intercommunicator overlap", ErrGroup)

// join makes an intercommunicator. The caller holds the engine's lock.
func (s *Session) join(ctx context.Context, local *coll.Comm, leader int, link leaderLink) (*Comm, error) {
	info := make([]groupInfo, 1)
	var ranks []int
	var leaders *coll.Comm
	if local.Rank() == leader && link.err == nil {
		leaders = s.collectives.NewComm(link.context, s.SelfGroup().members, group.Of([]int{link.jobRank}))
		info[0], ranks, link.err = s.exchangeGroups(ctx, local.Group(), leaders)
	}
	if err := cmp.Or(link.err, coll.Bcast(ctx, local, info, leader)); err != nil {
		return nil, err
	}
	if info[0].Size == 0 {
		return nil, fmt.Errorf("%w: the leader could not reach the other group", ErrAbandoned)
	}
	if info[0].Worlds {
		s.engine.Unlock()
		defer s.engine.Lock()
		m := meeting{comm: s.wrap(local), root: leader, open: func(context.Context) (channel, error) { return leaderChannel{s.wrap(leaders)}, nil }}
		return m.run(ctx)
	}
	ranks = slices.Grow(ranks, info[0].Size-len(ranks))[:info[0].Size]
	if err := coll.Bcast(ctx, local, ranks, leader); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(ranks, local.Group().Has) {
		return nil, errOverlap
	}
	return s.newComm(info[0].Context, local.Group(), group.Of(ranks)), nil
}

// exchangeGroups has the leaders agree on a context, and swap their groups if those are of one world.
func (s *Session) exchangeGroups(ctx context.Context, local *group.Group, leaders *coll.Comm) (info groupInfo, remote []int, err error) {
	other := leaders.Peers().JobRank(0)
	if other == s.engine.Rank() {
		return groupInfo{}, nil, errors.Join(errOverlap, fmt.Errorf("%w: one rank leads both", ErrRank))
	}
	ours := groupInfo{s.collectives.NewContext(), local.Size(), other >= s.engine.Size() || !local.Below(s.engine.Size())}
	theirs, err := coll.Allgather(ctx, leaders, ours)
	if err != nil {
		return groupInfo{}, nil, err
	}
	info = groupInfo{ours.Context ^ theirs[0].Context, theirs[0].Size, ours.Worlds || theirs[0].Worlds}
	if info.Worlds {
		return info, nil, nil
	}
	remote = make([]int, info.Size)
	schedule := leaders.Plan()
	schedule.Allgather(Slice(local.JobRanks()).memory, coll.Even(Slice(remote).memory, 1), false)
	if err := schedule.Run(ctx); err != nil {
		return groupInfo{}, nil, err
	}
	return info, remote, nil
}

// Merge returns the communicator of both groups of an intercommunicator. The group that says high
// comes last; if both say the same, the order is the same on every rank.
func (c *Comm) Merge(ctx context.Context, high bool) (*Comm, error) {
	if !c.IsInter() {
		return nil, fmt.Errorf("%w: Merge needs an intercommunicator", ErrComm)
	}
	context, isHigh, err := deriveAndGather(ctx, c, high)
	if err != nil {
		return nil, err
	}
	first := c.comesFirst()
	if ours, theirs := isHigh(c.local.JobRank(0)), isHigh(c.peers.JobRank(0)); ours != theirs {
		first = theirs
	}
	return c.session.newComm(context, c.bothGroups(first), nil), nil
}

// comesFirst holds for exactly one group of an intercommunicator.
func (c *Comm) comesFirst() bool {
	return c.session.compareRanks(c.local.JobRank(0), c.peers.JobRank(0)) < 0
}

// compareRanks gives an order that is the same in every process, whatever worlds the ranks are of.
func (s *Session) compareRanks(a, b int) int {
	id := s.engine.Identity()
	return id.Name(a).Compare(id.Name(b))
}

func (c *Comm) bothGroups(localFirst bool) *group.Group {
	if localFirst {
		return c.local.Union(c.peers)
	}
	return c.peers.Union(c.local)
}
