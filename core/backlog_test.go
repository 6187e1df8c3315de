package core

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// Were each sought among those with its envelope, this would take billions of steps.
func TestManySendsWithOneTagAreCancelledInAnyOrder(t *testing.T) {
	e, _ := alone(t)
	e.Lock()
	defer e.Unlock()
	sends := make([]Request, 100_000)
	for _, round := range [][]Request{sends[:10], sends[10:]} {
		for i := range round {
			e.Send(&round[i], 0, ownContext, 1, Buffer{}, Synchronous)
		}
		require.NoError(t, e.Wait(t.Context(), recvSelf(e, 1)))
		for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(len(round)) {
			e.Cancel(&round[i])
		}
		for i := range round {
			require.NoError(t, e.Wait(t.Context(), &round[i]))
			require.Equal(t, i > 0, round[i].Status.Cancelled)
		}
		require.Nil(t, e.Probe(0, ownContext, 1))
		require.Empty(t, e.withdrawable)
	}
}
