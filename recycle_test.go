package xmpi_test

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi"
	"github.com/xmpi-go/xmpi/internal/link/sim"
	"github.com/xmpi-go/xmpi/internal/testing/simworld"
)

func TestRecycle(t *testing.T) {
	simworld.Run(t, sim.Config{Ranks: 1}, func(c *xmpi.Comm, _ *sim.Node) {
		got := make([]int, 3)
		first, pending := must(xmpi.Irecv(c, got[:1], 0, 1)), must(xmpi.Irecv(c, got[1:2], 0, 2))
		require.NoError(t, xmpi.Send(background, c, []int{10}, 0, 1))
		must(first.Wait(background))

		xmpi.Recycle(first, first, nil, pending)
		again, fresh := must(xmpi.Irecv(c, got[2:], 0, 3)), must(xmpi.Irecv(c, []int{}, xmpi.NullRank, 0))
		require.Same(t, first, again)
		require.NotSame(t, first, fresh)
		require.NotSame(t, pending, fresh)

		require.NoError(t, xmpi.Send(background, c, []int{20}, 0, 2))
		require.NoError(t, xmpi.Send(background, c, []int{30}, 0, 3))
		require.NoError(t, xmpi.WaitAll(background, []*xmpi.Request{pending, again}))
		require.Equal(t, []int{10, 20, 30}, got)
	})
}

// A request that has been reported gives its operation to the next one.
func TestARequestKeepsItsStatusWhileOthersComeAndGo(t *testing.T) {
	simworld.Run(t, sim.Config{Ranks: 1}, func(c *xmpi.Comm, _ *sim.Node) {
		var requests []*xmpi.Request
		var want []xmpi.Status
		for n := range 5 {
			tag := xmpi.MaxTag - n
			recv := must(xmpi.Irecv(c, make([]int32, 8), xmpi.AnySource, xmpi.AnyTag))
			send := must(xmpi.Isend(c, make([]int32, n), 0, tag, xmpi.Mode(n%2)))
			cancelled := must(xmpi.Irecv(c, []int32{}, 0, 0))
			cancelled.Cancel()
			requests = append(requests, recv, send, cancelled)
			want = append(want, xmpi.Status{Tag: tag, Count: n, Bytes: 4 * n},
				xmpi.Status{Source: xmpi.AnySource, Tag: xmpi.AnyTag},
				xmpi.Status{Source: xmpi.AnySource, Tag: xmpi.AnyTag, Cancelled: true})
			require.NoError(t, xmpi.WaitAll(background, requests))
		}
		pending := must(xmpi.Irecv(c, []int32{}, 0, 0))
		defer pending.Cancel()
		for i, r := range requests {
			r.Cancel()
			require.Equal(t, want[i], must(r.Wait(background)))
		}
		_, done := pending.Status()
		require.False(t, done)
	})
}

// The first of them to return must not give the operation away under the others.
func TestEveryGoroutineThatWaitsForARequestGetsItsStatus(t *testing.T) {
	c := self()
	for range 50 {
		r := must(xmpi.Irecv(c, make([]byte, 8), 0, 1))
		var waiters sync.WaitGroup
		for range 4 {
			waiters.Go(func() {
				assert.Equal(t, xmpi.Status{Tag: 1, Count: 3, Bytes: 3}, must(r.Wait(background)))
				must(xmpi.Irecv[byte](c, nil, 0, 2)) // never matched
			})
		}
		time.Sleep(time.Millisecond)
		require.NoError(t, xmpi.Send(background, c, []byte{1, 2, 3}, 0, 1))
		waiters.Wait()
	}
}
