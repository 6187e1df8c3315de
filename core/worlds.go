package core

import (
	"errors"
	"fmt"
	"slices"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/mpi/group"
	"github.com/xmpi-go/xmpi/proto"
)

// An engine starts with the ranks of its own world. It numbers those of other worlds from Size on, as
// link.Identity says, and may get further links to reach them.

// Identity returns what numbers and names the engine's peers. It needs no lock.
func (e *Engine) Identity() *link.Identity { return &e.id }

// Extension is what an engine gets to reach other worlds. Its Dialer and Memory replace none but nil, or a Memory
// that the new one includes.
type Extension struct {
	Links  []link.Link
	Dialer link.Dialer
	Memory link.Memory
}

// Extend takes over the links of an extension, even if it fails. They must reach no rank that is connected already.
func (e *Engine) Extend(x Extension) error {
	if e.Closed() {
		err := ErrClosed
		for _, l := range x.Links {
			err = errors.Join(err, l.Close())
		}
		if x.Dialer != nil {
			err = errors.Join(err, x.Dialer.Close())
		}
		return err
	}
	e.transport.AddLinks(x.Links)
	if x.Dialer != nil {
		e.dialer = x.Dialer
	}
	if x.Memory != nil {
		e.memory = x.Memory
	}
	rails, capacity := e.transport.Network()
	e.rndv.Extend(e.dialer, e.memory, rails, capacity)
	e.loop.Watch(e.descriptors())
	return nil
}

// RemoveLink closes a link of an extension, all of whose ranks have failed or are forgotten.
func (e *Engine) RemoveLink(l link.Link) error {
	if e.Closed() {
		return nil
	}
	e.transport.RemoveLink(l)
	e.loop.Watch(e.descriptors())
	return l.Close()
}

func (e *Engine) descriptors() []int {
	descriptors := e.transport.Descriptors()
	if e.dialer != nil {
		descriptors = append(descriptors, e.dialer.Descriptors()...)
	}
	return descriptors
}

// SetOversubscribed changes how the engine waits, as other worlds come to its host and go.
func (e *Engine) SetOversubscribed(oversubscribed bool) { e.loop.SetOversubscribed(oversubscribed) }

// Forget is for a rank of another world that has finalized. It has all that it wanted, so what it has not
// acknowledged counts as sent. Its messages can still be received. It must not be called from a handler.
func (e *Engine) Forget(rank int) {
	if e.Closed() || e.Failure(rank) != nil {
		return
	}
	e.loop.CatchUp()
	p := e.peers.Get(rank)
	e.peers.Remove(rank)
	e.transport.Drop(rank, nil)
	if p != nil {
		p.abandon(e.whyGone(rank))
		if p.borrower != nil {
			p.endLoan()
		}
		if e.matcher.forgotten == nil {
			e.matcher.forgotten = map[int]*peer{}
		}
		e.matcher.forgotten[rank] = p
	}
	e.Flush()
}

// whyGone is for a rank that was a peer.
func (e *Engine) whyGone(rank int) error {
	if f := e.Failure(rank); f != nil {
		return f
	}
	return fmt.Errorf("%w: %d has finalized", ErrUnreachable, rank)
}

// RunWords is the length of a run in what NameGroup returns: its world's key, and then a group.Run.
const RunWords = 4

// NameGroup returns the members of a group in words that are the same in every process. It needs no lock.
func (e *Engine) NameGroup(g *group.Group) (words []int64) {
	add := func(key proto.JobKey, runs []group.Run) {
		for _, r := range runs {
			words = append(words, int64(key), int64(r.First), int64(r.Stride), int64(r.Count))
		}
	}
	if g.Below(e.id.Size) {
		add(e.id.Key, g.Runs())
		return words
	}
	for member := 0; member < g.Size(); {
		world := e.id.WorldOf(g.JobRank(member))
		var ranks []int
		for ; member < g.Size() && uint(g.JobRank(member)-world.First) < uint(world.Size); member++ {
			ranks = append(ranks, g.JobRank(member)-world.First)
		}
		add(world.Key, group.Of(ranks).Runs())
	}
	return words
}

// ParseGroup undoes NameGroup. It returns nil unless the words are runs of ranks that have numbers.
func (e *Engine) ParseGroup(words []int64) *group.Group {
	if len(words)%RunWords != 0 {
		return nil
	}
	var runs []group.Run
	left := e.id.Known()
	for w := range slices.Chunk(words, RunWords) {
		world, r := e.id.World(proto.JobKey(w[0])), group.Run{First: int(w[1]), Stride: int(w[2]), Count: int(w[3])}
		within := func(n int) bool { return 0 <= n && n < world.Size }
		left -= r.Count
		if !within(r.First) || !within(r.Count-1) || left < 0 || r.Stride < -world.Size || r.Stride > world.Size || !within(r.First+(r.Count-1)*r.Stride) {
			return nil
		}
		r.First += world.First
		runs = append(runs, r)
	}
	return group.Collect(group.Expand(runs))
}
