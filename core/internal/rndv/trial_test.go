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
				size, start := TrialFrom+random.IntN(8<<20), now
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

func TestAProgramThatSpeedsUpGetsANewTrial(t *testing.T) {
	c := trial{run: maxRun, other: 3 * time.Millisecond, won: 2 * time.Millisecond}
	for i := range proto.Time(minRun) {
		require.False(t, c.direct)
		c.add(false, 1<<20, i*1e6, (i+1)*1e6)
	}
	require.True(t, c.direct)
}

func TestATransferThatCouldNotGoAsChosenCountsForNothing(t *testing.T) {
	c := trial{direct: true, testing: true, other: time.Hour}
	for i := range proto.Time(100) {
		c.add(false, TrialFrom, i, i+1)
	}
	require.True(t, c.direct && c.testing)
}

// The program takes two transfers a step. A single copy is quick, but may slow down the computing that follows.
func TestASingleCopyIsJudgedByTheProgramsPace(t *testing.T) {
	const steps, size, us = 20_000, 100_000, time.Microsecond
	for _, c := range []struct {
		frames, direct time.Duration // for a step's computing
		wins           bool
	}{{100 * us, 100 * us, true}, {100 * us, 200 * us, false}, {5000 * us, 5000 * us, false}} {
		var sample paceSample
		var choice trial
		now, direct := proto.Time(0), 0
		for range steps {
			compute, transfer := c.frames, 40*us
			if choice.direct {
				compute, transfer, direct = c.direct, 20*us, direct+1
			}
			now = now.Add(compute)
			for range 2 {
				now = now.Add(transfer)
				sample.add(&choice, choice.direct, size, now)
			}
		}
		require.Equal(t, c.wins, direct > steps*19/20, "%+v", c)
		require.Equal(t, !c.wins, direct < steps/20, "%+v", c)
	}
}
