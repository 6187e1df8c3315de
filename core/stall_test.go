package core_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/link/sim"
)

func TestALaneWhoseAcknowledgementIsUnreadIsNoStall(t *testing.T) {
	const ranks = 21
	run(t, sim.New(sim.Config{Ranks: ranks}), core.Overrides{}, func(e *core.Engine, node *sim.Node) {
		if node.Rank > 0 {
			node.Compute(2 * time.Second)
			return
		}
		sends := make([]core.Request, ranks)
		for to := 1; to < ranks; to++ {
			e.Send(&sends[to], to, testContext, 0, core.Buffer{}, core.Standard)
		}
		node.Network.After(time.Second, node.Wake)
		assert.NoError(t, e.Wait(background, core.ConditionFunc(func() bool { return time.Duration(node.Now()) >= time.Second })))
		assert.Len(t, e.Stalls(time.Millisecond), ranks-1)
		node.Compute(10 * time.Second)
		assert.Empty(t, e.Stalls(time.Millisecond))
	})
}
