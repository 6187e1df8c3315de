package xmpi

import (
	"cmp"
	"fmt"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/coll"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/internal/pool"
)

// PartitionedRecv is a persistent request that receives from a PartitionedSend. After each Start,
// Parrived tells which of its buffer's equal partitions are filled.
type PartitionedRecv struct {
	*Request
	partitions *partitionReceiver
}

// PrecvInit returns a partitioned receive, whose number of partitions must divide that of into's
// elements, but need not be the sender's. Neither the source nor the tag may be a wildcard.
func (c *Comm) PrecvInit(into Buffer, partitions, from, tag int) (*PartitionedRecv, error) {
	if err := cmp.Or(into.err, c.checkRecv(from, tag), checkTag(tag)); err != nil {
		return nil, err
	}
	if from == AnySource {
		return nil, fmt.Errorf("%w: a partitioned receive must name its source", ErrRank)
	}
	common, err := c.newPartitioned(&into, partitions, from, tag)
	if err != nil {
		return nil, err
	}
	p := &partitionReceiver{partitioned: common}
	if p.size > 0 {
		p.stored = make([]int, partitions)
	}
	r := c.session.persistent(p.start)
	r.describeRecv(c, into.unit(), from, nil)
	r.core.Status.Source, r.core.Status.Tag = AnySource, AnyTag // empty until it is started
	p.request, p.handler = r, p.receive
	if from != NullRank {
		p.announce()
	}
	return &PartitionedRecv{r, p}, nil
}

// Parrived reports whether a partition is filled, and may be used while the rest arrive. Like Test it
// makes progress, but the request must still be waited for. It reports true if the request is complete
// or not started: with the request's error, if that has left the partition short.
func (r *PartitionedRecv) Parrived(partition int) (bool, error) {
	p := r.partitions
	if err := p.check(partition); err != nil {
		return false, err
	}
	e := r.session.engine
	e.Lock()
	defer e.Unlock()
	var err error
	if !p.filled(partition) && !r.core.Done() {
		e.Flush()
		err = e.Progress()
	}
	switch {
	case p.filled(partition) || !r.active():
		return true, nil
	case r.core.Done():
		return true, r.core.Status.Err
	default:
		return false, err
	}
}

type partitionReceiver struct {
	partitioned
	handler core.Handler
	runs    pool.Of[arrivingRun]

	stored    []int // bytes, by partition; nil if they are empty
	announced int   // bytes of the messages that have begun to arrive
}

// announce tells the matching send where its partitions are to go. If that fails, so does Start.
func (p *partitionReceiver) announce() {
	c, e := p.comm, p.comm.engine
	matching := c.partitionedContext()
	e.Lock()
	defer e.Unlock()
	p.context = coll.Hash("partitions", c.context, uint64(c.rank), c.session.collectives.NewContext())
	r := e.NewRequest()
	e.Send(r, p.peer, matching, p.tag, datatype.Of([]uint64{p.context}), core.Standard)
	e.Recycle(r)
}

func (p *partitionReceiver) filled(partition int) bool {
	return p.size > 0 && p.stored[partition] == p.size
}

func (p *partitionReceiver) start(r *core.Request) {
	e := p.comm.engine
	if p.peer == NullRank {
		p.comm.startRecv(r, &p.buffer, NullRank, p.tag)
		return
	}
	clear(p.stored)
	p.announced = 0
	p.begin(p)
	r.Status.Source, r.Status.Tag = p.peer, p.tag
	if p.watch.Done() {
		return
	}
	e.Handle(p.context, p.handler)
	cts := e.NewRequest()
	e.SendActive(cts, p.peer, p.context|core.Internal, nil, core.Buffer{})
	if cts.Done() && cts.Status.Err != nil {
		p.fail(cts.Status.Err)
		p.endWatch()
	}
	e.Recycle(cts)
	e.Flush() // the program is about to compute, and nothing can come before this has left
}

// arrivingRun is one message of partitions.
type arrivingRun struct {
	request core.Request
	to      *partitionReceiver
	offset  int
}

func (p *partitionReceiver) receive(m *core.Active) {
	offset, total, ok := parsePartitionHeader(m)
	if !ok || p.watch.Done() {
		return
	}
	room := p.buffer.Size
	p.request.core.Status.Size = min(total, room)
	if total > room && p.announced == 0 {
		p.fail(fmt.Errorf("%w: %d bytes for a buffer of %d", ErrTruncated, total, room))
	}
	run := p.runs.Get()
	run.to, run.offset = p, min(offset, room)
	m.Receive(&run.request, p.buffer.Slice(run.offset, min(m.Size, room-run.offset)))
	p.pending++
	if run.request.Done() {
		run.Continue(&run.request) // not the last: the watch is pending
	} else {
		p.comm.engine.Then(&run.request, run)
	}
	p.announced += m.Size
	if p.announced >= total {
		p.endWatch()
	}
}

func (run *arrivingRun) Continue(r *core.Request) {
	p := run.to
	if r.Status.Err == nil {
		p.count(run.offset, run.offset+r.Status.Size)
	}
	p.Continue(r)
	p.runs.Put(run)
}

// count notes that some bytes are in the buffer.
func (p *partitionReceiver) count(from, to int) {
	for from < to {
		partition := from / p.size
		end := min(to, (partition+1)*p.size)
		p.stored[partition] += end - from
		from = end
	}
}

// Continue follows the watch, and each message.
func (p *partitionReceiver) Continue(r *core.Request) {
	if p.release(r) {
		p.stopHandling(p.context)
		p.comm.engine.Complete(&p.request.core)
	}
}
