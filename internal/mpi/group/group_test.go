package group

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

const jobSize = 1000

// drawRanks returns distinct ranks in a few runs, or many.
func drawRanks(t *rapid.T) []int {
	ranks := []int{}
	for range rapid.IntRange(0, 6).Draw(t, "runs") {
		rank, stride := rapid.IntRange(0, jobSize-1).Draw(t, "first"), rapid.SampledFrom([]int{1, 1, 2, -1, -3, 100}).Draw(t, "stride")
		for left := rapid.SampledFrom([]int{1, 2, 5, 300}).Draw(t, "count"); left > 0 && rank >= 0 && rank < jobSize; left, rank = left-1, rank+stride {
			if !slices.Contains(ranks, rank) {
				ranks = append(ranks, rank)
			}
		}
	}
	return ranks
}

func TestGroupsAgreeWithSlices(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := drawRanks(t), drawRanks(t)
		g, other := Of(a), Of(b)
		require.Equal(t, a, g.JobRanks())
		require.True(t, g.Equal(Collect(Expand(g.Runs()))))
		require.Equal(t, slices.Equal(a, b), g.Equal(other))
		for rank := range jobSize {
			want := slices.Index(a, rank)
			if want < 0 {
				want = Undefined
			}
			require.Equal(t, want, g.Member(rank))
		}
		without := func(ranks, unwanted []int) []int {
			return slices.DeleteFunc(slices.Clone(ranks), func(rank int) bool { return slices.Contains(unwanted, rank) })
		}
		require.Equal(t, without(a, b), g.Difference(other).JobRanks())
		require.Equal(t, without(a, without(a, b)), g.Intersection(other).JobRanks())
		require.Equal(t, append(a, without(b, a)...), g.Union(other).JobRanks())
	})
}

func TestRegularGroupsKeepNoTable(t *testing.T) {
	world := First(10_000)
	for _, keep := range []func(int) bool{
		func(rank int) bool { return rank/128 == 7 },
		func(rank int) bool { return rank%128 == 7 },
		func(rank int) bool { return rank/128 != 7 && rank != 1 && rank != 9000 },
	} {
		require.Nil(t, world.Filter(keep).members)
	}
	for n := range 3 {
		require.True(t, First(n).Equal(Of(First(n).JobRanks())))
	}
}

func TestHostsAgreeWithASlice(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ranks, block, count := rapid.IntRange(1, 50).Draw(t, "ranks"), rapid.IntRange(1, 8).Draw(t, "block"), rapid.IntRange(1, 60).Draw(t, "hosts")
		names := make([]int, ranks)
		for rank := range names {
			names[rank] = 100 - rank/block%count
		}
		moved := rapid.Bool().Draw(t, "moved")
		if moved {
			names[rapid.IntRange(0, ranks-1).Draw(t, "rank")] = rapid.IntRange(95, 101).Draw(t, "to")
		}
		hosts := Place(ranks, func(rank int) int { return names[rank] })
		require.True(t, moved || hosts.table == nil)
		var seen []int
		for rank, name := range names {
			if !slices.Contains(seen, name) {
				require.Equal(t, rank, hosts.First(len(seen)))
				seen = append(seen, name)
			}
			require.Equal(t, slices.Index(seen, name), hosts.Of(rank))
		}
		require.Equal(t, len(seen), hosts.Count())
	})
}
