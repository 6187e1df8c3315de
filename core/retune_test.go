package core_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/link/sim"
	"github.com/xmpi-go/xmpi/internal/testing/simjob"
)

// TestRandomTraffic holds while each rank keeps changing its thresholds, unlike any other.
func TestRetuningUnderTraffic(t *testing.T) {
	seeds := uint64(200)
	if testing.Short() {
		seeds = 20
	}
	for seed := range seeds {
		random := rand.New(rand.NewPCG(seed, 3))
		config := sim.Faulty(seed, 2+random.IntN(3))
		config.Rails, config.RanksPerHost = 1+random.IntN(2), 1+random.IntN(2)
		messages := randomMessages(random, config.Ranks)
		leaks, err := simjob.RunAndAudit(sim.New(config), randomOverrides(random), func(rank simjob.Rank) {
			e := rank.Engine
			e.Lock()
			defer e.Unlock()
			var timer core.Timer
			timer.Fire = func() {
				o := randomOverrides(random)
				o.SingleCopy = []int{0, core.None, 1}[random.IntN(3)]
				core.Retune(e, o)
				e.SetTimer(&timer, e.Now()+time.Duration(1+random.IntN(200_000)))
			}
			timer.Fire()
			exchange(t, e, rank.Node, messages, random)
			timer.Stop()
		})
		require.NoError(t, err, "seed %d", seed)
		require.Empty(t, leaks, "seed %d", seed)
	}
}

func TestARetunedEngineHasTheThresholdsOfANewOne(t *testing.T) {
	tables := func(first core.Overrides, later ...core.Overrides) (all []string) {
		run(t, sim.New(sim.Config{Ranks: 3, RanksPerHost: 2}), first, func(e *core.Engine, _ *sim.Node) {
			for i := 0; e.Rank() == 0 && i <= len(later); i++ {
				all = nil
				for rank := range 3 {
					table, err := e.Thresholds(rank)
					require.NoError(t, err)
					all = append(all, table)
				}
				if i < len(later) {
					core.Retune(e, later[i])
				}
			}
		})
		return all
	}
	random := rand.New(rand.NewPCG(1, 4))
	for range 50 {
		first, second := randomOverrides(random), randomOverrides(random)
		second.Unexpected = first.Unexpected
		require.Equal(t, tables(second), tables(first, second))
	}
}
