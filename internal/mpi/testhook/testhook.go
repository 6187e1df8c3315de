// Package testhook lets the tests of other packages build the MPI API on a simulated engine, with
// nothing exported from package xmpi for it.
package testhook

import (
	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/group"
	"github.com/xmpi-go/xmpi/internal/mpi/segment"
)

// NewWorld is Init on a given engine, and returns an *xmpi.Comm. hosts has the number of each rank's
// host. Package xmpi sets it.
var NewWorld func(engine *core.Engine, hosts group.Hosts, segments segment.Source) any
