package core_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/datatype"
	"github.com/xmpi-go/xmpi/internal/link/sim"
)

func TestOnlyALongTightLoopOfBlockingSendsIsHeldBack(t *testing.T) {
	for _, c := range []struct {
		sends, size int
		pause       time.Duration
		held        bool
	}{
		{60, 8, 0, false}, {200, 8, 15 * time.Microsecond, false},
		{200, 8, 3 * time.Microsecond, true}, {200, 1000, 3 * time.Microsecond, true}, {200, 5000, 3 * time.Microsecond, true},
	} {
		run(t, sim.New(sim.Config{Ranks: 2}), core.Overrides{}, func(e *core.Engine, node *sim.Node) {
			var r core.Request
			memory := make([]byte, c.size)
			transfer := func(i int) {
				if e.Rank() == 1 {
					e.Recv(&r, 0, testContext, 0, datatype.Of(memory))
					require.NoError(t, wait(t, e, &r).Err)
					require.True(t, bytes.Equal(noise[i:][:c.size], memory))
					return
				}
				copy(memory, noise[i:])
				if e.Send(&r, 1, testContext, 0, datatype.Of(memory), core.Standard); r.Done() {
					e.Return()
				} else {
					wait(t, e, &r)
				}
				clear(memory)
			}
			framesSent := func() uint64 { return e.Reports()[0].FramesSent + e.Reports()[1].FramesSent }
			for range 10 { // until the congestion window is out of the way
				for i := range 200 {
					transfer(i)
				}
				assert.NoError(t, e.Drain(background))
			}
			held := false
			for i := range c.sends {
				before := framesSent()
				if transfer(i); e.Rank() == 0 {
					held = held || framesSent() == before
					node.Compute(c.pause)
				}
			}
			assert.Equal(t, c.held && e.Rank() == 0, held, "%+v", c)
		})
	}
}
