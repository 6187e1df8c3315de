package coll

import (
	"slices"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/mpi/group"
)

// maxLevels are the cache, the NUMA node and the host.
const maxLevels = 3

// level is a domain that this rank is in, such as a NUMA node, cut into those of the level below. Its team has
// the first rank of each; me is this rank's, whether it is the first or not.
type level struct {
	team
	starts []int // the position in the host at which each begins, and last where they end
}

// domainOf returns which of the team a position in the host belongs to, or -1.
func (l *level) domainOf(position int) int {
	if position >= l.starts[len(l.starts)-1] {
		return -1
	}
	after, _ := slices.BinarySearch(l.starts, position+1)
	return after - 1
}

// levelsOf returns the levels that have more than one part, innermost first. A domain is a run of consecutive
// ranks, so that a tree keeps them in order. Where each rank lies apart from the one before it, the host is one level.
func levelsOf(host team, memory link.Memory) (levels []level) {
	// A rank's depth is how many levels it starts a domain of, counting its own.
	depths := make([]int, host.Size())
	for i := range depths {
		var here, before link.Locality
		if memory != nil && i > 0 {
			here, before = memory.Locality(host.JobRank(i)), memory.Locality(host.JobRank(i-1))
		}
		switch {
		case i == 0:
			depths[i] = maxLevels + 1
		case here.Node != before.Node:
			depths[i] = 3
		case here.Cache != before.Cache:
			depths[i] = 2
		default:
			depths[i] = 1
		}
	}
	for depth := 1; depth <= maxLevels; depth++ {
		first := host.me
		for depths[first] <= depth {
			first--
		}
		starts, end := []int{first}, first+1
		for ; end < len(depths) && depths[end] <= depth; end++ {
			if depths[end] == depth {
				starts = append(starts, end)
			}
		}
		if len(starts) > 1 {
			l := level{starts: append(starts, end)}
			l.team = team{group.Generate(len(starts), func(i int) int { return host.JobRank(starts[i]) }), l.domainOf(host.me)}
			levels = append(levels, l)
		}
	}
	return levels
}
