package core_test

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/link/sim"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/internal/testing/simjob"
)

// In these jobs a share is 8 KiB, and a loan 64 KiB.
const (
	lendingRanks, lendingLimit = 512, 4 << 20
	overShare                  = 12 << 10
	loans                      = 32
	goTag                      = 1
)

func runLending(t *testing.T, config sim.Config, program func(simjob.Rank)) {
	t.Helper()
	config.Ranks = lendingRanks
	leaks, err := simjob.RunAndAudit(sim.New(config), core.Overrides{Unexpected: lendingLimit}, func(rank simjob.Rank) {
		rank.Engine.Lock()
		defer rank.Engine.Unlock()
		program(rank)
	})
	require.NoError(t, err, "seed %d", config.Seed)
	require.Empty(t, leaks, "seed %d", config.Seed)
}

// sendOnDemand sends rank 0 a message each time that it is told to, until it is told to stop.
func sendOnDemand(t *testing.T, e *core.Engine) {
	for {
		var r core.Request
		e.Recv(&r, 0, testContext, core.Any, core.Buffer{})
		if wait(t, e, &r).Tag != goTag {
			return
		}
		send(t, e, 0, noise[:overShare])
	}
}

func tell(t *testing.T, e *core.Engine, to, tag int) {
	var r core.Request
	e.Send(&r, to, testContext, tag, core.Buffer{}, core.Standard)
	require.NoError(t, wait(t, e, &r).Err)
}

// demand has some ranks send a message each, which stays unexpected, and returns how many were eager.
func demand(t *testing.T, e *core.Engine, first, count int) (eager int) {
	before := e.Unexpected()
	for from := first; from < first+count; from++ {
		tell(t, e, from, goTag)
		require.NoError(t, e.Wait(background, core.ConditionFunc(func() bool { return e.Probe(from, testContext, 0) != nil })))
	}
	return (e.Unexpected() - before) / (16 << 10)
}

// rounds is demand and the receives, several times. It returns how many were eager the last time.
func rounds(t *testing.T, e *core.Engine, first, count, times int) (eager int) {
	for range times {
		eager = demand(t, e, first, count)
		for from := first; from < first+count; from++ {
			expect(t, e, from, noise[:overShare])
		}
	}
	return eager
}

func dismiss(t *testing.T, e *core.Engine) {
	for rank := 1; rank < e.Size(); rank++ {
		if e.Failure(rank) == nil {
			tell(t, e, rank, 0)
		}
	}
}

func TestLoansFollowTheActivePeers(t *testing.T) {
	runLending(t, sim.Config{}, func(rank simjob.Rank) {
		e := rank.Engine
		if e.Rank() > 0 {
			sendOnDemand(t, e)
			return
		}
		assert.Zero(t, rounds(t, e, 1, 6, 1))
		assert.Equal(t, 6, rounds(t, e, 1, 6, 1))
		assert.Equal(t, loans, rounds(t, e, 1, 200, 3))
		for _, first := range []int{300, 400, 1} {
			assert.Equal(t, 26, rounds(t, e, first, 26, 30))
		}
		dismiss(t, e)
	})
}

func TestAFailedRanksLoanEndsWithItsMessages(t *testing.T) {
	runLending(t, sim.Config{}, func(rank simjob.Rank) {
		e := rank.Engine
		if e.Rank() > 0 {
			if e.Rank() <= loans {
				rank.DieAfter(time.Second)
			}
			sendOnDemand(t, e)
			return
		}
		rounds(t, e, 1, loans, 1)
		require.Equal(t, 10, demand(t, e, 1, 10))
		idle(t, e, rank.Node, 2*time.Second)
		assert.Equal(t, loans-10, rounds(t, e, 100, loans, 2))
		for from := 1; from <= 10; from++ {
			expect(t, e, from, noise[:overShare])
		}
		assert.Equal(t, loans, rounds(t, e, 100, loans, 2))
		dismiss(t, e)
	})
}

// Senders flood rank 0 one after another, so that each is the busiest, and it receives nothing until the end.
func TestLoansKeepUnexpectedPayloadBounded(t *testing.T) {
	const senders, messages = 150, 40
	for seed := range uint64(4) {
		sizeOf := func(from, i int) int { return 1 + rand.New(rand.NewPCG(seed, uint64(from<<8+i))).IntN(20_000) }
		runLending(t, sim.Faulty(seed, 0), func(rank simjob.Rank) {
			e := rank.Engine
			if e.Rank() > senders {
				return
			}
			if e.Rank() > 0 {
				rank.Node.Compute(time.Duration(e.Rank()) * time.Millisecond)
				requests := make([]core.Request, messages)
				for i := range requests {
					e.Send(&requests[i], 0, testContext, i, datatype.Of(noise[:sizeOf(e.Rank(), i)]), core.Standard)
					idle(t, e, rank.Node, 50*time.Microsecond)
				}
				for i := range requests {
					require.NoError(t, wait(t, e, &requests[i]).Err)
				}
				return
			}
			idle(t, e, rank.Node, time.Second)
			shares := senders * lendingLimit / lendingRanks
			assert.Greater(t, e.Unexpected(), shares+lendingLimit/4)
			assert.LessOrEqual(t, e.Unexpected(), shares+lendingLimit/2)
			got := make([]byte, 20_000)
			for i := messages - 1; i >= 0; i-- { // the last first, which has had no credit
				for from := 1; from <= senders; from++ {
					var r core.Request
					e.Recv(&r, from, testContext, i, datatype.Of(got))
					require.True(t, bytes.Equal(noise[:sizeOf(from, i)], got[:wait(t, e, &r).Size]))
				}
			}
		})
	}
}
