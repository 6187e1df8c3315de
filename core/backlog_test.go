package core

import (
	"context"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/proto"
)

const ownContext = 2

// alone returns a job of one rank on the real clock, and a context that only a hang outlasts.
func alone(t *testing.T) (*Engine, context.Context) {
	e, err := New(Config{Identity: link.Identity{Size: 1}})
	require.NoError(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	t.Cleanup(func() {
		cancel()
		assert.NoError(t, e.Close())
	})
	return e, ctx
}

func recvSelf(e *Engine, tag int) *Request {
	r := new(Request)
	e.Recv(r, 0, ownContext, tag, Buffer{})
	return r
}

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
		require.Empty(t, e.matcher.cancellable)
	}
}

func TestASendThatWaitsOutlastsItsNumber(t *testing.T) {
	for _, later := range []proto.Seq{1 << 31, 3 << 30, 1<<32 - 2} {
		e, ctx := alone(t)
		e.Lock()
		var old Request
		e.Send(&old, 0, ownContext, 1, Buffer{}, Synchronous)
		(*driver)(e).Settle()
		e.peers.Get(0).nextSeq += later // as if so many messages had been received
		e.peers.Get(0).expected += later

		var sends [4]Request
		for i := range sends {
			e.Send(&sends[i], 0, ownContext, 2, Buffer{}, Synchronous)
		}
		e.Cancel(&old)
		require.NoError(t, e.Wait(ctx, &old))
		require.True(t, old.Status.Cancelled)
		for i := range sends {
			require.NoError(t, e.Wait(ctx, recvSelf(e, 2)))
			require.NoError(t, e.Wait(ctx, &sends[i]))
			require.False(t, sends[i].Status.Cancelled)
		}
		e.Unlock()
	}
}
