package rma

import (
	"fmt"
	"math/bits"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/coll"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/internal/mpi/onesided"
	"github.com/xmpi-go/xmpi/internal/mpi/reduce"
)

// Call is a put, a get or an atomic. Its buffers are borrowed until it completes.
type Call struct {
	onesided.Op    // Issue sets its Offset, Size and Element
	Origin, Result core.Buffer
	// The target is Count elements of Type, at a Displacement in a Rank's part. Issue clears Type if
	// the bytes are contiguous.
	Rank, Displacement, Count int
	Type                      *datatype.Type
	// Request, if any, completes when the buffers are the caller's again.
	Request *core.Request
}

// Issue starts an operation. The caller holds the engine's lock.
func (w *Window) Issue(op *Call) error {
	if err := w.usable(); err != nil {
		return err
	}
	if op.Rank == coll.NullRank {
		return nil
	}
	if uint(op.Rank) >= uint(w.ranks) {
		return w.badRank(op.Rank)
	}
	p := w.peer(op.Rank)
	passive := p.lock.held()
	if err := p.checkAccess(op, passive); err != nil {
		return err
	}
	lo, hi, err := op.Type.Span(op.Count)
	if err != nil {
		return err
	}
	if err := op.checkSizes(); err != nil {
		return err
	}
	if err := p.checkRange(op, lo, hi); err != nil {
		return err
	}
	w.fencePending = w.fenced
	if op.Size == 0 && !op.Notify {
		return nil
	}
	if !op.Notify && p.flushed() && p.directlyAccessible() {
		p.openDirect()
		return p.executeDirectly(op)
	}
	if op.Request != nil {
		op.Request.Start()
	}
	o := w.service.operations.Get()
	o.Call, o.passive = *op, passive
	p.enqueue(o)
	return p.pollIfBacklogged()
}

func (p *peer) checkAccess(op *Call, passive bool) error {
	switch w := p.window; {
	case passive:
		return nil
	case op.Request != nil:
		return epochError("an operation with a request needs a lock on its target")
	case p.started || w.fenced && !w.fencing:
		return nil
	}
	return epochError(fmt.Sprintf("access to rank %d needs an epoch: Fence, Lock it, or Start with it in the group", p.rank))
}

// checkSizes checks that the buffers suit the target, as a send's must suit its receive.
func (op *Call) checkSizes() error {
	room := op.Count * op.Type.Size()
	from, to := op.Origin.Size, room
	switch {
	case op.Kind == onesided.Get || op.Kind == onesided.GetAccumulate && op.Reduce == reduce.NoOp:
		from, to, op.Origin = room, op.Result.Size, core.Buffer{}
	case op.Kind.Fetches():
		to = min(room, op.Result.Size)
	}
	op.Size = from
	if from > to {
		return fmt.Errorf("%w: %d bytes for a buffer of %d", core.ErrTruncated, from, to)
	}
	if op.Kind == onesided.Put || op.Kind == onesided.Get {
		return nil
	}
	op.Element = op.Type.Kind()
	return op.CheckAtomic(op.Type)
}

// checkRange finds the target's span in its part. Only its owner knows what a dynamic window holds.
func (p *peer) checkRange(op *Call, lo, hi int) error {
	op.Offset = op.Displacement
	if p.window.flavor != Dynamic && lo != hi {
		carry, offset := bits.Mul64(uint64(op.Displacement), uint64(p.unit))
		op.Offset = int(offset)
		if carry != 0 || offset > maxPart || lo < -op.Offset || hi > p.size-op.Offset || op.Size > p.size && op.Kind != onesided.Get {
			return fmt.Errorf("%w: bytes %d to %d from displacement %d, in units of %d, of rank %d's %d bytes",
				ErrRange, lo, hi, op.Displacement, p.unit, p.rank, p.size)
		}
	}
	if op.Type.Dense() || op.Size == 0 {
		op.Offset, op.Type = op.Offset+lo, nil
	}
	return nil
}
