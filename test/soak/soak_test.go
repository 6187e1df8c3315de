// Package soak runs the whole stack under simulation. A seed picks a network, its faults, the engine's
// thresholds, the ranks that die and a program, whose every result is checked against a model.
package soak

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"runtime/pprof"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/link/sim"
	"github.com/xmpi-go/xmpi/internal/testing/simjob"
	"github.com/xmpi-go/xmpi/internal/testing/simworld"
	"github.com/xmpi-go/xmpi/proto"
)

var background = context.Background()

var (
	soakFirst = flag.Uint64("soak.first", 0, "the first seed of TestSoak")
	soakSeeds = flag.Uint64("soak.seeds", 0, "how many seeds TestSoak runs; by default, a few seconds' worth")
	soakOn    = flag.Bool("soak.on", false, "whether TestSoak goes on after a seed that fails")
)

func TestSoak(t *testing.T) {
	seeds := *soakSeeds
	if seeds == 0 {
		seeds = 2000
		if testing.Short() {
			seeds = 100
		}
	}
	defer debug.SetGCPercent(debug.SetGCPercent(800)) // the heap is small, and all garbage
	var total soakTally
	for i := range seeds {
		runSoakJob(t, *soakFirst+i, &total)
		if t.Failed() && !*soakOn {
			return
		}
		if done := i + 1; done%5000 == 0 || done == seeds {
			t.Logf("%d seeds from %d: %+v", done, *soakFirst, total)
		}
	}
}

func TestSoakSeedsReplay(t *testing.T) {
	for seed := range uint64(150) {
		var first, second soakTally
		require.Equal(t, runSoakJob(t, seed, &first), runSoakJob(t, seed, &second), "seed %d", seed)
		require.Equal(t, first, second, "seed %d", seed)
	}
}

// soakTally counts, over all ranks, what was put to the test.
type soakTally struct {
	Messages, Cancelled, Collectives, Epochs, Descriptors, Deaths, BrokenWindows, Recoveries int
}

// soakJob is what the ranks of one seed share. They are coroutines, so it needs no lock.
type soakJob struct {
	seed      uint64
	network   *sim.Network
	overrides core.Overrides
	deaths    map[int]int // for a rank, the step in which it dies
	segments  simworld.Segments
	tally     *soakTally

	verdicts map[int]string // for a round, what the ranks agreed on
}

// runSoakJob returns the history of the network.
func runSoakJob(t *testing.T, seed uint64, tally *soakTally) uint64 {
	j := newSoakJob(seed, tally)
	replay := fmt.Sprintf("seed %d fails; replay it with: go test -run 'TestSoak$' ./test/soak -soak.first %[1]d -soak.seeds 1", seed)
	// A loop that never waits stops the virtual clock.
	defer time.AfterFunc(5*time.Minute, func() { panic(replay) }).Stop()
	if err := j.run(); err != nil {
		t.Errorf("%s\n%+v\n%+v, deaths %v\n%v", replay, j.network.Config, j.overrides, j.deaths, err)
		if errors.Is(err, sim.ErrHang) && *soakSeeds == 1 {
			_ = pprof.Lookup("goroutine").WriteTo(t.Output(), 1) // where each rank stands
		}
	}
	return j.network.History()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// anyScale returns a duration below 2^bits nanoseconds, as likely of one magnitude as of another.
func anyScale(random *rand.Rand, bits int) time.Duration {
	return time.Duration(random.Int64N(1 << (bits - random.IntN(12))))
}

func newSoakJob(seed uint64, tally *soakTally) *soakJob {
	r := rand.New(rand.NewPCG(seed, 3))
	j := &soakJob{seed: seed, tally: tally, deaths: map[int]int{}, verdicts: map[int]string{}}
	j.network = sim.New(sim.Config{
		Seed: seed, Ranks: oneOf(r, 2, 2, 3, 3, 3, 4, 4, 5, 7), RanksPerHost: oneOf(r, 1, 1, 1, 2, 2, 3, 7),
		Rails: oneOf(r, 1, 1, 2), MTU: oneOf(r, 1500, 1500, 1280, 9000),
		Loss: oneOf(r, 0., 1, 10, 30), Dup: oneOf(r, 0., 2, 20), Reorder: oneOf(r, 0., 5, 30), Corrupt: oneOf(r, 0., 2),
		Full: oneOf(r, 0., 2, 40), Limit: 10 * time.Minute,
	})
	if r.IntN(8) > 0 { // low thresholds bring every protocol within reach of cheap messages
		j.overrides = core.Overrides{
			Short: oneOf(r, 0, 0, 64, core.None), Eager: oneOf(r, 200, 3000, 3000, core.None), Get: oneOf(r, 0, 4000, core.None),
			InPlace: oneOf(r, 0, 2000, 2000, core.None), Bulk: oneOf(r, 0, 1, core.None), Quantum: oneOf(r, 0, 2048, 5000),
			Depth: oneOf(r, 0, 1), Unexpected: oneOf(r, 0, 0, 30_000, 3000),
		}
	}
	for range oneOf(r, 0, 0, 0, 1, 1, 2) {
		if len(j.deaths) < j.network.Ranks-1 {
			j.deaths[r.IntN(j.network.Ranks)] = r.IntN(8)
		}
	}
	if r.IntN(3) == 0 {
		j.partition(r)
	}
	if r.IntN(8) == 0 {
		j.narrow(r)
	}
	if r.IntN(4) == 0 {
		j.damage(r)
	}
	return j
}

// damage breaks one link for good, from some time on and for some senders. Its rail's other link works.
func (j *soakJob) damage(r *rand.Rand) {
	n, senders, broken := j.network, r.Uint64()|r.Uint64(), proto.Lane(r.IntN(2*j.network.Rails))
	fault := oneOf(r, &n.LosesBatches, &n.LosesReplies, &n.Stuck)
	n.After(anyScale(r, 23), func() {
		*fault = func(from, _ int, lane proto.Lane) bool { return lane == broken && senders>>from&1 == 1 }
	})
}

// narrow has some lanes drop long frames from some time on, in some directions.
func (j *soakJob) narrow(r *rand.Rand) {
	senders, lanes, mtu := r.Uint64()|r.Uint64(), r.Uint64()|r.Uint64(), oneOf(r, 300, 1000, 1200, 1400)
	j.network.After(anyScale(r, 23), func() {
		j.network.PathMTU = func(from, _ int, lane proto.Lane) int {
			if senders>>from&(lanes>>lane)&1 == 1 {
				return mtu
			}
			return j.network.MTU
		}
	})
}

// partition cuts some ranks from the rest for a while: both ways or one, on all lanes or some.
func (j *soakJob) partition(r *rand.Rand) {
	side, lanes, oneWay := r.Uint64(), oneOf(r, ^uint64(0), r.Uint64()), r.IntN(3) == 0
	cut := func(from, to int, lane proto.Lane) bool {
		return (side>>from^side>>to)&(lanes>>lane)&1 == 1 && (!oneWay || side>>from&1 == 1)
	}
	start := anyScale(r, 23)
	j.network.After(start, func() { j.network.Cut = cut })
	j.network.After(start+anyScale(r, 30), func() { j.network.Cut = nil })
}

func (j *soakJob) run() (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	leaks, err := simjob.RunAndAudit(j.network, j.overrides, func(rank simjob.Rank) {
		defer func() {
			if rank.Node.Dead() {
				j.tally.Deaths++
			} else if cause := recover(); cause != nil { // its stack would be lost with the coroutine
				panic(fmt.Sprintf("rank %d: %v\n%s", rank.Node.Rank, cause, debug.Stack()))
			}
		}()
		newSoakRank(j, rank).run()
	})
	if j.segments.Live != 0 && len(j.deaths) == 0 {
		leaks = append(leaks, "the memory of a window")
	}
	if len(leaks) > 0 {
		err = errors.Join(err, errors.New("left behind:\n"+strings.Join(leaks, "\n")))
	}
	return err
}
