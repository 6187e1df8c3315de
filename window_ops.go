package xmpi

import (
	"fmt"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/internal/mpi/onesided"
	"github.com/xmpi-go/xmpi/internal/mpi/reduce"
	"github.com/xmpi-go/xmpi/rma"
)

// An operation only starts in the call that names it. Its buffers are borrowed, and its results
// are not there, until the epoch ends, a flush returns or its request completes.

// The operations that only accumulates take.
var (
	Replace = reduce.Replace // stores the origin's element
	NoOp    = reduce.NoOp    // leaves the target's
)

// Target is a place in a window: Count elements of Type, at a Displacement in a Rank's part. With
// no Type it is as many contiguous elements as the operation's own buffer has.
type Target struct {
	Rank, Displacement int
	Count              int
	Type               *Type
}

// At returns the contiguous target at a displacement in a rank's part.
func At(rank, displacement int) Target { return Target{Rank: rank, Displacement: displacement} }

// Put stores origin at a target.
func (w *Window) Put(origin Buffer, to Target) error {
	if memory := w.reach(&origin, &to); memory != nil {
		copy(memory, origin.memory.Bytes())
		return nil
	}
	return w.start(newCall(onesided.Put, nil), &origin, &noBuffer, &to)
}

// PutNotify is Put, after which a queue of the target's device gets a Notified event with the value.
// While that queue is full, the operations after it wait.
func (w *Window) PutNotify(origin Buffer, to Target, queue core.QueueKey, value uint64) error {
	op := newCall(onesided.Put, nil)
	op.Notify, op.Queue, op.Value = true, uint64(queue), value
	return w.start(op, &origin, &noBuffer, &to)
}

// Get loads result from a target.
func (w *Window) Get(result Buffer, from Target) error {
	if memory := w.reach(&result, &from); memory != nil {
		copy(result.memory.Bytes(), memory)
		return nil
	}
	return w.start(newCall(onesided.Get, nil), &noBuffer, &result, &from)
}

// Accumulate sets each element of a target to itself op origin's, atomically. op is predefined.
// Accumulates from one rank to another apply in order.
func (w *Window) Accumulate(origin Buffer, to Target, op *Op) error {
	return w.start(newCall(onesided.Accumulate, op), &origin, &noBuffer, &to)
}

// GetAccumulate is Accumulate, and stores the former elements in result. With NoOp, origin is ignored.
func (w *Window) GetAccumulate(origin, result Buffer, to Target, op *Op) error {
	return w.getAccumulate(&origin, &result, &to, op)
}

func (w *Window) getAccumulate(origin, result *Buffer, to *Target, op *Op) error {
	if op == NoOp {
		origin = &noBuffer
	} else if op == Sum && origin.typ == result.typ && origin.isWord() && result.isWord() && to.Type == nil {
		if w.inner.FetchAdd(to.Rank, to.Displacement, origin.memory.Bytes(), result.memory.Bytes()) {
			return nil
		}
	}
	return w.start(newCall(onesided.GetAccumulate, op), origin, result, to)
}

// FetchAndOp is GetAccumulate for one element.
func (w *Window) FetchAndOp(origin, result Buffer, rank, displacement int, op *Op) error {
	if result.count != 1 && result.err == nil {
		return fmt.Errorf("%w: FetchAndOp takes one element, not %d", ErrCount, result.count)
	}
	return w.getAccumulate(&origin, &result, &Target{Rank: rank, Displacement: displacement}, op)
}

// CompareAndSwap atomically stores one integer, origin, if the target equals expected. Either way
// result gets what the target was.
func (w *Window) CompareAndSwap(origin, expected, result Buffer, rank, displacement int) error {
	if expected.err != nil {
		return expected.err
	}
	var word [8]byte
	if size := expected.Size(); origin.err == nil && (size != origin.Size() || size > len(word) || expected.memory.Layout != nil) {
		return fmt.Errorf("%w: CompareAndSwap takes one integer in each buffer", ErrType)
	}
	op := newCall(onesided.CompareAndSwap, nil)
	op.Compare = onesided.Word(expected.memory.Bytes())
	return w.start(op, &origin, &result, &Target{Rank: rank, Displacement: displacement})
}

// Iput is Put with a request, which completes when origin is free again. The forms with a request
// need a lock on their target.
func (w *Window) Iput(origin Buffer, to Target) (*Request, error) {
	return w.request(newCall(onesided.Put, nil), &origin, &noBuffer, &to)
}

// Iget is Get with a request.
func (w *Window) Iget(result Buffer, from Target) (*Request, error) {
	return w.request(newCall(onesided.Get, nil), &noBuffer, &result, &from)
}

// Iaccumulate is Accumulate with a request, which completes when origin is free again.
func (w *Window) Iaccumulate(origin Buffer, to Target, op *Op) (*Request, error) {
	return w.request(newCall(onesided.Accumulate, op), &origin, &noBuffer, &to)
}

// IgetAccumulate is GetAccumulate with a request.
func (w *Window) IgetAccumulate(origin, result Buffer, to Target, op *Op) (*Request, error) {
	if op == NoOp {
		origin = noBuffer
	}
	return w.request(newCall(onesided.GetAccumulate, op), &origin, &result, &to)
}

var noBuffer Buffer

func newCall(kind onesided.Kind, op *Op) *rma.Call {
	return &rma.Call{Op: onesided.Op{Kind: kind, Reduce: op}}
}

// reach returns the target's memory if the operation is no more than a copy.
func (w *Window) reach(local *Buffer, to *Target) []byte {
	if local.err != nil || local.memory.Layout != nil {
		return nil
	}
	if t := to.Type; t != nil && (t != local.typ || to.Count != local.count || !t.Dense() || t.TrueLB() != 0) {
		return nil
	}
	return w.inner.Direct(to.Rank, to.Displacement, local.memory.Size)
}

// isWord reports whether the buffer is one integer of 4 or 8 bytes.
func (b *Buffer) isWord() bool {
	return b.err == nil && b.typ != nil && b.memory.Layout == nil && onesided.WordSize(b.typ.Kind()) == b.memory.Size
}

func (w *Window) start(op *rma.Call, origin, result *Buffer, to *Target) error {
	if err := describe(op, origin, result, to); err != nil {
		return err
	}
	w.engine.Lock()
	defer w.engine.Unlock()
	return w.inner.Issue(op)
}

func (w *Window) request(op *rma.Call, origin, result *Buffer, to *Target) (*Request, error) {
	if err := describe(op, origin, result, to); err != nil {
		return nil, err
	}
	w.engine.Lock()
	defer w.engine.Unlock()
	r := w.session.newRequest()
	op.Request = &r.core
	if err := w.inner.Issue(op); err != nil {
		return nil, err
	}
	return r, nil
}

// describe fills in an operation's buffers and target.
func describe(op *rma.Call, origin, result *Buffer, to *Target) error {
	if origin.err != nil {
		return origin.err
	}
	if result.err != nil {
		return result.err
	}
	op.Origin, op.Result = origin.memory, result.memory
	op.Rank, op.Displacement, op.Count, op.Type = to.Rank, to.Displacement, to.Count, to.Type
	if op.Type == nil {
		like := origin
		if origin == &noBuffer || op.Reduce == NoOp && op.Kind == onesided.GetAccumulate {
			like = result
		}
		op.Type = like.element().Type()
		op.Count = like.Size() / op.Type.Size()
	}
	if op.Kind == onesided.Put || op.Kind == onesided.Get {
		return nil
	}
	for _, b := range [...]*Buffer{origin, result} {
		if b.typ != nil && b.Size() > 0 && op.Type.Size() > 0 && b.typ.Kind() != op.Type.Kind() {
			return fmt.Errorf("%w: an atomic operation cannot mix %v and %v", ErrType, b.typ, op.Type)
		}
	}
	return nil
}

// element returns what a contiguous copy of the buffer is made of.
func (b *Buffer) element() datatype.Kind {
	if b.typ == nil || b.typ.Kind() == datatype.None {
		return datatype.Byte
	}
	return b.typ.Kind()
}
