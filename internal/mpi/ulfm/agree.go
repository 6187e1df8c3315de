package ulfm

import (
	"maps"
	"slices"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/group"
)

// Each member votes to the coordinator, the first member that it does not know to have failed. The
// coordinator decides once every member has voted or failed, and answers each voter.
//
// When a coordinator fails, some may have its decision and others not. So everyone votes again to
// the next, those who have decided with their decision, which the new coordinator then adopts. A
// member ignores a rank from the moment that it knows it failed, so once it has voted undecided no
// older decision can reach it: all survivors end with the same.

// Ballot is one member's vote, or the decision.
type Ballot struct {
	// Flags are combined by AND. An intercommunicator's groups have one each.
	Flags [2]uint32
	// Failed is, in a vote, the failures that the member has acknowledged; in the decision, all
	// the members that have failed.
	Failed []int
	// Unacknowledged is, in the decision, a failed member that someone had not acknowledged, or -1.
	Unacknowledged int

	decided bool
}

// ballotWords precede the failed ranks: the agreement's id, two flags, which of those ranks is Unacknowledged, and
// decided.
const ballotWords = 5

func (s *Service) ballotWords(b *Ballot, id uint64) []int64 {
	words := []int64{int64(id), int64(b.Flags[0]), int64(b.Flags[1]), int64(slices.Index(b.Failed, b.Unacknowledged)), 0}
	if b.decided {
		words[4] = 1
	}
	return append(words, core.NameGroup(s.engine.Identity(), group.Of(b.Failed))...)
}

// parseBallot returns nil if the words name a rank that there is not.
func (s *Service) parseBallot(words []int64) *Ballot {
	failed := core.ParseGroup(s.engine.Identity(), words[ballotWords:])
	if failed == nil {
		return nil
	}
	b := &Ballot{Flags: [2]uint32{uint32(words[1]), uint32(words[2])}, Failed: failed.JobRanks(), Unacknowledged: -1, decided: words[4] != 0}
	if uint64(words[3]) < uint64(len(b.Failed)) {
		b.Unacknowledged = b.Failed[words[3]]
	}
	return b
}

// Agreement is one rank's part in one agreement.
type Agreement struct {
	service *Service
	id      uint64
	votes   map[int]*Ballot // that are not answered yet; some may come before Agree

	members     *group.Group // nil before Agree
	heard       int          // at the coordinator, so many of the first members have voted or failed
	ballot      *Ballot      // this rank's vote, and later the decision
	coordinator int          // whom it last voted to
	done        func(*Ballot)

	previous, next *Agreement
}

func (s *Service) agreement(id uint64) *Agreement {
	if s.agreements[id] == nil {
		s.agreements[id] = &Agreement{service: s, id: id, votes: map[int]*Ballot{}, coordinator: -1}
	}
	return s.agreements[id]
}

// Agree starts an agreement that members, given in one order everywhere, know by an id. It calls
// done with the decision, by when the engine knows of the failures in it.
//
// previous is the members' agreement before, or nil. A rank votes only when it has that one's
// decision. So once this one is decided, nobody can ask about that one again, and it is forgotten.
func (s *Service) Agree(id uint64, previous *Agreement, members *group.Group, vote Ballot, done func(decision *Ballot)) *Agreement {
	a := s.agreement(id)
	a.members, a.ballot, a.done, a.previous = members, &vote, done, previous
	if previous != nil {
		previous.next = a
	}
	a.advance()
	return a
}

func (s *Service) reconsider() {
	for _, id := range slices.Sorted(maps.Keys(s.agreements)) { // in order, so that a simulation replays
		if a := s.agreements[id]; a != nil {
			a.advance()
		}
	}
}

func (a *Agreement) receive(from int, kind byte, ballot *Ballot) {
	if kind == kindVote {
		a.votes[from] = ballot
	} else if a.members != nil {
		a.decide(ballot)
	}
	a.advance()
}

func (a *Agreement) advance() {
	if a.members == nil || a.previous != nil && !a.previous.ballot.decided {
		return
	}
	e := a.service.engine
	if first := a.members.JobRank(a.service.nextAlive(a.members, -1)); first != a.coordinator {
		a.coordinator = first
		a.send(first, kindVote)
	}
	if a.coordinator == e.Rank() && !a.ballot.decided {
		for ; a.heard < a.members.Size(); a.heard++ {
			if rank := a.members.JobRank(a.heard); e.Failure(rank) == nil && a.votes[rank] == nil {
				return
			}
		}
		a.decide(a.count())
	}
	if a.ballot.decided {
		for _, voter := range slices.Sorted(maps.Keys(a.votes)) {
			a.send(voter, kindDecision)
		}
		clear(a.votes)
	}
}

// count makes the decision out of the votes of all who live.
func (a *Agreement) count() *Ballot {
	e := a.service.engine
	decision := &Ballot{Flags: [2]uint32{1<<32 - 1, 1<<32 - 1}, Unacknowledged: -1, decided: true}
	var votes []*Ballot
	for rank := range a.members.All() {
		if e.Failure(rank) != nil {
			decision.Failed = append(decision.Failed, rank)
		} else {
			votes = append(votes, a.votes[rank])
		}
	}
	for _, vote := range votes {
		if vote.decided {
			return vote
		}
		decision.Flags[0] &= vote.Flags[0]
		decision.Flags[1] &= vote.Flags[1]
		for _, rank := range decision.Failed {
			if !slices.Contains(vote.Failed, rank) {
				decision.Unacknowledged = rank
			}
		}
	}
	return decision
}

func (a *Agreement) decide(decision *Ballot) {
	if done := a.done; done != nil && decision.decided {
		a.ballot, a.done = decision, nil
		done(decision)
		if a.previous != nil {
			delete(a.service.agreements, a.previous.id)
			a.previous = nil
		}
		if a.next != nil {
			a.next.advance()
		}
	}
}

// send sends this rank's ballot, after the news of the failures in it.
func (a *Agreement) send(to int, kind byte) {
	e := a.service.engine
	for _, rank := range a.ballot.Failed {
		if f := e.Failure(rank); f != nil {
			e.PropagateFailure(to, f)
		}
	}
	a.service.send(to, kind, a.service.ballotWords(a.ballot, a.id))
}
