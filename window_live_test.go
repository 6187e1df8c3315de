package xmpi_test

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi"
	"github.com/xmpi-go/xmpi/internal/testing/jobtest"
	"github.com/xmpi-go/xmpi/rma"
)

// served returns a counter of --stats, summed over the ranks.
func served(output, counter string) (sum int) {
	for _, match := range regexp.MustCompile(counter+` (\d+)`).FindAllStringSubmatch(output, -1) {
		sum += must(strconv.Atoi(match[1]))
	}
	return sum
}

func stopped(pid int) bool {
	threads := must(os.ReadDir(fmt.Sprintf("/proc/%d/task", pid)))
	return !slices.ContainsFunc(threads, func(thread os.DirEntry) bool {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%s/status", pid, thread.Name()))
		return !strings.Contains(string(status), "T (stopped)")
	})
}

func TestStoppedTarget(t *testing.T) {
	for name, flags := range map[string]string{
		"ring":                "-n 2",
		"ring, IPv6 and loss": "-n 4 --lab-queues 1 --lab-ipv6 --lab-mtu 9000 --lab-loss 10 --lab-dup 5",
		"generic":             "-n 2 --link xdp",
		"native":              "-n 2 --xdp-mode native",
		"queues and loss":     "-n 4 --link xdp --lab-loss 10 --lab-dup 5",
		"native IPv6":         "-n 4 --xdp-mode native --lab-ipv6 --lab-mtu 9000",
	} {
		t.Run(name, func(t *testing.T) {
			output := jobtest.Run(t, "--lab 2 --stats "+flags, func(world *xmpi.Comm) { useStoppedTarget(t, world) })
			require.Equal(t, 20*5, served(output, rma.BPFCounter), output)
			require.Zero(t, served(output, rma.EngineCounter), output)
		})
	}
}

func useStoppedTarget(t *testing.T, world *xmpi.Comm) {
	last, pid := world.Size()-1, []int{os.Getpid()}
	w, own, err := xmpi.Allocate[int64](background, world, 200)
	require.NoError(t, err)
	require.NoError(t, w.Fence(background, 0))
	require.NoError(t, xmpi.Bcast(background, world, pid, last))
	require.NoError(t, world.Barrier(background))
	if world.Rank() == 0 {
		ctx, cancel := context.WithTimeout(background, time.Minute)
		defer cancel()
		require.NoError(t, unix.Kill(pid[0], unix.SIGSTOP))
		require.Eventually(t, func() bool { return stopped(pid[0]) }, time.Minute, time.Millisecond)
		for i := range int64(20) {
			former, read := []int64{-1}, make([]int64, 150)
			require.NoError(t, w.Lock(ctx, xmpi.LockExclusive, last, 0))
			require.NoError(t, w.FetchAndOp(xmpi.Slice([]int64{1}), xmpi.Slice(former), last, 0, xmpi.Sum))
			require.NoError(t, w.Put(xmpi.Slice(slices.Repeat([]int64{i}, 150)), xmpi.At(last, 1)))
			require.NoError(t, w.Flush(ctx, last))
			require.NoError(t, w.Get(xmpi.Slice(read), xmpi.At(last, 1)))
			require.NoError(t, w.Unlock(ctx, last))
			require.Equal(t, i, former[0])
			require.Equal(t, slices.Repeat([]int64{i}, 150), read)
		}
		require.True(t, stopped(pid[0]))
		require.NoError(t, unix.Kill(pid[0], unix.SIGCONT))
	}
	require.NoError(t, world.Barrier(background))
	if world.Rank() == last {
		require.Equal(t, []int64{20, 19}, own[:2])
	}
	require.NoError(t, w.Free(background))
}

// monotonic is the same clock in every process of the machine.
func monotonic() int64 {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &now) // it cannot fail
	return now.Nano()
}

// Two of the eight origins are the counter's neighbours. The others reach it through the BPF program,
// and every fourth time through its engine, since the program takes only single elements.
func TestCounterIsLinearizable(t *testing.T) {
	const adds = 200
	type call struct{ Began, Ended, Added, Former int64 }
	output := jobtest.Run(t, "--lab 3 -n 9 --lab-loss 10 --lab-dup 5 --stats", func(world *xmpi.Comm) {
		w, own, err := xmpi.Allocate[int64](background, world, 2)
		require.NoError(t, err)
		require.NoError(t, w.LockAll(background, 0))
		require.NoError(t, world.Barrier(background))
		calls, all := make([]call, adds), make([]call, adds*world.Size())
		for i := 0; i < adds && world.Rank() > 0; i++ {
			if world.Rank() < 3 {
				time.Sleep(200 * time.Microsecond) // or they would be done before the others begin
			}
			n := 1 + i%4/3
			added, former, began := []int64{int64(world.Rank()), 0}, make([]int64, n), monotonic()
			require.NoError(t, w.GetAccumulate(xmpi.Slice(added[:n]), xmpi.Slice(former), xmpi.At(0, 0), xmpi.Sum))
			require.NoError(t, w.Flush(background, 0))
			calls[i] = call{began, monotonic(), added[0], former[0]}
		}
		require.NoError(t, w.UnlockAll(background))
		require.NoError(t, xmpi.Allgather(background, world, calls, all))
		if world.Rank() == 0 {
			require.EqualValues(t, adds*(1+2+3+4+5+6+7+8), own[0])
			var history []porcupine.Operation
			for i, c := range all[adds:] {
				history = append(history, porcupine.Operation{ClientId: i / adds, Input: c.Added, Call: c.Began, Output: c.Former, Return: c.Ended})
			}
			counter := porcupine.Model{
				Init: func() any { return int64(0) },
				Step: func(state, added, former any) (bool, any) { return former == state, state.(int64) + added.(int64) },
			}
			require.True(t, porcupine.CheckOperations(counter, history))
		}
		require.NoError(t, w.Free(background))
	})
	require.GreaterOrEqual(t, served(output, rma.BPFCounter), 6*adds*3/4, output)
	require.GreaterOrEqual(t, served(output, rma.EngineCounter), 6*adds/4, output)
}

// Rank 1 makes long accumulates without a pause, and is stopped again and again. Meanwhile the others add to
// the same words: rank 0 directly, and the other host through the BPF program and rank 0's engine.
func TestLongAccumulatesBesideOthersAndStopped(t *testing.T) {
	const words, rounds = 3000, 30
	output := jobtest.Run(t, "--lab 2 -n 4 --stats", func(world *xmpi.Comm) {
		w, own, err := xmpi.Allocate[int64](background, world, words)
		require.NoError(t, err)
		pid, added, ones := []int{os.Getpid()}, make([]int64, words), slices.Repeat([]int64{1}, words)
		require.NoError(t, xmpi.Bcast(background, world, pid, 1))
		others := must(world.Split(background, map[bool]int{true: 1}[world.Rank() == 1], 0))
		add := func(at, n int) {
			require.NoError(t, w.GetAccumulate(xmpi.Slice(ones[:n]), xmpi.Slice(make([]int64, n)), xmpi.At(0, at), xmpi.Sum))
			for i := range n {
				added[at+i]++
			}
		}
		signal := func(s unix.Signal) {
			if world.Rank() == 0 {
				require.NoError(t, unix.Kill(pid[0], s))
			}
		}
		require.NoError(t, w.LockAll(background, 0))
		if world.Rank() == 1 {
			end, long := must(world.Ibarrier()), int64(0)
			for done := false; !done; long++ {
				require.NoError(t, w.Accumulate(xmpi.Slice(ones), xmpi.At(0, 0), xmpi.Sum))
				if long%64 == 0 {
					_, done, err = end.Test()
					require.NoError(t, err)
				}
			}
			added = slices.Repeat([]int64{long}, words)
		} else {
			for round := range 2 * rounds {
				signal([]unix.Signal{unix.SIGSTOP, unix.SIGCONT}[round%2])
				for i := range 12 {
					add((round+i*words/12)%words, 1)
				}
				require.NoError(t, w.Flush(background, 0))
				add(round, words-round)
				require.NoError(t, w.UnlockAll(background))
				require.NoError(t, others.Barrier(background))
				time.Sleep(time.Millisecond)
				require.NoError(t, w.LockAll(background, xmpi.NoCheck))
			}
			must(must(world.Ibarrier()).Wait(background))
		}
		require.NoError(t, w.UnlockAll(background))
		all := make([]int64, words)
		require.NoError(t, xmpi.Allreduce(background, world, added, all, xmpi.Sum))
		require.True(t, world.Rank() > 0 || slices.Equal(all, own))
		require.NoError(t, w.Free(background))
	})
	require.GreaterOrEqual(t, served(output, rma.BPFCounter), 2*2*rounds*12, output)
}

// Elements that the processor cannot update atomically are still atomic between neighbours, the
// engine and goroutines.
func TestWideAccumulatesFromGoroutines(t *testing.T) {
	const goroutines, adds = 3, 300
	jobtest.Run(t, "--lab 2 -n 4", func(world *xmpi.Comm) {
		w, own, err := xmpi.Allocate[complex128](background, world, 50)
		require.NoError(t, err)
		require.NoError(t, w.LockAll(background, 0))
		var adders sync.WaitGroup
		for range goroutines {
			adders.Go(func() {
				ones := xmpi.Slice(slices.Repeat([]complex128{1 + 1i}, len(own)))
				for i := range adds {
					assert.NoError(t, w.Accumulate(ones, xmpi.At(0, 0), xmpi.Sum))
					if i%10 == 0 {
						assert.NoError(t, w.Flush(background, 0))
					}
				}
			})
		}
		adders.Wait()
		require.NoError(t, w.UnlockAll(background))
		require.NoError(t, world.Barrier(background))
		if world.Rank() == 0 {
			require.Equal(t, slices.Repeat([]complex128{4 * goroutines * adds * (1 + 1i)}, len(own)), own)
		}
		require.NoError(t, w.Free(background))
	})
}

func TestWindowTooLargeForTheProgram(t *testing.T) {
	output := jobtest.Run(t, "--lab 2 -n 2 --stats", func(world *xmpi.Comm) {
		const size = 1<<30 + 1
		_, err := world.AllocateWindow(background, world.Rank()<<47, 1)
		require.ErrorIs(t, err, xmpi.ErrMemory)
		w := must(world.AllocateWindow(background, size, 1))
		require.NoError(t, w.LockAll(background, xmpi.NoCheck))
		require.NoError(t, w.Put(xmpi.Slice([]byte{9}), xmpi.At(1-world.Rank(), size-1)))
		require.NoError(t, w.UnlockAll(background))
		require.NoError(t, world.Barrier(background))
		require.EqualValues(t, 9, w.Memory()[size-1])
		require.NoError(t, w.Free(background))
	})
	require.Zero(t, served(output, rma.BPFCounter), output)
	require.Equal(t, 2, served(output, rma.EngineCounter), output)
}

func TestSmallOperationsAllocateNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector allocates")
	}
	jobtest.Run(t, "--lab 2 -n 3", func(world *xmpi.Comm) {
		allocated, _, err := xmpi.Allocate[int64](background, world, 3)
		require.NoError(t, err)
		in, out := xmpi.Slice([]int64{0}), xmpi.Slice([]int64{1})
		for _, w := range []*xmpi.Window{allocated, must(xmpi.Expose(background, world, make([]int64, 3)))} {
			for target := 0; target < 3 && world.Rank() == 0; target++ {
				require.Zero(t, testing.AllocsPerRun(200, func() {
					if w.Lock(background, xmpi.LockShared, target, 0) != nil || w.Put(out, xmpi.At(target, 0)) != nil ||
						w.Get(in, xmpi.At(target, 1)) != nil || w.Flush(background, target) != nil ||
						w.FetchAndOp(out, in, target, 2, xmpi.BitXor) != nil || w.Unlock(background, target) != nil {
						t.Fail()
					}
				}), "flavor %d, rank %d", w.Flavor(), target)
			}
			require.NoError(t, w.Free(background))
		}
	})
}

// A stopped rank cannot probe for a port, so the program's replies must find the origin's queue.
func TestRepliesFindTheirQueue(t *testing.T) {
	const gets = 500
	jobtest.Run(t, "--lab 2 -n 4 --link xdp --xdp-mode native --lab-queues 8", func(world *xmpi.Comm) {
		w, _, err := xmpi.Allocate[int64](background, world, 1)
		require.NoError(t, err)
		require.NoError(t, w.LockAll(background, xmpi.NoCheck))
		for range gets {
			require.NoError(t, w.Get(cells(0), xmpi.At((world.Rank()+2)%4, 0)))
			require.NoError(t, w.FlushAll(background))
		}
		require.NoError(t, w.UnlockAll(background))
		require.Less(t, world.FramesOffQueue(), uint64(gets/2))
		require.NoError(t, w.Free(background))
	})
}

func TestHashTableExample(t *testing.T) {
	output, err := jobtest.Launch(t, "--lab 2 -n 4", jobtest.Build(t, "examples/hashtable"))
	require.NoError(t, err, output)
	require.Contains(t, output, "4 ranks counted 4000 words, 500 distinct")
}
