package model

import (
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi"
	"github.com/xmpi-go/xmpi/internal/link/sim"
	"github.com/xmpi-go/xmpi/internal/testing/jobtest"
	"github.com/xmpi-go/xmpi/internal/testing/simworld"
)

func TestCollectivesAgreeWithNaiveOnes(t *testing.T) {
	for ranks := 1; ranks <= 17; ranks++ {
		if testing.Short() && ranks > 4 && ranks != 9 {
			continue
		}
		for _, p := range []simworld.Placement{
			{Ranks: ranks, PerHost: 1}, {Ranks: ranks, PerHost: ranks}, {Ranks: ranks, PerHost: 3}, {Ranks: ranks, PerHost: 2, Shuffled: true},
		} {
			p.Run(t, func(t *testing.T, c *xmpi.Comm, random *rand.Rand) {
				for _, count := range []int{0, 1, 7, 70} {
					for root := range ranks {
						(&Trial{T: t, Comm: c, Count: count, Variant: random.IntN(Variants)}).Rooted(root)
					}
					for variant := range 8 {
						(&Trial{T: t, Comm: c, Count: count, Variant: variant + 8*random.IntN(Variants/8)}).Unrooted()
					}
				}
			})
		}
	}
}

func TestLongCollectives(t *testing.T) {
	for _, p := range []simworld.Placement{
		{Ranks: 1, PerHost: 1}, {Ranks: 2, PerHost: 1}, {Ranks: 2, PerHost: 2}, {Ranks: 3, PerHost: 3}, {Ranks: 4, PerHost: 2}, {Ranks: 4, PerHost: 2, Shuffled: true}, {Ranks: 5, PerHost: 2},
	} {
		p.Run(t, func(t *testing.T, c *xmpi.Comm, random *rand.Rand) {
			if testing.Short() && p.Ranks > 2 {
				return
			}
			for variant := range 4 {
				x := &Trial{T: t, Comm: c, Count: 50_001, Variant: variant + 4*random.IntN(Variants/4)}
				x.Rooted(random.IntN(p.Ranks))
				x.Unrooted()
				x.Count = 170_003
				x.Allreduce()
			}
		})
	}
}

// Between short and long, many ranks halve their vectors and relay their blocks.
func TestCollectivesOfManyRanks(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	for _, p := range []simworld.Placement{
		{Ranks: 13, PerHost: 1}, {Ranks: 16, PerHost: 1}, {Ranks: 19, PerHost: 19}, {Ranks: 21, PerHost: 2}, {Ranks: 36, PerHost: 2}, {Ranks: 20, PerHost: 10, Shuffled: true},
	} {
		p.Run(t, func(t *testing.T, c *xmpi.Comm, random *rand.Rand) {
			for variant := range 4 {
				x := &Trial{T: t, Comm: c, Count: 3, Variant: variant + 8*random.IntN(Variants/8)}
				x.Rooted(random.IntN(p.Ranks))
				x.Unrooted()
				x.Count = 3101
				x.Allreduce()
				x.Count = 300
				x.ReduceScatter()
			}
		})
	}
}

func TestIntercommunicatorCollectives(t *testing.T) {
	for _, p := range []simworld.Placement{
		{Ranks: 2, PerHost: 1}, {Ranks: 3, PerHost: 1}, {Ranks: 7, PerHost: 2, Shuffled: true}, {Ranks: 14, PerHost: 3},
	} {
		p.Run(t, func(t *testing.T, c *xmpi.Comm, random *rand.Rand) {
			for _, first := range []int{1, p.Ranks * 3 / 4} {
				side := min(c.Rank()/first, 1)
				inter := must(must(c.Split(background, side, 0)).NewIntercomm(background, 0, c, (1-side)*first, 5))
				for _, count := range []int{0, 1, 90} {
					for root := range first {
						(&Trial{T: t, Comm: inter, side: side, Count: count, Variant: random.IntN(Variants)}).Rooted(root)
					}
					for variant := 0; variant < 8; variant += 2 {
						(&Trial{T: t, Comm: inter, side: side, Count: count, Variant: variant + 8*random.IntN(Variants/8)}).Unrooted()
					}
				}
			}
		})
	}
}

func TestCollectivesInARealJob(t *testing.T) {
	for name, flags := range map[string]string{"one host": "-n 3", "two hosts": "--lab 2 -n 4"} {
		t.Run(name, func(t *testing.T) {
			jobtest.Run(t, flags, func(world *xmpi.Comm) {
				for variant := range 12 {
					x := &Trial{T: t, Comm: world, Count: []int{1, 100, 3000, 40_000}[variant/3], Variant: variant * 7}
					x.Rooted(variant % world.Size())
					x.Unrooted()
				}
			})
		})
	}
}

func TestScansOfManySegments(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	for _, perHost := range []int{1, 2, 4} {
		simworld.Run(t, sim.Config{Ranks: 4, RanksPerHost: perHost, Loss: 1}, func(world *xmpi.Comm, _ *sim.Node) {
			for variant := range 8 {
				(&Trial{T: t, Comm: world, Count: 120_000, Variant: variant * 7}).Scans()
			}
		})
	}
}

func TestAThousandRanks(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	simworld.Run(t, sim.Config{Seed: 1, Ranks: 1024, Loss: 1}, func(world *xmpi.Comm, _ *sim.Node) {
		x := &Trial{T: t, Comm: world, Count: 1}
		x.Allreduce()
		x.Alltoall()
	})
}

func TestFloatSumsHaveTheSameBitsEverywhereAndEveryTime(t *testing.T) {
	for _, p := range []simworld.Placement{
		{Ranks: 7, PerHost: 1}, {Ranks: 12, PerHost: 1}, {Ranks: 6, PerHost: 3}, {Ranks: 7, PerHost: 3}, {Ranks: 5, PerHost: 5},
	} {
		for _, count := range []int{10, 2900, 9000} {
			var first []float64
			for seed := range uint64(2) {
				config := sim.Faulty(seed, p.Ranks)
				config.RanksPerHost = p.PerHost
				simworld.Run(t, config, func(world *xmpi.Comm, _ *sim.Node) {
					random, sum := rand.New(rand.NewPCG(uint64(world.Rank()), 0)), make([]float64, count)
					for i := range sum {
						sum[i] = math.Ldexp(random.NormFloat64(), random.IntN(40))
					}
					assert.NoError(t, xmpi.Allreduce(background, world, sum, sum, xmpi.Sum))
					if first == nil {
						first = sum
					}
					assert.Equal(t, first, sum)
				})
			}
		}
	}
}

func TestSmallFramesOfManyRanksArriveThroughXDP(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	output := jobtest.Run(t, "--lab 4 -n 16 --link xdp --stats", func(world *xmpi.Comm) {
		counts := slices.Repeat([]int{1}, world.Size())
		data, result := xmpi.Blocks(make([]int, len(counts)), counts), xmpi.Blocks(make([]int, len(counts)), counts)
		// The v form has every rank send to every other. A few frames to each peer take the ring
		// until its queue is found, however long the job runs.
		for range 1000 {
			assert.NoError(t, world.Alltoallv(background, data, result))
		}
	})
	shares := regexp.MustCompile(`([\d.]+)% of frames from the network came through AF_XDP`).FindAllStringSubmatch(output, -1)
	assert.Len(t, shares, 16)
	mean := 0.0
	for _, share := range shares {
		mean += must(strconv.ParseFloat(share[1], 64)) / 16
	}
	assert.Greater(t, mean, 99.0, output)
}

func TestReduceLocal(t *testing.T) {
	inout := []uint64{3<<32 | 4, untouched, 1<<32 | 1}
	in := []uint64{5<<32 | 6, 2 << 32}
	require.NoError(t, xmpi.ReduceLocal(xmpi.Slice(in), xmpi.Typed(inout, 2, everySecond), composition))
	assert.Equal(t, []uint64{15<<32 | 22, untouched, 2<<32 | 1}, inout)
	assert.ErrorIs(t, xmpi.ReduceLocal(xmpi.Slice(in), xmpi.Slice(inout), xmpi.Sum), xmpi.ErrCount)
}

// These take more segments than there are slots of shared memory, and on several hosts go in stripes.
func TestCollectivesThroughSharedMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	for _, p := range []simworld.Placement{{Ranks: 7, PerHost: 7}, {Ranks: 11, PerHost: 4}, {Ranks: 8, PerHost: 4, Shuffled: true}} {
		p.Run(t, func(t *testing.T, c *xmpi.Comm, random *rand.Rand) {
			for _, count := range []int{2100, 33_000, 170_003} {
				x := &Trial{T: t, Comm: c, Count: count, Variant: random.IntN(Variants)}
				x.Bcast(random.IntN(p.Ranks))
				x.Allreduce()
				x.Count /= 6
				x.Allgather()
			}
			// The second finds the shared memory taken.
			var data [2][]byte
			var requests []*xmpi.Request
			for i, size := range []int{5<<20 + 1, 1<<20 + 3} {
				data[i] = make([]byte, size)
				if c.Rank() == i {
					data[i] = pattern(size)
				}
				requests = append(requests, must(c.Ibcast(xmpi.Slice(data[i]), i)))
			}
			for i, r := range requests {
				must(r.Wait(background))
				require.True(t, slices.Equal(pattern(len(data[i])), data[i]))
			}
		})
	}
}

func pattern(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}
