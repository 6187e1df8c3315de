package ulfm

import (
	"slices"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/group"
)

// A revocation floods a fixed graph of the members. Member i tells 4i+1 to 4i+4, modulo their number:
// from any member that is a tree of logarithmic depth, and it has other paths around one that is stopped.
// Each also tells the next member that lives, and another if that one fails. So whoever dies, and whenever,
// the news goes round the ring of the survivors if one of them has it.
const fanout = 4

// revocation is one that this rank has passed on.
type revocation struct {
	context uint64
	members *group.Group
	next    int // the member after this rank that is known to have been told
}

// Revoke revokes a context on every one of its members that lives. They are in one order everywhere.
func (s *Service) Revoke(context uint64, members *group.Group) {
	s.spread(context, members, s.engine.Rank())
}

// spread acts on a revocation that a rank, maybe this one, has already.
func (s *Service) spread(context uint64, members *group.Group, from int) {
	e := s.engine
	if e.Revoked(context) {
		return
	}
	r, me := &revocation{context: context, members: members}, members.Member(e.Rank())
	r.next = s.nextAlive(members, me)
	targets := []int{members.JobRank(r.next)}
	for i := 1; i <= fanout; i++ {
		targets = append(targets, members.JobRank((fanout*me+i)%members.Size()))
	}
	slices.Sort(targets)
	words := s.words(r)
	for _, rank := range slices.Compact(targets) {
		if rank != from && rank != e.Rank() {
			s.send(rank, kindRevoke, words)
		}
	}
	s.revocations = append(s.revocations, r)
	e.Revoke(context)
}

// nextAlive returns the first member after another that is not known to have failed. This rank is one.
func (s *Service) nextAlive(members *group.Group, member int) int {
	for {
		member = (member + 1) % members.Size()
		if s.engine.Failure(members.JobRank(member)) == nil {
			return member
		}
	}
}

// closeRings passes on the revocations that a failed rank may not have.
func (s *Service) closeRings(failed int) {
	for _, r := range s.revocations {
		if r.members.JobRank(r.next) != failed {
			continue
		}
		r.next = s.nextAlive(r.members, r.next)
		if rank := r.members.JobRank(r.next); rank != s.engine.Rank() {
			s.send(rank, kindRevoke, s.words(r))
		}
	}
}

// words are the context and the members, since their receiver may not have made the communicator yet.
func (s *Service) words(r *revocation) []int64 {
	return append([]int64{int64(r.context)}, core.NameGroup(s.engine.Identity(), r.members)...)
}

func (s *Service) revoked(from int, words []int64) {
	context := uint64(words[0])
	if s.engine.Revoked(context) {
		return
	}
	if members := core.ParseGroup(s.engine.Identity(), words[1:]); members != nil && members.Has(s.engine.Rank()) {
		s.spread(context, members, from)
	}
}
