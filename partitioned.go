package xmpi

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/coll"
)

// A partitioned receive and its send find each other once: PrecvInit sends a context of its own, by
// ordinary matching, to a receive that PsendInit posts. All else is active messages in that context.
// Each Start of the receive sends a CTS. From then on, partitions leave as they become ready, each run
// of them as one message that is stored in place. So none is ever unexpected, and none is of a later Start.

// partitioned is what the two ends have in common. The engine's lock guards it.
type partitioned struct {
	request    *Request
	comm       *Comm
	buffer     core.Buffer
	partitions int
	size       int // of one partition
	peer       int // in the job, or NullRank
	tag        int
	context    uint64 // of the data; with core.Internal, of the CTS

	// watch is a receive that nothing matches, posted while the peer is still needed. A failure of the
	// peer, a revocation and Finalize end it, as they would not end a wait for active messages.
	watch core.Request
	// pending counts the watch, and the messages whose bytes are moving.
	pending int
}

func (c *Comm) newPartitioned(b *Buffer, partitions, peer, tag int) (partitioned, error) {
	switch {
	case partitions < 1 || partitions > math.MaxInt32:
		return partitioned{}, fmt.Errorf("%w: %d partitions is not from 1 to %d", ErrArgument, partitions, math.MaxInt32)
	case b.count%partitions != 0:
		return partitioned{}, fmt.Errorf("%w: %d elements do not make %d equal partitions", ErrCount, b.count, partitions)
	case peer != NullRank:
		peer = c.peers.JobRank(peer)
	}
	return partitioned{comm: c, buffer: b.memory, partitions: partitions, size: b.Size() / partitions, peer: peer, tag: tag}, nil
}

// partitionedContext is where partitioned sends and receives match, apart from all other messages.
func (c *Comm) partitionedContext() uint64 { return coll.Hash("partitioned", c.context) }

func (p *partitioned) check(partition int) error {
	if uint(partition) >= uint(p.partitions) {
		return fmt.Errorf("%w: partition %d is not from 0 to %d", ErrArgument, partition, p.partitions-1)
	}
	return nil
}

// begin starts the request, and has end hear when the watch is over.
func (p *partitioned) begin(end core.Continuation) {
	e := p.comm.engine
	p.request.core.Start()
	p.pending = 1
	if p.peer == NullRank {
		p.watch.Start()
	} else {
		e.Recv(&p.watch, p.peer, p.comm.context|core.Internal, core.PartitionedTag, core.Buffer{})
	}
	e.Then(&p.watch, end)
}

// endWatch says that nothing more is needed of the peer, but for the messages under way.
func (p *partitioned) endWatch() {
	switch e := p.comm.engine; {
	case p.watch.Done():
	case p.peer == NullRank:
		e.Complete(&p.watch)
	default:
		e.Cancel(&p.watch)
	}
}

// fail keeps the first error of this Start.
func (p *partitioned) fail(err error) {
	status := &p.request.core.Status
	status.Err = cmp.Or(status.Err, err)
}

// release counts off something that was pending, and reports whether it was the last.
func (p *partitioned) release(r *core.Request) bool {
	p.fail(r.Status.Err)
	p.pending--
	return p.pending == 0
}

// stopHandling gives up a context until the next Start, so that the engine keeps no request alive. A
// peer that has yet to hear of a revocation may still send, and must not be left waiting.
func (p *partitioned) stopHandling(context uint64) {
	if e := p.comm.engine; e.Revoked(p.comm.context) {
		e.Handle(context, func(*core.Active) {})
	} else {
		e.Handle(context, nil)
	}
}

// partitionHeader precedes a run of partitions: its offset, and the size of the sender's whole buffer.
type partitionHeader [16]byte

func (h *partitionHeader) put(offset, total int) []byte {
	binary.LittleEndian.PutUint64(h[:], uint64(offset))
	binary.LittleEndian.PutUint64(h[8:], uint64(total))
	return h[:]
}

func parsePartitionHeader(m *core.Active) (offset, total int, ok bool) {
	if len(m.Header) != len(partitionHeader{}) {
		return 0, 0, false
	}
	offset, total = int(binary.LittleEndian.Uint64(m.Header)), int(binary.LittleEndian.Uint64(m.Header[8:]))
	return offset, total, 0 <= offset && offset <= total && m.Size <= total-offset
}
