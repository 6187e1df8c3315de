package rndv

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/proto"
)

func TestATrialFollowsTheFasterWay(t *testing.T) {
	const transfers = 5 * maxRun
	for seed := range uint64(20) {
		var c trial
		random, now := rand.New(rand.NewPCG(seed, 0)), proto.Time(0)
		for _, directWins := range []bool{true, false, true} {
			wrong := 0
			for i := range transfers {
				size, start := trialFrom+random.IntN(8<<20), now
				took := time.Duration(size / 4)
				if c.direct != directWins {
					took += took / 4
					if i >= transfers/2 {
						wrong++
					}
				}
				if random.IntN(100) == 0 { // a rank is descheduled
					took += 10 * time.Millisecond
				}
				now = now.Add(took)
				c.add(c.direct, size, start, now)
			}
			require.Less(t, wrong, transfers/100, "seed %d", seed)
		}
	}
}

func TestAWinnerThatSlowsDownIsLeftAtOnce(t *testing.T) {
	c := trial{direct: true, run: maxRun, other: time.Millisecond}
	for i := range proto.Time(trialLength) {
		c.add(true, 1<<20, i*2e6, (i+1)*2e6)
	}
	require.False(t, c.direct)
}

func TestATransferThatCouldNotGoAsChosenCountsForNothing(t *testing.T) {
	c := trial{direct: true, testing: true, other: time.Hour}
	for i := range proto.Time(100) {
		c.add(false, trialFrom, i, i+1)
	}
	require.True(t, c.direct && c.testing)
}
