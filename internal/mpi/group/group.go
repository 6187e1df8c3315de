// Package group has MPI's groups: ordered sets of the job's ranks.
package group

import (
	"iter"
	"slices"
	"sync"
)

// Undefined is the rank of one who is no member.
const Undefined = -32766

// Group is immutable. One of a few runs, such as the world, a host, a row of a grid or the survivors
// of a failure, takes no memory for each member.
type Group struct {
	size    int
	inOrder bool // the members are 0 to size-1

	// One of these is nil. The members alone decide which, and how they are cut into runs.
	runs    []Run
	members []int32

	indexOnce sync.Once
	index     map[int32]int32 // of members
}

// Run is Count job ranks, from First in steps of Stride.
type Run struct{ First, Stride, Count int }

// A look-up goes through the runs, so a group keeps them only if they are few, and save much.
const maxRuns, membersPerRun = 32, 64

// First returns the group of the job's first n ranks.
func First(n int) *Group {
	if n == 0 {
		return &Group{inOrder: true}
	}
	return &Group{size: n, inOrder: true, runs: []Run{{0, 1, n}}}
}

// Of returns the group of the given job ranks, which are distinct.
func Of(jobRanks []int) *Group { return Collect(slices.Values(jobRanks)) }

// Generate is Of for job ranks that a function gives.
func Generate(size int, jobRank func(member int) int) *Group {
	return Collect(func(yield func(int) bool) {
		for member := 0; member < size && yield(jobRank(member)); member++ {
		}
	})
}

// Collect is Of for a sequence.
func Collect(jobRanks iter.Seq[int]) *Group {
	g := &Group{runs: runsOf(jobRanks)}
	for _, r := range g.runs {
		g.size += r.Count
	}
	g.inOrder = g.size == 0 || g.runs[0] == Run{0, 1, g.size}
	if len(g.runs) > min(1+g.size/membersPerRun, maxRuns) {
		g.members = make([]int32, 0, g.size)
		for rank := range Expand(g.runs) {
			g.members = append(g.members, int32(rank))
		}
		g.runs = nil
	}
	return g
}

func runsOf(jobRanks iter.Seq[int]) (runs []Run) {
	for rank := range jobRanks {
		if len(runs) == 0 || !runs[len(runs)-1].extend(rank) {
			runs = append(runs, Run{rank, 1, 1})
		}
	}
	return runs
}

// extend adds a rank, and reports false if it does not continue the run.
func (r *Run) extend(rank int) bool {
	if r.Count == 1 && rank != r.First {
		r.Stride = rank - r.First
	}
	if rank != r.First+r.Count*r.Stride {
		return false
	}
	r.Count++
	return true
}

// Expand yields the ranks of some runs.
func Expand(runs []Run) iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, r := range runs {
			for i := range r.Count {
				if !yield(r.First + i*r.Stride) {
					return
				}
			}
		}
	}
}

// Runs returns the members as runs, which the caller must not change.
func (g *Group) Runs() []Run {
	if g.members == nil {
		return g.runs
	}
	return runsOf(g.All())
}

// Size returns the number of members.
func (g *Group) Size() int { return g.size }

// JobRank returns a member's rank in the job.
func (g *Group) JobRank(member int) int {
	if g.inOrder {
		return member
	}
	return g.jobRank(member)
}

func (g *Group) jobRank(member int) int {
	for _, r := range g.runs {
		if member < r.Count {
			return r.First + member*r.Stride
		}
		member -= r.Count
	}
	return int(g.members[member])
}

// Member returns the rank in the group of a rank of the job, or Undefined.
func (g *Group) Member(jobRank int) int {
	if g.inOrder && jobRank < g.size {
		return jobRank
	}
	return g.member(jobRank)
}

func (g *Group) member(jobRank int) int {
	if g.members != nil {
		return g.lookUp(jobRank)
	}
	before := 0
	for _, r := range g.runs {
		if i := int(int32(jobRank-r.First) / int32(r.Stride)); uint(i) < uint(r.Count) && r.First+i*r.Stride == jobRank {
			return before + i
		}
		before += r.Count
	}
	return Undefined
}

func (g *Group) lookUp(jobRank int) int {
	g.indexOnce.Do(func() {
		g.index = make(map[int32]int32, len(g.members))
		for member, rank := range g.members {
			g.index[rank] = int32(member)
		}
	})
	if member, ok := g.index[int32(jobRank)]; ok {
		return int(member)
	}
	return Undefined
}
