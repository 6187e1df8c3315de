package core

import (
	"slices"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/mpi/group"
	"github.com/xmpi-go/xmpi/proto"
)

// Identity returns what numbers and names the engine's peers. It needs no lock.
func (e *Engine) Identity() *link.Identity { return &e.id }

// RunWords is the length of a run in what NameGroup returns: its world's key, and then a group.Run.
const RunWords = 4

// NameGroup returns the members of a group in words that are the same in every process.
func NameGroup(id *link.Identity, g *group.Group) (words []int64) {
	add := func(key proto.JobKey, runs []group.Run) {
		for _, r := range runs {
			words = append(words, int64(key), int64(r.First), int64(r.Stride), int64(r.Count))
		}
	}
	if g.Below(id.Size) {
		add(id.Key, g.Runs())
		return words
	}
	for member := 0; member < g.Size(); {
		world := id.WorldOf(g.JobRank(member))
		var ranks []int
		for ; member < g.Size() && uint(g.JobRank(member)-world.First) < uint(world.Size); member++ {
			ranks = append(ranks, g.JobRank(member)-world.First)
		}
		add(world.Key, group.Of(ranks).Runs())
	}
	return words
}

// ParseGroup undoes NameGroup. It returns nil unless the words are runs of ranks that have numbers.
func ParseGroup(id *link.Identity, words []int64) *group.Group {
	if len(words)%RunWords != 0 {
		return nil
	}
	var runs []group.Run
	left := id.Known()
	for w := range slices.Chunk(words, RunWords) {
		world, r := id.World(proto.JobKey(w[0])), group.Run{First: int(w[1]), Stride: int(w[2]), Count: int(w[3])}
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
