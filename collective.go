package xmpi

import (
	"context"
	"fmt"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/coll"
)

// Root is how the root of a collective on an intercommunicator names itself. The rest of its group
// name NullRank, and the other group its rank.
const Root = coll.Root

// InPlace says that the data of a collective lies where the result goes. As the root's result in
// Scatter, it says that the root's block stays where it is.
var InPlace = Buffer{err: errInPlace}

var (
	errInPlace     = fmt.Errorf("%w: InPlace cannot stand here", ErrInPlace)
	errOverlapping = fmt.Errorf("%w: the data and the result overlap", ErrInPlace)
)

func (b *Buffer) inPlace() bool { return b.err == errInPlace } //nolint:errorlint // it is never wrapped

// Collective describes a call that all ranks of a communicator make, in the same order and in the
// same form: Run, Start or Init. If its arguments are wrong, that returns the reason, and does not
// count as a call. Arguments that mean nothing on a rank, such as Gather's result away from the
// root, are ignored there.
type Collective struct {
	comm      *Comm
	kind      collectiveKind
	inPlace   bool
	listed    bool // blocks come from the lists
	root      int
	reduction coll.Reduction
	err       error

	data, result   core.Buffer
	datas, results []Buffer
}

type collectiveKind uint8

const (
	barrier collectiveKind = iota
	bcast
	gather
	scatter
	allgather
	alltoall
	reduceToRoot
	allreduce
	reduceScatter
	scan
	exscan
	neighborAllgather
	neighborAlltoall
)

// Run runs the collective, and returns when this rank's part is done.
//
// If ctx ends first, this rank abandons the collective, and returns the context's error as soon as
// no buffer is in use. Ranks that still needed it get ErrAbandoned, and the communicator stays
// usable. The same goes for any other failure.
func (k Collective) Run(ctx context.Context) error { return k.run(ctx) }

func (k *Collective) run(ctx context.Context) error {
	if k.err != nil {
		return k.err
	}
	if k.kind == allreduce && k.data.Layout == nil && k.result.Layout == nil && k.comm.coll.Replays(k.data.Size, k.reduction) {
		return k.comm.replay(ctx, k.data.Bytes(), k.result.Bytes(), k.reduction)
	}
	k.comm.engine.Lock()
	defer k.comm.engine.Unlock()
	return k.plan().Run(ctx)
}

func (c *Comm) replay(ctx context.Context, data, result []byte, r coll.Reduction) error {
	if err := c.usable(); err != nil {
		return err
	}
	c.engine.Lock()
	err := c.coll.Replay(ctx, data, result, r)
	c.engine.Unlock()
	return err
}

// Start starts the collective. It advances by itself, and cannot be cancelled. Its buffers must be
// left alone until the request is complete.
func (k Collective) Start() (*Request, error) {
	if k.err != nil {
		return nil, k.err
	}
	k.comm.engine.Lock()
	defer k.comm.engine.Unlock()
	r := k.comm.session.newRequest()
	k.plan().Start(&r.core)
	return r, nil
}

// Init returns a persistent request: each Start of it is a Start of the collective, which ranks
// need not make in the same order as their others.
func (k Collective) Init() (*Request, error) {
	if k.err != nil {
		return nil, k.err
	}
	k.comm.engine.Lock()
	defer k.comm.engine.Unlock()
	return k.comm.session.persistent(k.plan().Persist()), nil
}

func (k *Collective) plan() *coll.Schedule {
	c := k.comm
	s, peers := c.coll.Plan(), c.peers.Size()
	switch k.kind {
	case barrier:
		s.Barrier()
	case bcast:
		s.Bcast(k.data, k.root)
	case gather:
		s.Gather(k.data, k.blocks(s, k.result, k.results, peers), k.root, k.inPlace)
	case scatter:
		s.Scatter(k.blocks(s, k.data, k.datas, peers), k.result, k.root, k.inPlace)
	case allgather:
		s.Allgather(k.data, k.blocks(s, k.result, k.results, peers), k.inPlace)
	case alltoall:
		s.Alltoall(k.blocks(s, k.data, k.datas, peers), k.blocks(s, k.result, k.results, peers), k.inPlace)
	case reduceToRoot:
		s.Reduce(k.data, k.result, k.reduction, k.root)
	case allreduce:
		s.Allreduce(k.data, k.result, k.reduction)
	case reduceScatter:
		s.ReduceScatter(k.data, k.result, k.blocks(s, k.data, k.datas, c.Size()), k.reduction, k.inPlace)
	case scan, exscan:
		s.Scan(k.data, k.result, k.reduction, k.kind == exscan)
	case neighborAllgather:
		n := c.topology.neighbors()
		s.NeighborAllgather(n, k.data, k.blocks(s, k.result, k.results, len(n.Sources)))
	case neighborAlltoall:
		n := c.topology.neighbors()
		s.NeighborAlltoall(n, k.blocks(s, k.data, k.datas, len(n.Destinations)), k.blocks(s, k.result, k.results, len(n.Sources)))
	}
	return s
}

func (k *Collective) blocks(s *coll.Schedule, whole core.Buffer, list []Buffer, n int) coll.Blocks {
	if !k.listed {
		return coll.Even(whole, n)
	}
	blocks := s.List(len(list))
	for i := range list {
		blocks[i] = list[i].memory
	}
	return coll.Listed(blocks)
}

// Barrier returns when every rank has called it; in an intercommunicator, every rank of the other
// group. A context that ends has the effect that Collective.Run describes.
func (c *Comm) Barrier(ctx context.Context) error { return c.replay(ctx, nil, nil, coll.Reduction{}) }

// Ibarrier starts a Barrier.
func (c *Comm) Ibarrier() (*Request, error) { return Collective{comm: c, err: c.usable()}.Start() }

// BarrierInit returns a persistent request: each Start is an Ibarrier.
func (c *Comm) BarrierInit() (*Request, error) { return Collective{comm: c, err: c.usable()}.Init() }
