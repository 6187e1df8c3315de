package xmpi_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi"
	"github.com/xmpi-go/xmpi/internal/link/sim"
	"github.com/xmpi-go/xmpi/internal/mpi/group"
	"github.com/xmpi-go/xmpi/internal/mpi/testhook"
	"github.com/xmpi-go/xmpi/internal/testing/simjob"
	"github.com/xmpi-go/xmpi/internal/testing/simworld"
)

// simulateWorlds runs a program on a faulty network, with the communicator of seven ranks of three worlds.
func simulateWorlds(t *testing.T, seed uint64, program func(*xmpi.Comm, simjob.Rank)) {
	config, segments := sim.Faulty(seed, 7), new(simworld.Segments)
	config.RanksPerHost = 1 + int(seed%4)
	require.NoError(t, simjob.RunAsWorlds(sim.New(config), 3, func(rank simjob.Rank) {
		numbers := rank.Numbers()
		hosts := group.Place(len(numbers), func(number int) int { return rank.Node.Network.Host(slices.Index(numbers, number)) })
		s := testhook.NewWorld(rank.Engine, hosts, segments).(*xmpi.Comm).Session()
		program(must(s.NewComm(background, s.GroupOf(numbers), "all")), rank)
	}))
}

func TestWorldsWorkTogetherWhateverTheirNumbers(t *testing.T) {
	for seed := range uint64(12) {
		simulateWorlds(t, seed, func(all *xmpi.Comm, rank simjob.Rank) {
			me, n := all.Rank(), all.Size()
			require.Equal(t, rank.Node.Rank, me)
			require.Equal(t, rank.Node.Network.Host(me), all.Host())
			for _, size := range []int{1, 5000, 300_000} {
				to, from, got := (me+1+int(seed%6))%n, (me+n-1-int(seed%6))%n, make([]byte, size)
				sent := must(xmpi.Isend(all, noise(me, size), to, 0))
				require.Equal(t, from, must(xmpi.Recv(background, all, got, xmpi.AnySource, 0)).Source)
				require.Equal(t, noise(from, size), got)
				must(sent.Wait(background))

				got = noise(me, size)
				require.NoError(t, xmpi.Bcast(background, all, got, int(seed)%n))
				require.Equal(t, noise(int(seed)%n, size), got)
			}

			odd := must(all.CreateGroup(background, must(all.Group().Include(5, 1, 3)), 0))
			if odd != nil {
				ranks := make([]int, 3)
				require.NoError(t, xmpi.Allgather(background, odd, []int{me}, ranks))
				require.Equal(t, []int{5, 1, 3}, ranks)
			}

			w := must(all.AllocateWindow(background, 8, 8))
			require.NoError(t, w.Fence(background, 0))
			for target := range n {
				require.NoError(t, w.Accumulate(xmpi.Slice([]int64{1 << me}), xmpi.At(target, 0), xmpi.Sum))
			}
			require.NoError(t, w.Fence(background, 0))
			require.EqualValues(t, 1<<n-1, w.Memory()[0])
			require.NoError(t, w.Free(background))
		})
	}
}

func TestWorldsAgreeOnWhoHasFailed(t *testing.T) {
	for seed := range uint64(28) {
		victim := int(seed % 7)
		simulateWorlds(t, seed, func(all *xmpi.Comm, rank simjob.Rank) {
			if all.Rank() == victim {
				rank.DieAfter(time.Second)
			}
			// One rank waits for the victim, and the others for that one's revocation.
			from := (victim + 1) % 7
			if all.Rank() == from {
				from = victim
			}
			_, err := xmpi.Recv[int](background, all, nil, from, 0)
			if f, failed := errors.AsType[*xmpi.Failure](err); failed {
				require.Equal(t, rank.Numbers()[victim], f.Rank)
				require.NoError(t, all.Revoke())
			} else {
				require.ErrorIs(t, err, xmpi.ErrRevoked)
			}
			_, err = all.Agree(background, 1)
			requireFailureOf(t, rank.Numbers()[victim], err)

			ranks := make([]int, 6)
			require.NoError(t, xmpi.Allgather(background, must(all.Shrink(background)), []int{all.Rank()}, ranks))
			require.Equal(t, slices.Delete([]int{0, 1, 2, 3, 4, 5, 6}, victim, victim+1), ranks)
		})
	}
}
