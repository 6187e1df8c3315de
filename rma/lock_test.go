package rma

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/link/sim"
	"github.com/xmpi-go/xmpi/internal/mpi/coll"
	"github.com/xmpi-go/xmpi/internal/mpi/group"
	"github.com/xmpi-go/xmpi/internal/mpi/onesided"
	"github.com/xmpi-go/xmpi/internal/testing/simjob"
)

// FetchAdd takes no lock, so only the end of its own epoch may take its pin away.
func TestAnAbandonedTicketLeavesTheNextEpochsPins(t *testing.T) {
	require.NoError(t, simjob.Run(sim.New(sim.Config{Ranks: 1}), core.Overrides{}, func(rank simjob.Rank) {
		ctx, e, hosts, memory := context.Background(), rank.Engine, group.Place(1, rank.Node.Network.Host), make([]byte, 8)
		team := (&coll.Runtime{Engine: e, Hosts: hosts}).NewComm(0, group.First(1), nil)
		w, err := NewService(e, hosts, nil).Open(ctx, team, Config{Flavor: Created, Memory: memory, Size: len(memory), Unit: 1})
		require.NoError(t, err)
		c := w.own.control
		w.own.shared = &onesided.Shared{Segment: memory, Stripes: &c.stripes}

		c.entered.Add(writer) // another rank's
		cancelled, cancel := context.WithCancel(ctx)
		cancel()
		require.ErrorIs(t, w.Lock(cancelled, 0, true, 0), context.Canceled)
		require.NoError(t, w.LockAll(ctx, NoCheck))
		require.True(t, w.own.shared.Pin(memory))
		c.left.Add(writer)
		e.Lock()
		require.NoError(t, e.Wait(ctx, &w.peer(0).lock))
		e.Unlock()
		require.NotZero(t, c.stripes[0].Load())
		require.NoError(t, w.UnlockAll(ctx))
		require.Zero(t, c.stripes[0].Load())
	}))
}
