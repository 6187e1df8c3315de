package ulfm

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestOnlyRunsOfTheJobsRanksAreMembers(t *testing.T) {
	require.Equal(t, []int{0, 2, 4, 9, 8}, parseMembers([]int64{0, 2, 3, 9, -1, 2}, 10).JobRanks())
	for _, words := range [][]int64{
		{0, 1}, {-1, 1, 1}, {10, 1, 1}, {0, 1, 0}, {0, 1, 11}, {5, 5, 2}, {1, -2, 2}, {0, math.MinInt64, 3}, {0, 0, 6, 0, 0, 6},
	} {
		require.Nil(t, parseMembers(words, 10), "%v", words)
	}
}
