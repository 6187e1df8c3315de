package xmpi_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi"
	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/link/sim"
	"github.com/xmpi-go/xmpi/internal/testing/simjob"
	"github.com/xmpi-go/xmpi/internal/testing/simworld"
)

// simulateDeaths is simulate with ranks that die, each at its time.
func simulateDeaths(t *testing.T, config sim.Config, deaths map[int]time.Duration, program func(*xmpi.Comm, *sim.Node)) {
	t.Helper()
	require.NoError(t, simjob.Run(sim.New(config), core.Overrides{}, func(rank simjob.Rank) {
		if at, dies := deaths[rank.Node.Rank]; dies {
			rank.DieAfter(at)
		}
		program(simworld.New(rank, nil), rank.Node)
	}))
}

func requireFailureOf(t *testing.T, rank int, err error) {
	t.Helper()
	f, ok := errors.AsType[*xmpi.Failure](err)
	require.True(t, ok, "%v", err)
	require.Equal(t, rank, f.Rank)
	require.ErrorContains(t, err, simjob.KillReason)
}

func TestOperationsOnAFailedRankNameIt(t *testing.T) {
	for seed := range uint64(40) {
		death := 50*time.Millisecond + time.Duration(seed)*10*time.Microsecond
		simulateDeaths(t, sim.Faulty(seed, 3), map[int]time.Duration{1: death}, func(c *xmpi.Comm, node *sim.Node) {
			long := make([]byte, 16<<20)
			start := func() { node.Compute(50*time.Millisecond - time.Duration(node.Now())) }
			switch c.Rank() {
			case 1:
				require.NoError(t, xmpi.Send(background, c, []byte("last words"), 0, 7, xmpi.Standard))
				must(xmpi.Isend(c, long, 0, 8))
				must(xmpi.Isend(c, long, 0, 0))
				must(xmpi.Irecv(c, long, 0, 0))
				_, _ = xmpi.Recv(background, c, long, 0, 99)
			case 2:
				must(xmpi.Recv[byte](background, c, nil, 0, 0))
				require.NoError(t, xmpi.Send(background, c, []byte{1}, 0, 1))
			case 0:
				must(c.Probe(background, 1, 0))
				start()
				for _, r := range []*xmpi.Request{
					must(xmpi.Irecv(c, long, 1, 0)), must(xmpi.Isend(c, long, 1, 0)), // under way
					must(xmpi.Irecv(c, long, 1, 1)), must(xmpi.Isend(c, long, 1, 1)), // unmatched
					must(xmpi.Irecv(c, long, xmpi.AnySource, 1)),
				} {
					_, err := r.Wait(background)
					requireFailureOf(t, 1, err)
				}
				requireFailureOf(t, 1, xmpi.Send(background, c, long[:1], 1, 0))
				for _, from := range []int{1, xmpi.AnySource} {
					_, err := xmpi.Recv(background, c, long, from, 1)
					requireFailureOf(t, 1, err)
					_, err = c.Probe(background, from, 1)
					requireFailureOf(t, 1, err)
				}
				_, err := xmpi.Recv(background, c, long, 1, 8)
				requireFailureOf(t, 1, err)
				require.Equal(t, "last words", string(long[:must(xmpi.Recv(background, c, long, 1, 7)).Count]))

				require.Equal(t, 1, c.Failed().Size())
				require.Equal(t, 1, c.Acknowledge(5))
				require.NoError(t, xmpi.Send[byte](background, c, nil, 2, 0))
				require.Equal(t, 2, must(xmpi.Recv(background, c, long, xmpi.AnySource, 1)).Source)
			}
		})
	}
}

func TestAReceiveThatKeepsPendingKeepsItsPlace(t *testing.T) {
	simulateDeaths(t, sim.Faulty(1, 3), map[int]time.Duration{2: time.Millisecond}, func(c *xmpi.Comm, _ *sim.Node) {
		if c.Rank() != 0 {
			_, _ = xmpi.Recv[int](background, c, nil, 0, 0)
			for i := range 3 {
				require.NoError(t, xmpi.Send(background, c, []int{i + 1}, 0, 0))
			}
			return
		}
		got := make([]int, 3)
		early := must(xmpi.Irecv(c, got[:1], xmpi.AnySource, 0, xmpi.KeepPending))
		named := must(xmpi.Irecv(c, got[1:2], 1, 0))
		_, err := early.Wait(background)
		require.ErrorIs(t, err, xmpi.ErrPending)
		requireFailureOf(t, 2, err)

		late := must(c.RecvInit(xmpi.Slice(got[2:]), xmpi.AnySource, 0, xmpi.KeepPending))
		require.NoError(t, late.Start())
		both := []*xmpi.Request{early, late}
		require.ErrorIs(t, xmpi.WaitAll(background, both), xmpi.ErrPending)
		done, err := xmpi.TestAll(both)
		require.True(t, !done && errors.Is(err, xmpi.ErrPending))
		_, done, err = late.Test()
		require.True(t, !done && errors.Is(err, xmpi.ErrPending))
		some, err := xmpi.WaitSome(background, both)
		require.True(t, len(some) == 2 && errors.Is(err, xmpi.ErrPending))

		c.Acknowledge(1)
		require.NoError(t, xmpi.Send[int](background, c, nil, 1, 0))
		require.NoError(t, xmpi.WaitAll(background, append(both, named)))
		require.Equal(t, []int{1, 2, 3}, got)
	})
}

func TestCollectivesNameTheFailedRank(t *testing.T) {
	for seed := range uint64(30) {
		victim := int(seed % 7)
		simulateDeaths(t, sim.Faulty(seed, 7), map[int]time.Duration{victim: time.Duration(seed) * 50 * time.Microsecond}, func(c *xmpi.Comm, _ *sim.Node) {
			for range 100 {
				sum := []int{1}
				if err := xmpi.Allreduce(background, c, sum, sum, xmpi.Sum); err != nil {
					requireFailureOf(t, victim, err)
				} else {
					require.Equal(t, 7, sum[0])
				}
			}
			if err := c.Barrier(background); c.Rank() != victim {
				requireFailureOf(t, victim, err)
			}
		})
	}
}

func TestRevokeReachesEveryoneThoughItsSenderDies(t *testing.T) {
	for seed := range uint64(60) {
		revoked := map[int]bool{}
		simulateDeaths(t, sim.Faulty(seed, 5), map[int]time.Duration{0: time.Millisecond + time.Microsecond}, func(c *xmpi.Comm, node *sim.Node) {
			other := must(c.Dup())
			if c.Rank() == 0 {
				node.Compute(time.Millisecond)
				require.NoError(t, c.Revoke())
				node.Compute(time.Second)
			}
			next := c.Rank()%4 + 1
			pending := []*xmpi.Request{must(xmpi.Irecv[byte](c, nil, next, 1)), must(xmpi.Isend(c, make([]byte, 1<<20), next, 2))}
			_, err := xmpi.Recv[byte](background, other, nil, 0, 0)
			requireFailureOf(t, 0, err)
			flag := uint32(1)
			if c.Revoked() {
				flag = 0
			}
			flag, _ = other.Agree(background, flag)
			if flag == 1 {
				return // nobody has heard: the frames were all lost
			}
			revoked[c.Rank()] = true
			for _, r := range pending {
				_, err := r.Wait(background)
				require.ErrorIs(t, err, xmpi.ErrRevoked)
			}
			require.ErrorIs(t, xmpi.Send[byte](background, c, nil, next, 0), xmpi.ErrRevoked)
			require.ErrorIs(t, c.Barrier(background), xmpi.ErrRevoked)
		})
		require.Contains(t, []int{0, 4}, len(revoked))
	}
}

// Ranks die at any moment, coordinators most of all, while the others agree and shrink.
func TestSurvivorsAgree(t *testing.T) {
	const ranks = 6
	seeds := uint64(1500)
	if testing.Short() {
		seeds = 100
	}
	for seed := range seeds {
		random := rand.New(rand.NewPCG(seed, 2))
		deaths := map[int]time.Duration{}
		for range 1 + random.IntN(3) {
			deaths[random.IntN(1+random.IntN(ranks))] = time.Duration(random.IntN(1 << (14 + random.IntN(9))))
		}
		type outcome struct {
			flags  []uint32
			failed []bool
			sizes  []int
		}
		outcomes := map[int]*outcome{}
		simulateDeaths(t, sim.Faulty(seed, ranks), deaths, func(c *xmpi.Comm, node *sim.Node) {
			var mine outcome
			for range 2 {
				for range 3 {
					flag, err := c.Agree(background, ^uint32(1<<node.Rank))
					require.Zero(t, flag&(1<<node.Rank))
					mine.flags, mine.failed = append(mine.flags, flag), append(mine.failed, err != nil)
					c.Acknowledge(ranks)
				}
				c = must(c.Shrink(background))
				mine.sizes = append(mine.sizes, c.Size())
			}
			outcomes[node.Rank] = &mine
		})
		var first *outcome
		for rank := range ranks {
			if _, dies := deaths[rank]; !dies {
				if first == nil {
					first = outcomes[rank]
				}
				require.Equal(t, first, outcomes[rank], "seed %d", seed)
				require.GreaterOrEqual(t, first.sizes[1], ranks-len(deaths))
			}
		}
	}
}

// Most ranks die around the time of a revocation, which leaves few of the usual paths.
func TestRevokeReachesAllSurvivorsOrNone(t *testing.T) {
	const ranks, start = 40, time.Millisecond
	reached := 0
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 3))
		order, deaths := random.Perm(ranks), map[int]time.Duration{}
		for _, rank := range order[:random.IntN(ranks-2)] {
			deaths[rank] = time.Duration(random.IntN(2))*start + time.Duration(random.IntN(50_000))
		}
		revoker, heard := order[random.IntN(ranks)], 0
		simulateDeaths(t, sim.Faulty(seed, ranks), deaths, func(world *xmpi.Comm, node *sim.Node) {
			c := must(world.Create(background, must(world.Group().Include(order...))))
			node.Compute(start)
			if node.Rank == revoker {
				require.NoError(t, c.Revoke())
			}
			if _, err := c.Probe(within(node, time.Second), c.Rank(), 0); errors.Is(err, xmpi.ErrRevoked) {
				if _, dies := deaths[node.Rank]; !dies {
					heard++
				}
			}
		})
		if _, dies := deaths[revoker]; !dies || heard > 0 {
			require.Equal(t, ranks-len(deaths), heard, "seed %d", seed)
			reached++
		}
	}
	require.Greater(t, reached, 30)
}

func TestRevokeOutlivesAllThatWereToldFirst(t *testing.T) {
	const ranks = 12
	for last := 4; last < ranks; last++ {
		deaths := map[int]time.Duration{}
		for rank := 1; rank <= last; rank++ {
			deaths[rank] = 0
		}
		simulateDeaths(t, sim.Faulty(uint64(last), ranks), deaths, func(c *xmpi.Comm, _ *sim.Node) {
			if c.Rank() == 0 {
				require.NoError(t, c.Revoke())
			}
			_, err := c.Probe(background, c.Rank(), 0)
			require.ErrorIs(t, err, xmpi.ErrRevoked)
		})
	}
}

func TestRevokeGoesAroundAStoppedRank(t *testing.T) {
	const ranks = 22
	for stopped := 1; stopped < ranks; stopped++ {
		simworld.Run(t, sim.Config{Ranks: ranks}, func(c *xmpi.Comm, node *sim.Node) {
			switch c.Rank() {
			case 0:
				require.NoError(t, c.Revoke())
			case stopped:
				node.Compute(time.Second)
			}
			_, err := c.Probe(within(node, time.Millisecond), 0, 0)
			require.ErrorIs(t, err, xmpi.ErrRevoked)
		})
	}
}

// hearOfRevocation is one rank's part alone, so that a test can choose when each hears.
func hearOfRevocation(rank simjob.Rank) {
	const worldContext = 2
	rank.Engine.Lock()
	defer rank.Engine.Unlock()
	rank.Engine.Revoke(worldContext)
}

func TestErrRevokedComesOnlyWithTheRevocation(t *testing.T) {
	require.NoError(t, simjob.Run(sim.New(sim.Config{Ranks: 2}), core.Overrides{}, func(rank simjob.Rank) {
		world := simworld.New(rank, nil)
		if world.Rank() == 0 {
			hearOfRevocation(rank)
			return
		}
		send := must(xmpi.Isend(world, []byte{1}, 0, 0, xmpi.Synchronous))
		_, err := send.Wait(within(rank.Node, time.Millisecond))
		require.ErrorIs(t, err, context.DeadlineExceeded)
		hearOfRevocation(rank)
		_, err = send.Wait(background)
		require.ErrorIs(t, err, xmpi.ErrRevoked)
	}))
}

// Rank 0 hears of the revocation with its block for rank 2 unmatched. Rank 2 hears much later.
func TestARevokedCollectiveIsNotTakenForAnAbandonedOne(t *testing.T) {
	require.NoError(t, simjob.Run(sim.New(sim.Config{Ranks: 3}), core.Overrides{Eager: core.None}, func(rank simjob.Rank) {
		world, block := simworld.New(rank, nil), []int{0}
		pause := func(d time.Duration) {
			_, err := world.Probe(within(rank.Node, d), 0, 0)
			require.ErrorIs(t, err, context.DeadlineExceeded)
		}
		switch world.Rank() {
		case 0:
			scatter := must(world.Iscatter(xmpi.Slice([]int{5, 6, 7}), xmpi.Slice(block), 0))
			pause(100 * time.Microsecond)
			hearOfRevocation(rank)
			_, err := scatter.Wait(background)
			assert.ErrorIs(t, err, xmpi.ErrRevoked)
		case 1:
			hearOfRevocation(rank)
		case 2:
			pause(time.Millisecond)
			_, err := must(world.Iscatter(xmpi.Buffer{}, xmpi.Slice(block), 0)).Wait(background)
			assert.NoError(t, err)
			assert.Equal(t, []int{7}, block)
		}
	}))
}
