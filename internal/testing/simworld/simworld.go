// Package simworld runs programs of the MPI API as simulated jobs, for tests.
package simworld

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi"
	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/link/sim"
	"github.com/xmpi-go/xmpi/internal/mpi/group"
	"github.com/xmpi-go/xmpi/internal/mpi/testhook"
	"github.com/xmpi-go/xmpi/internal/testing/simjob"
)

// New is Init for a simulated rank. segments may be nil if it allocates no window.
func New(rank simjob.Rank, segments *Segments) *xmpi.Comm {
	hosts := group.Place(rank.Node.Size, rank.Node.Network.Host)
	return testhook.NewWorld(rank.Engine, hosts, segments).(*xmpi.Comm)
}

// Run runs program as every rank of a job, which must give back the memory of all its windows.
func Run(t *testing.T, config sim.Config, program func(world *xmpi.Comm, node *sim.Node)) {
	t.Helper()
	var segments Segments
	require.NoError(t, simjob.Run(sim.New(config), core.Overrides{}, func(rank simjob.Rank) {
		program(New(rank, &segments), rank.Node)
	}))
	require.Zero(t, segments.Live)
}

// Placement is how ranks lie on hosts.
type Placement struct {
	Ranks, PerHost int
	Shuffled       bool // the ranks of a host are not consecutive
}

// Run runs program on a network with every fault. random is the same on all ranks.
func (p Placement) Run(t *testing.T, program func(t *testing.T, c *xmpi.Comm, random *rand.Rand)) {
	t.Run(fmt.Sprintf("%+v", p), func(t *testing.T) {
		seed := uint64(p.Ranks*100 + p.PerHost)
		config := sim.Faulty(seed, p.Ranks)
		config.RanksPerHost = p.PerHost
		Run(t, config, func(c *xmpi.Comm, _ *sim.Node) {
			random := rand.New(rand.NewPCG(seed, 0))
			if p.Shuffled {
				var err error
				c, err = c.Split(context.Background(), 0, random.Perm(p.Ranks)[c.Rank()])
				require.NoError(t, err)
			}
			program(t, c, random)
		})
	})
}
