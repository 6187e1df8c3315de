package core_test

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/datatype"
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/link/sim"
	"github.com/xmpi-go/xmpi/internal/simjob"
	"github.com/xmpi-go/xmpi/proto"
)

const long = 1 << 20

func drawn(e *core.Engine) int {
	reports := e.Reports()
	return int(reports[slices.IndexFunc(reports, func(r link.Report) bool { return r.Name == "conduit" })].BytesReceived)
}

// pass moves a long message from rank 0 to rank 1, and returns how much of it came by conduit.
func pass(t *testing.T, e *core.Engine, from int, into []byte) int {
	var r core.Request
	before := drawn(e)
	if e.Rank() == 0 {
		e.Send(&r, 1, testContext, 0, datatype.Of(noise[from:][:len(into)]), core.Standard)
	} else {
		e.Recv(&r, 0, testContext, 0, datatype.Of(into))
	}
	require.NoError(t, wait(t, e, &r).Err)
	require.True(t, e.Rank() == 0 || bytes.Equal(noise[from:][:len(into)], into))
	return drawn(e) - before
}

func TestLongMessagesComeByConduitAtAnyAlignment(t *testing.T) {
	run(t, sim.New(sim.Config{Ranks: 2}), core.Overrides{}, func(e *core.Engine, _ *sim.Node) {
		memory := make([]byte, long+64)
		pass(t, e, 0, memory) // which lays it
		for shift := range 40 {
			assert.Equal(t, e.Rank()*long, pass(t, e, 3, memory[shift:][:long]))
		}
	})
}

func TestDrainWaitsForWhatIsLentToAConduit(t *testing.T) {
	run(t, sim.New(sim.Config{Ranks: 2}), core.Overrides{}, func(e *core.Engine, node *sim.Node) {
		memory := make([]byte, 200_000)
		pass(t, e, 0, memory)
		var r core.Request
		if e.Rank() == 0 {
			before := e.Reports()
			e.Send(&r, 1, testContext, 0, datatype.Of(noise[:len(memory)]), core.Standard)
			require.NoError(t, e.Wait(background, core.ConditionFunc(func() bool {
				return e.Reports()[len(before)-1].BytesSent > before[len(before)-1].BytesSent
			})))
			require.NoError(t, e.Drain(background))
			assert.True(t, r.Done())
			return
		}
		node.Compute(time.Millisecond)
		require.NoError(t, e.Wait(background, core.ConditionFunc(func() bool { return e.Probe(0, testContext, 0) != nil })))
		e.Recv(&r, 0, testContext, 0, datatype.Of(memory))
		node.Compute(time.Millisecond)
		assert.NoError(t, wait(t, e, &r).Err)
	})
}

func TestAConduitThatStallsIsReplaced(t *testing.T) {
	network := sim.New(sim.Config{Ranks: 2})
	run(t, network, core.Overrides{Bulk: core.None}, func(e *core.Engine, node *sim.Node) {
		memory := make([]byte, long)
		pass(t, e, 0, memory)
		if e.Rank() == 1 {
			before := drawn(e)
			network.Cut = func(_, _ int, lane proto.Lane) bool { return lane == proto.BulkLane(0) && drawn(e) > before }
		}
		start, part := node.Now(), pass(t, e, 1, memory)
		assert.Less(t, node.Now().Sub(start), 60*time.Millisecond)
		assert.Less(t, part, long)
		assert.Equal(t, e.Rank() == 1, part > 0)

		if e.Rank() == 1 {
			network.Cut = nil
		}
		assert.Zero(t, pass(t, e, 2, memory), "during the rest")
		node.Compute(time.Second)
		pass(t, e, 3, memory)
		assert.Equal(t, e.Rank()*long, pass(t, e, 5, memory))
	})
}

func TestAConduitThatNeverArrivesIsReplaced(t *testing.T) {
	network := sim.New(sim.Config{Ranks: 2, Limit: time.Hour})
	network.Cut = func(_, _ int, lane proto.Lane) bool { return lane == proto.BulkLane(0) }
	run(t, network, core.Overrides{Bulk: core.None}, func(e *core.Engine, node *sim.Node) {
		memory := make([]byte, long)
		assert.Zero(t, pass(t, e, 0, memory))
		require.NoError(t, e.Drain(background))
		node.Compute(2 * time.Minute)
		network.Cut = nil
		pass(t, e, 1, memory)
		pass(t, e, 2, memory)
		assert.Equal(t, e.Rank()*long, pass(t, e, 3, memory))
	})
}

// The owner of a region overwrites it as soon as it may. A read gets the old bytes, or is refused.
func TestARegionIsLentUntilItsDrawsAreRead(t *testing.T) {
	var whole, refused int
	for seed := range uint64(200) {
		config := sim.Config{Seed: seed, Ranks: 2, Loss: float64(seed % 2 * 10)}
		var key core.Key
		leaks, err := simjob.RunAndAudit(sim.New(config), core.Overrides{}, func(rank simjob.Rank) {
			e, memory := rank.Engine, bytes.Clone(noise[:200_000])
			e.Lock()
			defer e.Unlock()
			if e.Rank() == 0 {
				region := e.Register(datatype.Of(memory), core.AllowRead)
				key = region.Key()
				pass(t, e, 0, make([]byte, long))
				until := rank.Node.Now().Add(rank.Node.Network.Random(30 * time.Microsecond))
				for rank.Node.Now() < until {
					require.NoError(t, e.Progress())
				}
				e.Deregister(region)
				require.NoError(t, e.Wait(background, region))
				clear(memory)
				return
			}
			pass(t, e, 0, make([]byte, long))
			var r core.Request
			e.Read(&r, 0, key, 0, datatype.Of(memory))
			rank.Node.Compute(100 * time.Microsecond)
			if err := wait(t, e, &r).Err; err != nil {
				require.ErrorIs(t, err, core.ErrKey)
				refused++
			} else if require.True(t, bytes.Equal(noise[:len(memory)], memory), "seed %d", seed); drawn(e) > 0 {
				whole++
			}
		})
		require.NoError(t, err)
		require.Empty(t, leaks)
	}
	assert.Positive(t, whole)
	assert.Positive(t, refused)
}
