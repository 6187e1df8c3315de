package group

import (
	"iter"
	"slices"
)

// All yields the members' ranks in the job.
func (g *Group) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for member := 0; member < g.size && yield(g.JobRank(member)); member++ {
		}
	}
}

// JobRanks returns the members' ranks in the job.
func (g *Group) JobRanks() []int { return slices.AppendSeq(make([]int, 0, g.size), g.All()) }

// Has reports whether a rank of the job is a member.
func (g *Group) Has(jobRank int) bool { return g.Member(jobRank) != Undefined }

// Select returns the group of some distinct members, in the order given.
func (g *Group) Select(members []int) *Group {
	return Generate(len(members), func(i int) int { return g.JobRank(members[i]) })
}

// Filter returns the members whose job ranks keep accepts.
func (g *Group) Filter(keep func(jobRank int) bool) *Group {
	return Collect(func(yield func(int) bool) {
		for rank := range g.All() {
			if keep(rank) && !yield(rank) {
				return
			}
		}
	})
}

// Union returns g's members, and then the rest of other's.
func (g *Group) Union(other *Group) *Group {
	return Collect(Expand(slices.Concat(g.Runs(), other.Difference(g).Runs())))
}

// Intersection returns g's members that are in other.
func (g *Group) Intersection(other *Group) *Group { return g.Filter(other.Has) }

// Difference returns g's members that are not in other.
func (g *Group) Difference(other *Group) *Group {
	return g.Filter(func(rank int) bool { return !other.Has(rank) })
}

// Equal reports whether two groups have the same members in the same order.
func (g *Group) Equal(other *Group) bool {
	return slices.Equal(g.runs, other.runs) && slices.Equal(g.members, other.members)
}

// Contains reports whether all of other's members are in g.
func (g *Group) Contains(other *Group) bool { return other.Difference(g).size == 0 }

// Below reports whether the job ranks of all members are less than n.
func (g *Group) Below(n int) bool {
	return !slices.ContainsFunc(g.runs, func(r Run) bool { return max(r.First, r.First+(r.Count-1)*r.Stride) >= n }) &&
		!slices.ContainsFunc(g.members, func(rank int32) bool { return int(rank) >= n })
}
