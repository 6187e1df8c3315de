package transport_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/xmpi-go/xmpi/core/internal/transport"
	"github.com/xmpi-go/xmpi/core/internal/transport/transporttest"
	"github.com/xmpi-go/xmpi/internal/link/sim"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/proto"
)

func queueFor(r *rank, to, size int) {
	buffer := datatype.Of(noise[:size])
	r.To(to).QueueData(&transport.Op{Buffer: &buffer, To: size, Owner: new(outcome)})
}

// starve has a rank wait for a core after each tenth of a millisecond of work, for so long on average.
func starve(r *rank, wait time.Duration) {
	work := time.Duration(0)
	r.OnPoll = func() bool {
		work += 20 * time.Microsecond
		if work >= 100*time.Microsecond {
			work = 0
			r.Node.Compute(r.Node.Network.Random(2 * wait))
			r.Loop.ReadClock()
		}
		return false
	}
}

func TestDelayAloneCausesFewFramesAndNoRepair(t *testing.T) {
	const ranks, rounds, size, framesEach = 64, 3, 16 << 10, 12
	for seed, wait := range []time.Duration{time.Millisecond, 20 * time.Millisecond, 200 * time.Millisecond} {
		frames, retransmits := 0, 0
		transporttest.Run(t, sim.New(sim.Config{Seed: uint64(seed), Ranks: ranks}), func(r *rank) {
			received := 0
			r.OnRecord = func(_ int, record *proto.Record) { received += len(record.Payload) }
			starve(r, wait)
			for round := 1; round <= rounds; round++ {
				for step := 1; step < ranks; step++ {
					queueFor(r, (r.Node.Rank+step)%ranks, size)
				}
				r.Until(func() bool { return received >= round*(ranks-1)*size })
			}
			r.Until(r.Idle)
			frames += framesSent(r)
			for _, report := range r.Reports() {
				retransmits += int(report.Retransmits)
			}
		})
		assert.Less(t, float64(frames)/(ranks*(ranks-1)*rounds*framesEach), 1.3, "frames for each one of data, at %v", wait)
		assert.Zero(t, retransmits, "at %v", wait)
	}
}

func TestStoppedPeersArePingedOnceASecond(t *testing.T) {
	const ranks = 65
	transporttest.Run(t, sim.New(sim.Config{Ranks: ranks}), func(r *rank) {
		r.OnRecord = func(int, *proto.Record) {}
		if r.Node.Rank > 0 {
			r.Node.Compute(14 * time.Second)
			return
		}
		for to := 1; to < ranks; to++ {
			queueFor(r, to, 100)
		}
		r.For(3 * time.Second)
		assert.Len(t, r.Stalls(time.Second), ranks-1)
		before := framesSent(r)
		r.For(10 * time.Second)
		assert.Equal(t, 10*(ranks-1)*2, framesSent(r)-before, "through each of two links")
	})
}

func TestLossOnManyLanesIsMendedAsSoonAsOnOne(t *testing.T) {
	const ranks = 101
	network := sim.New(sim.Config{Ranks: ranks})
	network.Cut = everywhere
	network.After(time.Millisecond, func() { network.Cut = nil })
	transporttest.Run(t, network, func(r *rank) {
		r.OnRecord = func(int, *proto.Record) {}
		if r.Node.Rank > 0 {
			return
		}
		for to := 1; to < ranks; to++ {
			queueFor(r, to, 100)
		}
		r.Until(r.Idle)
		assert.Less(t, time.Duration(r.Node.Now()), 5*time.Millisecond, "the first timeout is 3.2 ms")
	})
}

func TestAnAnswerThatWaitsToBeReadCausesNoPing(t *testing.T) {
	const ranks = 41
	transporttest.Run(t, sim.New(sim.Config{Ranks: ranks}), func(r *rank) {
		r.OnRecord = func(int, *proto.Record) {}
		if r.Node.Rank > 0 {
			return
		}
		for to := 1; to < ranks; to++ {
			queueFor(r, to, 100)
		}
		r.Flush()
		r.Node.Compute(time.Second)
		r.Loop.ReadClock()
		r.Until(r.Idle)
		assert.Equal(t, ranks-1, framesSent(r))
	})
}
