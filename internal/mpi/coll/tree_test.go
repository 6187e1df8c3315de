package coll

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/mpi/group"
)

// places is a link.Memory that knows only where ranks run.
type places struct {
	link.Memory
	of []link.Locality
}

func (p places) Locality(rank int) link.Locality { return p.of[rank] }

func TestATreeEntersEachHostNodeAndCacheOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var hosts []int
		var where places
		var here link.Locality
		host := 0
		for _, starts := range rapid.SliceOfN(rapid.IntRange(0, 15), 1, 80).Draw(t, "what each rank starts") {
			if starts < 1 {
				host++
			}
			if starts < 2 {
				here.Node++
			}
			if starts < 5 {
				here.Cache++
			}
			hosts, where.of = append(hosts, host), append(where.of, here)
		}
		n := len(hosts)
		root, stripe := rapid.IntRange(0, n-1).Draw(t, "root"), rapid.IntRange(0, maxStripes-1).Draw(t, "stripe")
		width := rapid.SampledFrom([]int{longFanout, hostFanout}).Draw(t, "fanout")
		trees := make([]tree, n)
		for rank := range trees {
			c := &Comm{local: team{group.Generate(n, func(i int) int { return i }), rank}, layout: new(layout)}
			c.layout.compute(c.local, group.Place(n, func(rank int) int { return hosts[rank] }))
			c.layout.levels = levelsOf(c.layout.host, where)
			trees[rank] = c.treeByHost(root, stripe, width, networkFanout)
		}

		var order []int
		entered := map[[2]int]int{}
		var visit func(rank, parent int)
		visit = func(rank, parent int) {
			require.Equal(t, parent, trees[rank].parent, "of rank %d", rank)
			order = append(order, rank)
			domains := func(rank int) [3]int { return [3]int{hosts[rank], int(where.of[rank].Node), int(where.of[rank].Cache)} }
			for kind, number := range domains(rank) {
				if parent == NullRank || domains(parent)[kind] != number {
					entered[[2]int{kind, number}]++
					require.Equal(t, 1, entered[[2]int{kind, number}], "rank %d", rank)
				}
			}
			for i := range trees[rank].count {
				visit(trees[rank].child(i), rank)
			}
		}
		visit(root, NullRank)
		require.Len(t, order, n)
		if root == 0 && stripe == 0 {
			require.True(t, slices.IsSorted(order), "a reduction that does not commute needs the ranks in order")
		}
	})
}
