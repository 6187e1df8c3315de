package netprobe

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEveryHostIsProbedByAsManyAsItProbes(t *testing.T) {
	for _, hosts := range []int{1, 2, 33, 34, 64, 65, 66, 97, 1000} {
		want, probers := min(hosts-1, maxProbed), make([]int, hosts)
		for host := range hosts {
			others := probedBy(host, hosts)
			require.NotContains(t, others, host)
			require.Len(t, slices.Compact(slices.Sorted(slices.Values(others))), want, "of %d hosts", hosts)
			for _, other := range others {
				probers[other]++
			}
		}
		require.Equal(t, slices.Repeat([]int{want}, hosts), probers)
	}
}
