package xmpi

import (
	"context"
	"fmt"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/coll"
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

// collective is one call of a collective. The method with that collective's name checks the
// arguments, and run, start or persist then gives the call its form. Wrong arguments do not count as
// a call.
type collective struct {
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

// collective is inlined, so the result stays on the caller's stack.
func (c *Comm) collective() *collective { return &collective{comm: c} }

func (k *collective) run(ctx context.Context) error {
	if k.err != nil {
		return k.err
	}
	switch {
	case k.data.Layout != nil || k.result.Layout != nil || !k.comm.coll.CachesPlan(k.data.Size, k.reduction):
	case k.kind == allreduce:
		return k.comm.runCached(ctx, k.data.Bytes(), k.result.Bytes(), k.reduction, coll.NullRank)
	case k.kind == bcast:
		return k.comm.runCached(ctx, k.data.Bytes(), k.data.Bytes(), k.reduction, k.root)
	}
	k.comm.engine.Lock()
	defer k.comm.engine.Unlock()
	return k.plan(k.comm.coll.Plan()).Run(ctx)
}

func (c *Comm) runCached(ctx context.Context, data, result []byte, r coll.Reduction, root int) error {
	if err := c.usable(); err != nil {
		return err
	}
	c.engine.Lock()
	err := c.coll.RunCached(ctx, data, result, r, root)
	c.engine.Unlock()
	return err
}

func (k *collective) start() (*Request, error) {
	if k.err != nil {
		return nil, k.err
	}
	k.comm.engine.Lock()
	defer k.comm.engine.Unlock()
	r := k.comm.session.newRequest()
	k.plan(k.comm.coll.Plan()).Start(&r.core)
	return r, nil
}

func (k *collective) persist() (*Request, error) {
	if k.err != nil {
		return nil, k.err
	}
	k.comm.engine.Lock()
	defer k.comm.engine.Unlock()
	s := k.comm.coll.Plan()
	s.ForgoSharedMemory()
	return k.comm.session.persistent(k.plan(s).Persist()), nil
}

func (k *collective) plan(s *coll.Schedule) *coll.Schedule {
	c := k.comm
	peers := c.peers.Size()
	if k.kind != barrier {
		s.CheckSizes()
	}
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

func (k *collective) blocks(s *coll.Schedule, whole core.Buffer, list []Buffer, n int) coll.Blocks {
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
// group.
func (c *Comm) Barrier(ctx context.Context) error {
	return c.runCached(ctx, nil, nil, coll.Reduction{}, coll.NullRank)
}

func (k *collective) barrier() *collective {
	k.begin(barrier)
	return k
}
