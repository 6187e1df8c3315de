package xmpi

import (
	"cmp"
	"fmt"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
)

// PartitionedSend is a persistent request that sends its buffer in equal partitions. After each Start,
// Pready says which of them may leave, and the request completes once all have.
type PartitionedSend struct {
	*Request
	partitions *partitionSender
}

// PsendInit returns a partitioned send, whose number of partitions must divide that of data's elements.
// It matches only a PrecvInit: the oldest with its communicator, source and tag, and for good.
func (c *Comm) PsendInit(data Buffer, partitions, to, tag int) (*PartitionedSend, error) {
	if err := cmp.Or(data.err, c.checkSend(to, tag)); err != nil {
		return nil, err
	}
	common, err := c.newPartitioned(&data, partitions, to, tag)
	if err != nil {
		return nil, err
	}
	s := &partitionSender{partitioned: common, ready: make([]bool, partitions)}
	s.request, s.handler = c.session.persistent(s.start), s.receiveCTS
	if to != NullRank {
		c.engine.Lock()
		defer c.engine.Unlock()
		c.engine.Recv(&s.match.request, s.peer, c.partitionedContext(), tag, datatype.Of(s.match.context[:]))
		c.engine.Then(&s.match.request, s)
	}
	return &PartitionedSend{s.request, s}, nil
}

// Pready says that some partitions are filled, and will not change until the request is complete. Those
// in a row travel together. It never waits, and any number of goroutines may call it. If one of the
// partitions does not exist or was ready before, it has no effect.
func (r *PartitionedSend) Pready(partitions ...int) error {
	return r.partitions.pready(len(partitions), func(i int) int { return partitions[i] })
}

// PreadyRange is Pready for the partitions from low to high, both included.
func (r *PartitionedSend) PreadyRange(low, high int) error {
	if err := cmp.Or(r.partitions.check(low), r.partitions.check(high)); err != nil {
		return err
	}
	if low > high {
		return fmt.Errorf("%w: partitions %d to %d are no range", ErrArgument, low, high)
	}
	return r.partitions.pready(high-low+1, func(i int) int { return low + i })
}

// maxRun bounds a message of several partitions, since the receiver sees none of them until all are there.
const maxRun = 1 << 20

type partitionSender struct {
	partitioned
	match struct {
		request core.Request
		context [1]uint64
	}
	handler core.Handler
	header  partitionHeader

	ready   []bool
	unready int
	// cleared counts the CTSs of this Start and the next, since the receive may be the first to complete.
	cleared int
}

func (s *partitionSender) start(*core.Request) {
	clear(s.ready)
	s.unready = s.partitions
	s.begin(s)
	if s.peer == NullRank {
		s.cleared = 1
	}
	s.awaitCTS()
}

// awaitCTS does nothing until the request is both matched and started.
func (s *partitionSender) awaitCTS() {
	if s.context != 0 && !s.watch.Done() {
		s.comm.engine.Handle(s.context|core.Internal, s.handler)
	}
}

func (s *partitionSender) receiveCTS(*core.Active) {
	s.cleared++
	if s.cleared == 1 && s.unready < s.partitions && !s.watch.Done() {
		s.send(s.partitions, func(i int) int { return i })
	}
}

func (s *partitionSender) pready(n int, nth func(int) int) error {
	e := s.comm.engine
	e.Lock()
	defer e.Unlock()
	if err := s.mark(n, nth); err != nil {
		return err
	}
	if s.cleared > 0 {
		s.send(n, nth)
		e.Flush()
	}
	if s.cleared == 0 || s.pending > 1 { // a CTS may have come, for this request or for a long message of it
		return e.Progress()
	}
	return nil
}

// mark makes n partitions ready, or none.
func (s *partitionSender) mark(n int, nth func(int) int) error {
	if err := s.watch.Status.Err; err != nil {
		return err
	}
	if s.request.core.Done() && n > 0 {
		return fmt.Errorf("%w: it is not started", ErrRequest)
	}
	for i := range n {
		partition := nth(i)
		err := s.check(partition)
		if err == nil && s.ready[partition] {
			err = fmt.Errorf("%w: partition %d is ready already", ErrArgument, partition)
		}
		if err != nil {
			for marked := range i {
				s.ready[nth(marked)] = false
			}
			return err
		}
		s.ready[partition] = true
	}
	s.unready -= n
	return nil
}

// send sends those of n partitions that are ready. None has been sent before.
func (s *partitionSender) send(n int, nth func(int) int) {
	first, count := 0, 0
	for i := range n {
		partition := nth(i)
		if !s.ready[partition] {
			continue
		}
		if partition != first+count || (count+1)*s.size > maxRun {
			s.sendRun(first, count)
			first, count = partition, 0
		}
		count++
	}
	s.sendRun(first, count)
	if s.unready == 0 && !s.watch.Done() {
		if s.size == 0 {
			s.sendBytes(0, 0) // the receive completes no sooner for being empty
		}
		s.endWatch()
	}
}

func (s *partitionSender) sendRun(first, count int) {
	if count*s.size > 0 {
		s.sendBytes(first*s.size, count*s.size)
	}
}

func (s *partitionSender) sendBytes(offset, n int) {
	if s.peer == NullRank {
		return
	}
	e := s.comm.engine
	r := e.NewRequest()
	e.SendActive(r, s.peer, s.context, s.header.put(offset, s.buffer.Size), s.buffer.Slice(offset, n))
	if r.Done() {
		s.fail(r.Status.Err)
		e.Recycle(r)
	} else {
		s.pending++
		e.Then(r, s)
	}
}

// Continue follows the match, the watch, and each message that did not leave at once.
func (s *partitionSender) Continue(r *core.Request) {
	e := s.comm.engine
	if r == &s.match.request {
		s.context = s.match.context[0]
		s.awaitCTS()
		return
	}
	last := s.release(r)
	if r != &s.watch {
		e.Recycle(r)
	} else if r.Status.Err != nil { // and so will every later Start fail
		e.Cancel(&s.match.request)
	}
	if last {
		s.cleared = max(s.cleared-1, 0)
		if s.context != 0 {
			s.stopHandling(s.context | core.Internal)
		}
		e.Complete(&s.request.core)
	}
}
