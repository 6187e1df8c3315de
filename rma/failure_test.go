package rma

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/link/sim"
	"github.com/xmpi-go/xmpi/internal/mpi/group"
)

func TestTheBusyFlagIsTakenFromARankThatDiedWithIt(t *testing.T) {
	shared := new(control)
	var flags []busyFlag
	for _, node := range sim.New(sim.Config{Ranks: 2}).Nodes {
		engine, err := core.New(core.Config{Identity: node.Identity, Simulation: node})
		require.NoError(t, err)
		flags = append(flags, busyFlag{&shared.busy, engine, group.Of([]int{1, 0}), 1 - node.Rank})
	}
	flags[0].Lock()
	go flags[1].engine.MarkDying(0)
	flags[1].Lock()
	require.True(t, flags[1].engine.Dying(0), "taken from the living")
	flags[1].Unlock()
	require.Zero(t, shared.busy.Load())
}
