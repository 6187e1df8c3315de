package xmpi_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/xmpi-go/xmpi"
	"github.com/xmpi-go/xmpi/internal/link/sim"
	"github.com/xmpi-go/xmpi/internal/testing/simworld"
	"github.com/xmpi-go/xmpi/test/model"
)

// Only with enough ranks do algorithms pass on what they have received.
func TestResultsNeedNoPack(t *testing.T) {
	const ranks, size = 12, 8
	simworld.Run(t, sim.Faulty(1, ranks), func(world *xmpi.Comm, _ *sim.Node) {
		me := world.Rank()
		inter := must(must(world.Split(background, min(me, 1), 0)).NewIntercomm(background, 0, world, 1-min(me, 1), 0))
		data := xmpi.Slice(noise(me, size))
		bcast := func(c *xmpi.Comm, root int, into xmpi.Buffer) model.Call {
			if me == 0 {
				return model.Describe(c, "Bcast", data, root)
			}
			return model.Describe(c, "Bcast", into, 0)
		}
		type room = func(from, to int) xmpi.Buffer
		for i, into := range []func(room) model.Call{
			func(r room) model.Call { return bcast(world, 0, r(0, size)) },
			func(r room) model.Call { return bcast(inter, xmpi.Root, r(0, size)) },
			func(r room) model.Call { return model.Describe(world, "Gather", data, r(0, ranks*size), 0) },
			func(r room) model.Call { return model.Describe(world, "Allgather", data, r(0, ranks*size)) },
			func(r room) model.Call {
				var blocks []xmpi.Buffer
				for rank := range ranks {
					blocks = append(blocks, r(rank*size, (rank+1)*size))
				}
				return model.Describe(world, "Allgatherv", data, blocks)
			},
			func(r room) model.Call { return model.Describe(world, "Reduce", data, r(0, size), xmpi.BitXor, 1) },
			func(r room) model.Call { return model.Describe(world, "Allreduce", data, r(0, size), xmpi.BitXor) },
			func(r room) model.Call { return model.Describe(inter, "Allreduce", data, r(0, size), xmpi.BitXor) },
			func(r room) model.Call { return model.Describe(world, "Scan", data, r(0, size), xmpi.BitXor) },
			func(r room) model.Call { return model.Describe(world, "Exscan", data, r(0, size), xmpi.BitXor) },
		} {
			want := bytes.Repeat([]byte{0xee}, ranks*size)
			got := bytes.Clone(want)
			assert.NoError(t, into(func(from, to int) xmpi.Buffer { return xmpi.Slice(want[from:to]) }).Run(background))
			assert.NoError(t, into(func(from, to int) xmpi.Buffer {
				return xmpi.Callbacks(to-from, nil, func(at int, piece []byte) error {
					copy(got[from+at:], piece)
					return nil
				})
			}).Run(background), "collective %d", i)
			assert.Equal(t, want, got, "collective %d", i)
		}
	})
}

func TestForwardedBlocksNeedNoPack(t *testing.T) {
	const ranks, size = 5, 200_000
	simworld.Run(t, sim.Config{Ranks: ranks, RanksPerHost: 3}, func(c *xmpi.Comm, _ *sim.Node) {
		var got [ranks][size]byte
		var blocks []xmpi.Buffer
		for rank := range ranks {
			blocks = append(blocks, xmpi.Callbacks(size, nil, func(at int, piece []byte) error {
				copy(got[rank][at:], piece)
				return nil
			}))
		}
		assert.NoError(t, c.Allgatherv(background, xmpi.Slice(noise(c.Rank(), size)), blocks))
		for rank := range ranks {
			assert.True(t, bytes.Equal(noise(rank, size), got[rank][:]), "from rank %d", rank)
		}
	})
}

func TestTheRootOfABcastNeedsAPack(t *testing.T) {
	for _, size := range []int{100, 100_000, 1 << 20} {
		simworld.Run(t, sim.Config{Ranks: 6, RanksPerHost: 3}, func(c *xmpi.Comm, _ *sim.Node) {
			sink := xmpi.Callbacks(size, nil, func(int, []byte) error { return nil })
			assert.Error(t, c.Bcast(background, sink, 1), "%d bytes", size)
		})
	}
}
