package xmpi

import (
	"fmt"

	"github.com/xmpi-go/xmpi/internal/coll"
)

// A neighbour collective has a block for each source and destination of the communicator's topology,
// in their order. The block of a NullRank is neither sent nor changed.

// NeighborAllgather sends data to every destination, and collects a block from every source.
func (c *Comm) NeighborAllgather(data, result Buffer) (k Collective) {
	n := k.beginWithNeighbors(c, neighborAllgather)
	k.data, k.result = k.one(&data), k.even(&result, len(n.Sources))
	return k
}

// NeighborAllgatherv is NeighborAllgather with a Buffer for each source.
func (c *Comm) NeighborAllgatherv(data Buffer, results []Buffer) (k Collective) {
	n := k.beginWithNeighbors(c, neighborAllgather)
	k.listed, k.data, k.results = true, k.one(&data), k.list(results, len(n.Sources))
	return k
}

// NeighborAlltoall is NeighborAllgather with a block for each destination.
func (c *Comm) NeighborAlltoall(data, result Buffer) (k Collective) {
	n := k.beginWithNeighbors(c, neighborAlltoall)
	k.data, k.result = k.even(&data, len(n.Destinations)), k.even(&result, len(n.Sources))
	if overlap(&k.data, &k.result) {
		k.check(errOverlapping)
	}
	return k
}

// NeighborAlltoallv is NeighborAlltoall with a Buffer for each neighbour.
func (c *Comm) NeighborAlltoallv(data, results []Buffer) (k Collective) {
	n := k.beginWithNeighbors(c, neighborAlltoall)
	k.listed, k.datas, k.results = true, k.list(data, len(n.Destinations)), k.list(results, len(n.Sources))
	return k
}

// topology is a *Cart, a *Graph or a *DistGraph.
type topology interface{ neighbors() *coll.Neighbors }

var errNoTopology = fmt.Errorf("%w: the communicator has none", ErrTopology)

func (k *Collective) beginWithNeighbors(c *Comm, kind collectiveKind) *coll.Neighbors {
	if k.begin(c, kind); c.topology == nil {
		k.check(errNoTopology)
		return &coll.Neighbors{}
	}
	return c.topology.neighbors()
}

// Neighbors returns the ranks that this one has blocks from and for; none without a topology. In a
// grid they are the lower and then the upper neighbour in each dimension. The caller must not change
// the slices.
func (c *Comm) Neighbors() (sources, destinations []int) {
	if c.topology == nil {
		return nil, nil
	}
	n := c.topology.neighbors()
	return n.Sources, n.Destinations
}
