package xmpi_test

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi"
	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/link/sim"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/internal/testing/jobtest"
	"github.com/xmpi-go/xmpi/internal/testing/simjob"
	"github.com/xmpi-go/xmpi/internal/testing/simworld"
)

// fragmentCells is how many int64 make one of the fragments in which long accumulates travel.
const fragmentCells = 32 << 10

// longShape returns count of the first 2*count cells, and their target on rank 0: contiguous, in a
// type that fits a header, or in one that does not.
func longShape(kind, count int) (cells []int, target xmpi.Target) {
	cell, random := must(xmpi.TypeOf[int64]()), rand.New(rand.NewPCG(1, 2))
	for i := range count {
		cells = append(cells, []int{i, 2 * i, 2*i + random.IntN(2)}[kind])
	}
	switch kind {
	case 1:
		target = xmpi.Target{Count: 1, Type: must(xmpi.Vector(count, 1, 2, cell))}
	case 2:
		target = xmpi.Target{Count: 1, Type: must(xmpi.Indexed(slices.Repeat([]int{1}, count), cells, cell))}
	}
	return cells, target
}

// evenCells returns the even cells of memory.
func evenCells(memory []int64) xmpi.Buffer {
	return xmpi.Typed(memory, 1, must(xmpi.Vector(len(memory)/2, 1, 2, must(xmpi.TypeOf[int64]()))))
}

// Each origin adds one and fetches, so between them they must see every sum once, in each cell.
func TestLongAccumulatesAreAtomic(t *testing.T) {
	const ranks = 8
	for seed := range 6 {
		count := 5*fragmentCells + []int{0, 1, 150, 9000}[seed%4]
		config := sim.Config{Seed: uint64(seed), Ranks: ranks, RanksPerHost: []int{1, 4}[seed%2], Loss: 1, Reorder: 2}
		cells, target := longShape(seed%3, count)
		seen := make([]uint8, count)
		withWindow(t, config, 2*count, func(world *xmpi.Comm, w *xmpi.Window, own []int64, node *sim.Node) {
			if world.Rank() == 0 { // Operations come before their epoch.
				linger(t, w, node, time.Millisecond)
			}
			ones, former := slices.Repeat([]int64{1, -1}, count), make([]int64, 2*count)
			require.NoError(t, w.Fence(background, xmpi.NoPrecede))
			require.NoError(t, w.GetAccumulate(evenCells(ones), evenCells(former), target, xmpi.Sum))
			require.NoError(t, w.Fence(background, 0))
			for i := range seen {
				seen[i] |= 1 << former[2*i]
			}
			if world.Rank() == 0 {
				want := make([]int64, len(own))
				for _, cell := range cells {
					want[cell] = ranks
				}
				require.True(t, slices.Equal(want, own), "seed %d", seed)
			}
		})
		require.EqualValues(t, 1<<ranks-1, slices.Min(seen), "seed %d", seed)
	}
}

func TestLongOperationsKeepTheirOrder(t *testing.T) {
	const count = 4*fragmentCells + 3
	for seed := range 6 {
		_, target := longShape(seed%3, count)
		config := sim.Faulty(uint64(seed), 2)
		config.RanksPerHost = 1 + seed%2
		simworld.Run(t, config, func(world *xmpi.Comm, _ *sim.Node) {
			w := must(xmpi.Expose(background, world, make([]int64, 2*count)))
			queue := must(world.Device().NewQueue(2))
			key := []core.QueueKey{queue.Key()}
			require.NoError(t, xmpi.Bcast(background, world, key, 0))
			if world.Rank() == 1 {
				values, got := make([]int64, count), make([]int64, count)
				for i := range values {
					values[i] = int64(i + 1)
				}
				require.NoError(t, w.Lock(background, xmpi.LockShared, 0, 0))
				require.NoError(t, w.PutNotify(xmpi.Slice(values), target, key[0], 7))
				require.NoError(t, w.Flush(background, 0))
				require.NoError(t, w.Accumulate(xmpi.Slice(values), target, xmpi.Prod))
				require.NoError(t, w.Accumulate(xmpi.Slice(values[:500]), target, xmpi.Sum))
				require.NoError(t, w.Accumulate(xmpi.Slice(values), target, xmpi.BitXor))
				must(must(w.IgetAccumulate(xmpi.Buffer{}, xmpi.Slice(got), target, xmpi.NoOp)).Wait(background))
				for i, v := range values {
					want := v * v
					if i < 500 {
						want += v
					}
					values[i] = want ^ v
				}
				require.True(t, slices.Equal(values, got), "seed %d", seed)
				require.NoError(t, w.Unlock(background, 0))
			}
			require.NoError(t, w.Free(background))
			if world.Rank() == 0 {
				require.Equal(t, 1, must(queue.Wait(background, make([]core.Event, 2))))
			}
		})
	}
}

// Such a pair takes 12 bytes, which do not divide a fragment.
func TestFragmentsHoldWholeElements(t *testing.T) {
	type located struct {
		Value float64
		Index int32
	}
	const count = 3 * fragmentCells
	pair := datatype.Float64Int32.Type()
	simworld.Run(t, sim.Config{Ranks: 3, RanksPerHost: 2}, func(world *xmpi.Comm, _ *sim.Node) {
		w, own, err := xmpi.Allocate[located](background, world, count)
		require.NoError(t, err)
		mine, want := make([]located, count), make([]located, count)
		for i := range mine {
			mine[i], want[i] = located{float64((i + world.Rank()) % 3), int32(world.Rank())}, located{2, int32(2 - i%3)}
		}
		require.NoError(t, w.Fence(background, 0))
		require.NoError(t, w.Accumulate(xmpi.Typed(mine, count, pair), xmpi.Target{Count: count, Type: pair}, xmpi.MaxLoc))
		require.NoError(t, w.Fence(background, 0))
		require.True(t, world.Rank() > 0 || slices.Equal(want, own))
		require.NoError(t, w.Free(background))
	})
}

func TestALongAccumulateIsRefusedWhole(t *testing.T) {
	simworld.Run(t, sim.Config{Ranks: 2}, func(world *xmpi.Comm, _ *sim.Node) {
		w, memory := must(world.DynamicWindow(background)), make([]int64, 5*fragmentCells)
		base, ones := []int{must(xmpi.Attach(w, memory))}, slices.Repeat([]int64{1}, len(memory))
		require.NoError(t, xmpi.Bcast(background, world, base, 0))
		if world.Rank() == 1 {
			require.NoError(t, w.LockAll(background, 0))
			_, err := must(w.Iaccumulate(xmpi.Slice(ones), xmpi.At(0, base[0]+8), xmpi.Sum)).Wait(background)
			require.ErrorIs(t, err, xmpi.ErrRange)
			require.NoError(t, w.Accumulate(xmpi.Slice(ones), xmpi.At(0, base[0]), xmpi.Sum))
			require.NoError(t, w.UnlockAll(background))
		}
		require.NoError(t, w.Free(background))
		require.True(t, world.Rank() == 1 || slices.Equal(ones, memory))
	})
}

func TestStoppedOriginsHoldUpNoOther(t *testing.T) {
	const ranks, stop = 8, 20 * time.Second
	ones := slices.Repeat([]int64{1}, 8*fragmentCells)
	withWindow(t, sim.Config{Ranks: ranks}, len(ones), func(world *xmpi.Comm, w *xmpi.Window, own []int64, node *sim.Node) {
		require.NoError(t, w.LockAll(background, 0))
		require.NoError(t, world.Barrier(background)) // or LockAll might wait for a rank that has stopped
		if world.Rank() == 1 {
			node.Compute(10 * time.Millisecond)
		}
		if world.Rank() > 0 {
			require.NoError(t, w.Accumulate(xmpi.Slice(ones), xmpi.At(0, 0), xmpi.Sum))
		}
		if world.Rank() > 1 {
			require.NoError(t, w.Sync())
			node.Compute(stop)
		}
		require.NoError(t, w.Flush(background, 0))
		if world.Rank() == 1 {
			require.Greater(t, time.Duration(node.Now()), 100*time.Millisecond, "the others had spent the budget")
			require.Less(t, time.Duration(node.Now()), stop)
		}
		require.NoError(t, w.UnlockAll(background))
		require.NoError(t, world.Barrier(background))
		require.True(t, world.Rank() > 0 || slices.Min(own) == ranks-1 && slices.Max(own) == ranks-1)
	})
}

func TestABrokenWindowGivesBackWhatItStaged(t *testing.T) {
	const ranks = 7
	ones := slices.Repeat([]int64{1}, 6*fragmentCells+150)
	for seed := range uint64(4) {
		var segments simworld.Segments
		leaks, err := simjob.RunAndAudit(sim.New(sim.Config{Seed: seed, Ranks: ranks}), core.Overrides{}, func(rank simjob.Rank) {
			world := simworld.New(rank, &segments)
			add := func(w *xmpi.Window) error {
				if err := w.Accumulate(xmpi.Slice(ones), xmpi.At(0, 0), xmpi.Sum); err != nil {
					return err
				}
				return w.Fence(background, 0)
			}
			w := must(xmpi.Expose(background, world, make([]int64, len(ones))))
			require.NoError(t, w.Fence(background, 0))
			must(world.Agree(background, 0))
			if world.Rank() == ranks-1 {
				rank.DieAfter(time.Duration(seed+1) * 300 * time.Microsecond)
			}
			err := add(w)
			for err == nil {
				err = add(w)
			}
			requireFailureOf(t, ranks-1, err)
			requireFailureOf(t, ranks-1, w.Free(background))

			w = must(xmpi.Expose(background, must(world.Shrink(background)), make([]int64, len(ones))))
			require.NoError(t, w.Fence(background, 0))
			require.NoError(t, add(w))
			require.NoError(t, w.Free(background))
			require.Less(t, time.Duration(rank.Node.Now()), 500*time.Millisecond, "no claim had to lapse")
		})
		require.NoError(t, err)
		require.Empty(t, leaks)
	}
}

func TestAccumulatesStageLittle(t *testing.T) {
	if testing.Short() {
		t.Skip("counts allocations")
	}
	const count, most = 4 << 20, 16 << 20
	for name, flags := range map[string]string{"one host": "-n 9", "two hosts": "--lab 2 -n 6"} {
		t.Run(name, func(t *testing.T) {
			jobtest.Run(t, flags, func(world *xmpi.Comm) {
				memory, data := make([]int64, 2*count), slices.Repeat([]int64{1}, 2*count)
				result, vector := evenCells(make([]int64, 2*count)), must(xmpi.Vector(count, 1, 2, must(xmpi.TypeOf[int64]())))
				w := must(xmpi.Expose(background, world, memory))
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				require.NoError(t, w.Fence(background, xmpi.NoPrecede))
				require.NoError(t, w.Accumulate(xmpi.Slice(data[:count]), xmpi.At(0, 0), xmpi.Sum))
				require.NoError(t, w.GetAccumulate(evenCells(data), result, xmpi.Target{Count: 1, Type: vector}, xmpi.Sum))
				require.NoError(t, w.GetAccumulate(xmpi.Buffer{}, result, xmpi.At(0, 0), xmpi.NoOp))
				require.NoError(t, w.Fence(background, 0))
				runtime.ReadMemStats(&after)
				require.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(most), "rank %d", world.Rank())
				require.True(t, world.Rank() > 0 || int(memory[count-2]) == 2*world.Size())
				require.NoError(t, w.Free(background))
			})
		})
	}
}
