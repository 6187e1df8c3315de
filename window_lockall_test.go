package xmpi_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi"
	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/link/sim"
	"github.com/xmpi-go/xmpi/internal/testing/simjob"
	"github.com/xmpi-go/xmpi/internal/testing/simworld"
	"github.com/xmpi-go/xmpi/proto"
)

// globalRanks is the fewest whose window has a global lock.
const globalRanks = 9

// There are more origins than rank 0 has receipts, and their frames are lost and duplicated.
func TestLockAllOfManyRanks(t *testing.T) {
	const ranks = 300
	for _, config := range []sim.Config{{Ranks: ranks, RanksPerHost: 4}, sim.Faulty(1, ranks)} {
		withWindow(t, config, 2, func(world *xmpi.Comm, w *xmpi.Window, own []int64, node *sim.Node) {
			before, _ := sentBy(node)
			require.NoError(t, w.LockAll(background, 0))
			require.NoError(t, w.Accumulate(cells(1), xmpi.At(0, 0), xmpi.Sum))
			require.NoError(t, w.Put(cells(int64(world.Rank())), xmpi.At((world.Rank()+5)%ranks, 1)))
			require.NoError(t, w.UnlockAll(background))
			if after, _ := sentBy(node); config.Loss == 0 && world.Rank() > 0 {
				require.Less(t, after-before, uint64(20))
			}
			require.NoError(t, world.Barrier(background))
			require.NoError(t, w.Lock(background, xmpi.LockExclusive, world.Rank(), 0))
			require.EqualValues(t, (world.Rank()+ranks-5)%ranks, own[1])
			require.True(t, world.Rank() > 0 || own[0] == ranks)
			require.NoError(t, w.Unlock(background, world.Rank()))
		})
	}
}

func TestLaterLockAllsSendNothing(t *testing.T) {
	withWindow(t, sim.Config{Ranks: 30}, 1, func(world *xmpi.Comm, w *xmpi.Window, _ []int64, node *sim.Node) {
		epoch := func() {
			require.NoError(t, w.LockAll(background, 0))
			require.NoError(t, w.UnlockAll(background))
		}
		require.NoError(t, w.Lock(background, xmpi.LockExclusive, world.Rank(), 0)) // as programs fill their parts
		require.NoError(t, w.Unlock(background, world.Rank()))
		linger(t, w, node, time.Millisecond)
		epoch()
		linger(t, w, node, 5*time.Millisecond)
		before, _ := sentBy(node)
		for range 100 {
			epoch()
		}
		after, _ := sentBy(node)
		require.Equal(t, before, after)
		linger(t, w, node, time.Millisecond)
	})
}

// Writers come before, during and after the claims of several levels, and any call may give up.
func TestWritersRevokeTheLease(t *testing.T) {
	const ranks = 80
	for seed := range uint64(24) {
		config := sim.Config{Seed: seed, Ranks: ranks}
		if seed%2 == 1 {
			config = sim.Faulty(seed, ranks)
		}
		config.RanksPerHost = []int{1, 7, ranks}[seed%3]
		var inside [2]int
		withWindow(t, config, 1, func(world *xmpi.Comm, w *xmpi.Window, _ []int64, node *sim.Node) {
			random := rand.New(rand.NewPCG(seed, uint64(world.Rank())))
			upTo := func(d time.Duration) time.Duration { return time.Duration(random.Int64N(int64(d))) }
			lock, unlock, kind := func(ctx context.Context) error { return w.LockAll(ctx, 0) }, func() error { return w.UnlockAll(background) }, 0
			if target := random.IntN(ranks); target < 4 {
				lock, unlock, kind = func(ctx context.Context) error { return w.Lock(ctx, xmpi.LockExclusive, target, 0) }, func() error { return w.Unlock(background, target) }, 1
				linger(t, w, node, upTo(time.Duration(1+seed*seed)*2*time.Microsecond))
			} else {
				linger(t, w, node, 100*time.Microsecond)
			}
			for turn := range 3 {
				ctx := background
				if turn != 1 && random.IntN(2) == 0 {
					ctx = within(node, upTo(50*time.Microsecond))
				}
				if err := lock(ctx); err != nil {
					require.ErrorIs(t, err, context.DeadlineExceeded)
					continue
				}
				inside[kind]++
				require.Zero(t, inside[1-kind], "seed %d", seed)
				linger(t, w, node, upTo(500*time.Microsecond))
				inside[kind]--
				require.NoError(t, unlock())
			}
		})
	}
}

// One kind of locker overlaps without a gap until the other kind is done, so the job ends only if that
// gets its turns. The writers' epochs are longer than their first patience.
func TestLockAllAndWritersExcludeEachOtherAndGetTurns(t *testing.T) {
	const turns = 3
	for seed := range uint64(12) {
		config := sim.Faulty(seed, globalRanks)
		config.RanksPerHost = []int{1, 2, globalRanks}[seed%3]
		var inside [2]int
		finished := 0
		withWindow(t, config, 1, func(world *xmpi.Comm, w *xmpi.Window, _ []int64, node *sim.Node) {
			endless := world.Rank() > 1
			writes, target := endless == (seed%2 == 0), world.Rank()/2
			lock, unlock, kind := func() error { return w.LockAll(background, 0) }, func() error { return w.UnlockAll(background) }, 0
			if writes {
				lock, unlock, kind = func() error { return w.Lock(background, xmpi.LockExclusive, target, 0) }, func() error { return w.Unlock(background, target) }, 1
			}
			for turn := 0; endless && finished < 2*turns || !endless && turn < turns; turn++ {
				require.Less(t, turn, 1000, "seed %d: the other kind starves", seed)
				require.NoError(t, lock())
				inside[kind]++
				require.Zero(t, inside[1-kind], "seed %d", seed)
				linger(t, w, node, time.Duration(2000+100*world.Rank())*time.Microsecond)
				inside[kind]--
				require.NoError(t, unlock())
				if !endless {
					finished++
					linger(t, w, node, time.Millisecond)
				}
			}
		})
	}
}

// Rank 1 keeps its lock until rank 2 has had others, which conflict with no lock that is held.
func TestAWaitingLockAllDeadlocksNoWriters(t *testing.T) {
	withWindow(t, sim.Config{Ranks: globalRanks}, 1, func(world *xmpi.Comm, w *xmpi.Window, _ []int64, node *sim.Node) {
		if world.Rank() == 1 {
			require.NoError(t, w.Lock(background, xmpi.LockExclusive, 5, 0))
		}
		require.NoError(t, world.Barrier(background))
		switch world.Rank() {
		case 1:
			must(world.Recv(background, cells(0), 2, 0))
			require.NoError(t, w.Unlock(background, 5))
		case 2:
			linger(t, w, node, time.Millisecond)
			began := node.Now()
			for i := range 200 {
				require.NoError(t, w.Lock(background, xmpi.LockExclusive, 4+i%2*2, 0))
				require.NoError(t, w.Unlock(background, 4+i%2*2))
			}
			require.Less(t, node.Now().Sub(began), 50*time.Millisecond, "it stood back for each lock")
			require.NoError(t, world.Send(background, cells(0), 1, 0))
		default:
			require.NoError(t, w.LockAll(background, 0))
			require.NoError(t, w.UnlockAll(background))
		}
	})
}

func TestCancelledCallsLeaveTheGlobalLock(t *testing.T) {
	withWindow(t, sim.Config{Ranks: globalRanks}, 1, func(world *xmpi.Comm, w *xmpi.Window, own []int64, node *sim.Node) {
		by := func(rank int, want error, call func(context.Context) error) {
			if world.Rank() == rank {
				require.ErrorIs(t, call(within(node, 5*time.Millisecond)), want)
			}
			require.NoError(t, world.Barrier(background))
		}
		lockAll := func(ctx context.Context) error { return w.LockAll(ctx, 0) }
		lock := func(ctx context.Context) error { return w.Lock(ctx, xmpi.LockExclusive, 3, 0) }
		unlock := func(ctx context.Context) error { return w.Unlock(ctx, 3) }
		by(1, nil, lock)
		by(2, context.DeadlineExceeded, lockAll)
		by(4, context.DeadlineExceeded, lock)
		by(1, nil, unlock)
		by(2, nil, lockAll)
		by(1, context.DeadlineExceeded, lock)

		// The put is still on its way when UnlockAll gives up, so the lock must outlast the call.
		if world.Rank() == 2 {
			end := node.Now().Add(20 * time.Millisecond)
			node.Network.Cut = func(from, to int, _ proto.Lane) bool { return from == 2 && to == 3 && node.Now() < end }
			require.NoError(t, w.Put(cells(7), xmpi.At(3, 0)))
			require.ErrorIs(t, w.UnlockAll(within(node, time.Millisecond)), context.DeadlineExceeded)
		} else if world.Rank() == 3 {
			require.NoError(t, lock(background))
			require.EqualValues(t, 7, own[0])
			require.NoError(t, unlock(background))
		}
	})
}

func TestTheGlobalLockNamesAHolderThatFailed(t *testing.T) {
	for _, victim := range []int{0, 1, 2} {
		var segments simworld.Segments
		leaks, err := simjob.RunAndAudit(sim.New(sim.Config{Ranks: globalRanks, RanksPerHost: 2}), core.Overrides{}, func(rank simjob.Rank) {
			world := simworld.New(rank, &segments)
			w := must(world.AllocateWindow(background, 8, 8))
			calls := []func() error{func() error { return w.LockAll(background, 0) }, func() error { return w.Lock(background, xmpi.LockExclusive, 4, 0) }}
			if world.Rank() == victim {
				require.NoError(t, calls[victim%2]())
			}
			must(world.Agree(background, 0))
			if world.Rank() == victim {
				rank.DieAfter(5 * time.Millisecond)
				return
			}
			requireFailureOf(t, victim, calls[1-victim%2]())
			requireFailureOf(t, victim, w.Free(background))
		})
		require.NoError(t, err)
		require.Empty(t, leaks)
	}
}

// The ranks of a host are not consecutive, and their parts differ.
func TestPartsOfScatteredRanks(t *testing.T) {
	simworld.Placement{Ranks: 11, PerHost: 4, Shuffled: true}.Run(t, func(t *testing.T, c *xmpi.Comm, _ *rand.Rand) {
		size, unit := func(rank int) int { return 8 + rank/3*8 }, func(rank int) int { return 1 + rank%2 }
		w := must(c.AllocateWindow(background, size(c.Rank()), unit(c.Rank())))
		require.NoError(t, w.LockAll(background, 0))
		for rank := range c.Size() {
			last := (size(rank) - 8) / unit(rank)
			require.NoError(t, w.Accumulate(cells(1), xmpi.At(rank, last), xmpi.Sum))
			require.ErrorIs(t, w.Put(cells(1), xmpi.At(rank, last+1)), xmpi.ErrRange)
		}
		require.NoError(t, w.UnlockAll(background))
		require.NoError(t, c.Barrier(background))
		require.Equal(t, size(c.Rank())-8, slices.Index(w.Memory(), 11))
		require.NoError(t, w.Free(background))
	})
}

// The step that leaves the global lock starts only once the put has landed. Rank 0 must still be there to answer it.
func TestFreeFollowsAnUnlockAllThatWasGivenUp(t *testing.T) {
	withWindow(t, sim.Config{Ranks: globalRanks}, 1, func(world *xmpi.Comm, w *xmpi.Window, _ []int64, node *sim.Node) {
		if world.Rank() != 2 {
			return
		}
		require.NoError(t, w.LockAll(background, 0))
		began := node.Now()
		node.Network.Cut = func(from, to int, _ proto.Lane) bool {
			since := node.Now().Sub(began)
			return from == 2 && (to == 3 && since < 5*time.Millisecond || to == 0 && since > 4*time.Millisecond && since < 40*time.Millisecond)
		}
		require.NoError(t, w.Put(cells(7), xmpi.At(3, 0)))
		require.ErrorIs(t, w.UnlockAll(within(node, time.Millisecond)), context.DeadlineExceeded)
	})
}
