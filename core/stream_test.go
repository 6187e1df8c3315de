package core_test

import (
	"bytes"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/link/sim"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/proto"
)

const long = 1 << 20

func streamed(e *core.Engine) int {
	reports := e.Reports()
	return int(reports[slices.IndexFunc(reports, func(r link.Report) bool { return r.Name == "stream" })].BytesReceived)
}

// pass moves a long message from rank 0 to rank 1, and returns how much of it came by stream.
func pass(t *testing.T, e *core.Engine, from int, into []byte) int {
	var r core.Request
	before := streamed(e)
	if e.Rank() == 0 {
		e.Send(&r, 1, testContext, 0, datatype.Of(noise[from:][:len(into)]), core.Standard)
	} else {
		e.Recv(&r, 0, testContext, 0, datatype.Of(into))
	}
	require.NoError(t, wait(t, e, &r).Err)
	require.True(t, e.Rank() == 0 || bytes.Equal(noise[from:][:len(into)], into))
	return streamed(e) - before
}

func TestLongMessagesComeByStreamAtAnyAlignment(t *testing.T) {
	run(t, sim.New(sim.Config{Ranks: 2}), core.Overrides{}, func(e *core.Engine, _ *sim.Node) {
		memory := make([]byte, long+64)
		pass(t, e, 0, memory) // which opens it
		for shift := range 40 {
			assert.Equal(t, e.Rank()*long, pass(t, e, 3, memory[shift:][:long]))
		}
	})
}

func TestBothWaysAreTriedWhereTheCostsLeaveDoubt(t *testing.T) {
	const messages, size, few = 60, 600_000, 20
	for _, config := range []sim.Config{{Seed: 1, Ranks: 2}, sim.Faulty(3, 2), sim.Faulty(5, 2)} {
		run(t, sim.New(config), core.Overrides{}, func(e *core.Engine, node *sim.Node) {
			for i := range messages {
				node.Compute(250 * time.Millisecond) // so that there is time for another stream, even after a lost dial
				if e.Rank() == 0 {
					send(t, e, 1, noise[i:][:size])
				} else {
					expect(t, e, 0, noise[i:][:size])
					require.True(t, i >= few || streamed(e) == 0, "a few messages are not worth a new stream")
				}
			}
			if e.Rank() == 1 {
				require.Greater(t, int(reportOf(e, "stream", 0).BytesReceived), size, "seed %d", config.Seed)
				require.Greater(t, int(reportOf(e, "bulk", 0).BytesReceived), 5*size)
			}
		})
	}
}

func TestLongMessagesDeepInABurstWaitForTheirReceives(t *testing.T) {
	const messages, size, eager = 8, 100_000, 256 << 10
	for _, waits := range []bool{false, true} {
		run(t, sim.New(sim.Config{Seed: 1, Ranks: 2}), core.Overrides{Eager: eager}, func(e *core.Engine, node *sim.Node) {
			if e.Rank() == 1 {
				node.Compute(time.Second)
				waitFor := datatype.Of(make([]byte, 1))
				var r core.Request
				e.Recv(&r, 0, testContext, 1, waitFor)
				wait(t, e, &r)
				for i := range messages {
					expect(t, e, 0, noise[i:][:size])
				}
				return
			}
			var requests [messages + 1]core.Request
			for i := range messages {
				e.Send(&requests[i], 1, testContext, 0, datatype.Of(noise[i:][:size]), core.Standard)
				if waits {
					e.Flush()
				}
			}
			sends := core.DepthsOf(e).RendezvousSends
			assert.Equal(t, map[bool]int{false: messages - eager/size - 1}[waits], sends)
			e.Send(&requests[messages], 1, testContext, 1, datatype.Of(noise[:1]), core.Standard)
			for i := range requests {
				require.NoError(t, wait(t, e, &requests[i]).Err)
			}
		})
	}
}

func TestDrainWaitsForWhatIsWrittenToAStream(t *testing.T) {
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

func TestAStreamThatStallsIsReplaced(t *testing.T) {
	network := sim.New(sim.Config{Ranks: 2})
	run(t, network, core.Overrides{Bulk: core.None}, func(e *core.Engine, node *sim.Node) {
		memory := make([]byte, long)
		pass(t, e, 0, memory)
		if e.Rank() == 1 {
			before := streamed(e)
			network.Cut = func(_, _ int, lane proto.Lane) bool { return lane == proto.BulkLane(0) && streamed(e) > before }
		}
		start, part := node.Now(), pass(t, e, 1, memory)
		assert.Less(t, node.Now().Sub(start), 60*time.Millisecond)
		assert.Less(t, part, long)
		assert.Equal(t, e.Rank() == 1, part > 0)

		if e.Rank() == 1 {
			network.Cut = nil
		}
		assert.Zero(t, pass(t, e, 2, memory), "during the backoff")
		node.Compute(time.Second)
		pass(t, e, 3, memory)
		assert.Equal(t, e.Rank()*long, pass(t, e, 5, memory))
	})
}

func TestAStreamThatNeverArrivesIsReplaced(t *testing.T) {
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

// Rank 0 exchanges with all, which takes its streams for the first 64, and then only with the last.
func TestStreamsMoveToTheBusiestPeers(t *testing.T) {
	const ranks, size = 68, 256 << 10
	run(t, sim.New(sim.Config{Ranks: ranks}), core.Overrides{}, func(e *core.Engine, _ *sim.Node) {
		memory := make([]byte, size)
		exchange := func(peer, times int) (byStream int) { // of the last
			for range times {
				var out, in core.Request
				before := streamed(e)
				e.Send(&out, peer, testContext, 0, datatype.Of(noise[:size]), core.Standard)
				e.Recv(&in, peer, testContext, 0, datatype.Of(memory))
				require.NoError(t, errors.Join(wait(t, e, &out).Err, wait(t, e, &in).Err))
				require.True(t, bytes.Equal(noise[:size], memory))
				byStream = streamed(e) - before
			}
			return byStream
		}
		peers := []int{0}
		if e.Rank() == 0 {
			peers = nil
			for peer := 1; peer < ranks; peer++ {
				peers = append(peers, peer)
			}
		}
		for range 2 {
			for _, peer := range peers {
				assert.Equal(t, max(e.Rank(), peer) <= 64, exchange(peer, 3) == size)
			}
		}
		if e.Rank() == 0 || e.Rank() == ranks-1 {
			assert.Equal(t, size, exchange(ranks-1-e.Rank(), 300))
		}
		if e.Rank() <= 1 { // that one has lost its streams, and no message
			assert.Zero(t, exchange(1-e.Rank(), 3))
		}
	})
}

// The owner of a region overwrites it as soon as it may. A get has the old bytes, or is refused.
func TestARegionIsInUseUntilItsStreamIsRead(t *testing.T) {
	var whole, refused int
	for seed := range uint64(200) {
		var key core.Key
		onDevices(t, sim.Config{Seed: seed, Ranks: 2, Loss: float64(seed % 2 * 10)}, core.Overrides{}, func(c *testDevice) {
			memory := bytes.Clone(noise[:200_000])
			region := must(c.Register(memory, core.AllowRead))
			if c.Rank() == 0 {
				key = region.Key()
			}
			c.engine.Lock()
			pass(t, c.engine, 0, make([]byte, long))
			for until := c.node.Now().Add(c.node.Network.Random(30 * time.Microsecond)); c.node.Now() < until; {
				require.NoError(t, c.engine.Progress())
			}
			before := streamed(c.engine)
			c.engine.Unlock()
			require.NoError(t, c.Deregister(background, region))
			clear(memory)
			if c.Rank() == 0 {
				return
			}
			if err := c.perform(core.Descriptor{Op: core.Get, Key: key, Data: memory}).Err; err != nil {
				require.ErrorIs(t, err, core.ErrKey)
				refused++
			} else if require.True(t, bytes.Equal(noise[:len(memory)], memory), "seed %d", seed); streamed(c.engine) > before {
				whole++
			}
		})
	}
	assert.Positive(t, whole)
	assert.Positive(t, refused)
}
