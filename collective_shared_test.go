package xmpi_test

import (
	"bytes"
	"context"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi"
	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/link/sim"
	"github.com/xmpi-go/xmpi/internal/testing/simjob"
	"github.com/xmpi-go/xmpi/internal/testing/simworld"
)

// A slot of shared memory that was reused too soon would give a reader wrong bytes and no error.
func TestCollectivesThroughSharedMemoryAreRightOrFail(t *testing.T) {
	const ranks = 7
	source := make([]byte, 2<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(source)
	for seed := range uint64(90) {
		config := sim.Faulty(seed, ranks)
		config.RanksPerHost = []int{3, 4, ranks}[seed/3%3]
		leaks, err := simjob.RunAndAudit(sim.New(config), core.Overrides{SingleCopy: int(seed % 2)}, func(rank simjob.Rank) {
			world, random := simworld.New(rank, nil), rand.New(rand.NewPCG(seed, 0))
			comms := []*xmpi.Comm{must(world.Dup()), must(world.Dup())}
			must(world.Agree(background, 0))
			ctx, me := context.Background(), world.Rank()
			victim, after := random.IntN(ranks), time.Duration(random.IntN(1500))*time.Microsecond
			switch {
			case me != victim:
			case seed%3 == 0:
				rank.DieAfter(after)
			case seed%3 == 1:
				ctx = within(rank.Node, after)
			default:
				rank.Engine.Lock()
				rank.Engine.SetTimer(&core.Timer{Fire: func() { rank.Engine.Defer(func() { _ = comms[0].Revoke() }) }}, rank.Engine.Now()+after)
				rank.Engine.Unlock()
			}
			for round := range 6 {
				c, root, size := comms[round%2], random.IntN(ranks), []int{20_000, 300_000, 1_900_000}[random.IntN(3)]
				want, got := source[round:][:size/ranks*ranks], make([]byte, size/ranks*ranks)
				var err error
				if block := size / ranks; random.IntN(3) == 0 {
					err = c.Allgather(ctx, xmpi.Slice(want[me*block:][:block]), xmpi.Slice(got))
				} else {
					if me == root {
						copy(got, want)
					}
					err = c.Bcast(ctx, xmpi.Slice(got), root)
				}
				require.True(t, err != nil || bytes.Equal(want, got), "seed %d, round %d", seed, round)
				require.True(t, err == nil || seed%3 != 2 || round%2 == 0, "seed %d, round %d: %v", seed, round, err)
			}
		})
		require.NoError(t, err, "seed %d", seed)
		require.Empty(t, leaks, "seed %d", seed)
	}
}
