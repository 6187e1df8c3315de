package core_test

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/link/sim"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/internal/mpi/group"
	"github.com/xmpi-go/xmpi/internal/testing/simjob"
)

func TestOnlyRunsOfKnownRanksAreAGroup(t *testing.T) {
	id := link.Identity{Key: 7, Size: 10, Others: new(link.Worlds)}
	id.Meet(8, 3)
	require.Equal(t, []int{0, 2, 4, 12, 11, 9, 8}, core.ParseGroup(&id, []int64{7, 0, 2, 3, 8, 2, -1, 2, 7, 9, -1, 2}).JobRanks())
	for _, words := range [][]int64{
		{7, 0, 1}, {7, -1, 1, 1}, {7, 10, 1, 1}, {7, 0, 1, 0}, {7, 0, 1, 11}, {7, 5, 5, 2}, {7, 1, -2, 2}, {7, 0, math.MinInt64, 3},
		{7, 0, 0, 7, 7, 0, 0, 7}, {8, 3, 1, 1}, {9, 0, 1, 1},
	} {
		require.Nil(t, core.ParseGroup(&id, words), "%v", words)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		ranks := random.Perm(13)[:1+random.IntN(13)]
		require.Equal(t, ranks, core.ParseGroup(&id, core.NameGroup(&id, group.Of(ranks))).JobRanks())
	}
}

func TestWhatAFinalizedRankSentWholeCanStillBeReceived(t *testing.T) {
	const tags = 2
	require.NoError(t, simjob.RunAsWorlds(sim.New(sim.Config{Ranks: 2}), 2, func(rank simjob.Rank) {
		e, short, long := rank.Engine, []byte("last words"), make([]byte, 1<<20)
		var requests [tags]core.Request
		if rank.Node.Rank == 1 {
			rank.Node.Compute(time.Millisecond)
		}
		e.Lock()
		defer e.Unlock()
		if rank.Node.Rank == 0 {
			e.Send(&requests[0], 1, 2, 0, datatype.Of(short), core.Standard)
			e.Send(&requests[1], 1, 2, 1, datatype.Of(long), core.Standard)
			e.Flush()
			core.WorldsOf(e).Forget(1) // It will answer no more, and Drain must not wait for it.
			return
		}
		core.WorldsOf(e).Forget(1)
		got := make([]byte, len(short))
		e.Recv(&requests[0], 1, 2, 0, datatype.Of(got))
		e.Recv(&requests[1], 1, 2, 1, datatype.Of(long))
		for i := range requests {
			require.NoError(t, e.Wait(context.Background(), &requests[i]))
		}
		require.NoError(t, requests[0].Status.Err)
		require.Equal(t, short, got)
		require.ErrorIs(t, requests[1].Status.Err, core.ErrUnreachable)
		require.Empty(t, e.Failures())
	}))
}
