// Package scale measures what a rank's memory and an operation's frames grow to in large simulated jobs.
package scale

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"text/tabwriter"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi"
	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/link/sim"
	"github.com/xmpi-go/xmpi/internal/testing/simjob"
	"github.com/xmpi-go/xmpi/internal/testing/simworld"
)

var (
	background = context.Background()
	full       = flag.Bool("scale.full", false, "also run 10,000 ranks, which takes 6 GiB")
)

const ranksPerHost, faceSize = 10, 32 << 10

// rank is what the operations keep between them.
type rank struct {
	*testing.T
	simjob.Rank
	world, grid *xmpi.Comm
	window      *xmpi.Window
}

// operation is run by all ranks, once the network is idle.
type operation struct {
	name string
	run  func(*rank)
	// How its costs may grow. Those that are nil are only reported.
	memory, frames, mostFrames growth
}

// growth returns the factor by which a cost may grow from a small job to a large one.
type growth func(small, large float64) float64

// constant allows for the noise of the heap.
func constant(_, _ float64) float64 { return 1.1 }

func logRanks(small, large float64) float64 { return math.Log(large) / math.Log(small) }

func logHosts(small, large float64) float64 { return logRanks(small/ranksPerHost, large/ranksPerHost) }

// linear is in the ranks of other hosts.
func linear(small, large float64) float64 {
	return constant(small, large) * (large - ranksPerHost) / (small - ranksPerHost)
}

var operations = []operation{
	{"Init", func(*rank) {}, constant, constant, constant},
	{"Allreduce", (*rank).allreduce, logRanks, logHosts, logHosts},
	{"AllocateWindow", (*rank).allocateWindow, logHosts, logHosts, logHosts},
	{"First LockAll", (*rank).lockAll, logRanks, logHosts, logHosts},
	{"Later LockAll", (*rank).lockAll, nil, constant, constant},
	// The one that revokes the lease of LockAll asks every rank.
	{"First exclusive Lock", (*rank).lockExclusive, nil, constant, linear},
	{"Revoke", (*rank).revoke, logRanks, constant, constant},
	// A small grid has more of its neighbours on one host.
	{"Two halo steps", (*rank).halo, logRanks, logRanks, logRanks},
}

// await makes progress until a condition holds.
func (r *rank) await(done func() bool) {
	r.Engine.Lock()
	defer r.Engine.Unlock()
	require.NoError(r, r.Engine.Wait(background, core.ConditionFunc(done)))
}

func (r *rank) allreduce() {
	sum := []int{1}
	require.NoError(r, xmpi.Allreduce(background, r.world, sum, sum, xmpi.Sum))
	require.Equal(r, r.world.Size(), sum[0])
}

func (r *rank) allocateWindow() {
	var err error
	r.window, err = r.world.AllocateWindow(background, 8, 1)
	require.NoError(r, err)
}

func (r *rank) lockAll() {
	next := (r.world.Rank() + ranksPerHost) % r.world.Size()
	require.NoError(r, r.window.LockAll(background, 0))
	require.NoError(r, r.window.Put(xmpi.Slice([]byte{1}), xmpi.At(next, 0)))
	require.NoError(r, r.window.UnlockAll(background))
}

func (r *rank) lockExclusive() {
	if r.world.Rank() == 0 {
		require.NoError(r, r.window.Lock(background, xmpi.LockExclusive, 1, 0))
		require.NoError(r, r.window.Unlock(background, 1))
	}
}

func (r *rank) revoke() {
	require.EqualValues(r, 1, r.window.Memory()[0], "the put of the epoch before")
	c, err := r.world.Dup()
	require.NoError(r, err)
	if c.Rank() == 0 {
		require.NoError(r, c.Revoke())
	}
	_, err = c.Probe(background, 0, 0)
	require.ErrorIs(r, err, xmpi.ErrRevoked)
}

// faces is what all ranks' faces are cut from.
var faces = bytes.Repeat([]byte("0123456789abcdefghijklm"), faceSize)

func faceOf(rank, side int) []byte { return faces[rank+side:][:faceSize] }

// eachSide calls f with the neighbours that a rank receives from and sends to, in six directions.
func (r *rank) eachSide(f func(side, from, to int)) {
	for side := range 6 {
		from, to, err := r.grid.Cart().Shift(side/2, 1-side%2*2)
		require.NoError(r, err)
		f(side, from, to)
	}
}

// halo's first step has the ranks of a large job ask for credit.
func (r *rank) halo() {
	dims, err := xmpi.Dims(r.world.Size(), make([]int, 3))
	require.NoError(r, err)
	r.grid, err = r.world.NewCart(dims, []bool{true, true, true})
	require.NoError(r, err)
	got := make([]byte, faceSize)
	r.eachSide(func(side, from, to int) {
		_, err := xmpi.Sendrecv(background, r.grid, faceOf(r.grid.Rank(), side), to, side, got, from, side)
		require.NoError(r, err)
		require.True(r, bytes.Equal(faceOf(from, side), got))
	})
	// The second sends all faces before it receives any, and so hangs unless they go eagerly.
	r.eachSide(func(side, _, to int) {
		require.NoError(r, xmpi.Send(background, r.grid, faceOf(r.grid.Rank(), side), to, side))
	})
	r.eachSide(func(side, from, _ int) {
		_, err := xmpi.Recv(background, r.grid, got, from, side)
		require.NoError(r, err)
		require.True(r, bytes.Equal(faceOf(from, side), got))
	})
}

// cost is that of one operation.
type cost struct {
	memory             float64 // that it leaves in use, in bytes a rank
	frames, mostFrames float64 // sent by the mean rank, and by the busiest
}

// meter takes a reading whenever the network is idle.
type meter struct {
	network *sim.Network
	heap    float64
	sent    []uint64
	costs   []cost
}

func heapInUse() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func (m *meter) read() {
	heap, ranks := heapInUse(), float64(len(m.sent))
	c := cost{memory: (heap - m.heap) / ranks}
	for rank, node := range m.network.Nodes {
		var sent uint64
		for _, l := range node.Links() {
			sent += l.Stats().FramesSent
		}
		frames := float64(sent - m.sent[rank])
		c.frames, c.mostFrames, m.sent[rank] = c.frames+frames/ranks, max(c.mostFrames, frames), sent
		node.Wake()
	}
	m.heap, m.costs = heap, append(m.costs, c)
}

func measure(t *testing.T, ranks int) []cost {
	network := sim.New(sim.Config{Seed: 1, Ranks: ranks, RanksPerHost: ranksPerHost})
	m := &meter{network: network, sent: make([]uint64, ranks), heap: heapInUse()}
	network.Idle = func() {
		if len(m.costs) < len(operations) {
			m.read()
		}
	}
	var segments simworld.Segments
	finished := make([]int, len(operations))
	require.NoError(t, simjob.Run(network, core.Overrides{}, func(job simjob.Rank) {
		r := &rank{T: t, Rank: job, world: simworld.New(job, &segments)}
		for i, op := range operations {
			op.run(r)
			finished[i]++
			r.await(func() bool { return len(m.costs) > i })
			require.Equal(t, ranks, finished[i], "%s hangs", op.name)
		}
		runtime.KeepAlive(r)
	}))
	return m.costs
}

func TestCostsGrowNoFasterThanTheLogarithm(t *testing.T) {
	sizes := []int{100, 1000}
	if *full {
		sizes = append(sizes, 10_000)
		defer debug.SetMemoryLimit(debug.SetMemoryLimit(7 << 30))
	}
	var costs [][]cost
	for _, ranks := range sizes {
		costs = append(costs, measure(t, ranks))
	}
	var table strings.Builder
	w := tabwriter.NewWriter(&table, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(w, "\tranks\tKiB a rank\tframes a rank\tat most\t")
	for i, op := range operations {
		for j, ranks := range sizes {
			c := costs[j][i]
			fmt.Fprintf(w, "%s\t%d\t%.1f\t%.1f\t%.0f\t\n", op.name, ranks, c.memory/1024, c.frames, c.mostFrames)
		}
	}
	require.NoError(t, w.Flush())
	t.Logf("\n%s", &table)

	for j := 1; j < len(sizes); j++ {
		for i, op := range operations {
			check := func(what string, allowed growth, small, large float64) {
				if allowed != nil {
					factor := allowed(float64(sizes[j-1]), float64(sizes[j]))
					assert.LessOrEqual(t, large, factor*small, "%s: %s at %d ranks", op.name, what, sizes[j])
				}
			}
			small, large := costs[j-1][i], costs[j][i]
			check("memory", op.memory, small.memory, large.memory)
			check("frames", op.frames, small.frames, large.frames)
			check("the most frames", op.mostFrames, small.mostFrames, large.mostFrames)
		}
	}
}
