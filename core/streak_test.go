package core_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/datatype"
	"github.com/xmpi-go/xmpi/internal/link/sim"
)

func TestOnlyALongTightLoopOfBlockingSendsSharesFrames(t *testing.T) {
	for _, c := range []struct {
		sends  int
		pause  time.Duration
		shared bool
	}{{60, 0, false}, {200, 15 * time.Microsecond, false}, {200, 3 * time.Microsecond, true}} {
		run(t, sim.New(sim.Config{Ranks: 2}), core.Overrides{}, func(e *core.Engine, node *sim.Node) {
			var r core.Request
			transfer := func() {
				if e.Rank() == 0 {
					e.Send(&r, 1, testContext, 0, datatype.Of(noise[:8]), core.Standard)
					e.Return()
				} else {
					e.Recv(&r, 0, testContext, 0, datatype.Of(make([]byte, 8)))
					wait(t, e, &r)
				}
			}
			for range 10 { // until the congestion window is out of the way
				for range 200 {
					transfer()
				}
				assert.NoError(t, e.Drain(background))
			}
			before := e.Reports()[0].FramesSent
			for range c.sends {
				if transfer(); e.Rank() == 0 {
					node.Compute(c.pause)
				}
			}
			if frames := int(e.Reports()[0].FramesSent - before); e.Rank() == 0 {
				assert.Equal(t, c.shared, frames < c.sends, "%d frames for %+v", frames, c)
			}
		})
	}
}
