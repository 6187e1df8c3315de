package rma

import (
	"math/bits"
	"sync/atomic"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/internal/mpi/onesided"
)

// Direct returns size bytes at a displacement of a rank's part, if a lock is held on it and loads and
// stores can do there what a put or a get would. Otherwise it returns nil, and Issue knows why. It
// takes no lock.
func (w *Window) Direct(rank, displacement, size int) []byte {
	if rank -= w.directFrom; uint(rank) >= uint(len(w.direct)) {
		return nil
	}
	return w.direct[rank].Load().reach(displacement, size)
}

func (p *part) reach(displacement, size int) []byte {
	if p == nil {
		return nil
	}
	carry, offset := bits.Mul64(uint64(displacement), uint64(p.unit))
	// This is onesided.Locate, written out so that the compiler inlines it.
	if carry != 0 || offset > uint64(len(p.memory)) || uint64(size) > uint64(len(p.memory))-offset {
		return nil
	}
	return p.memory[offset:][:size]
}

// FetchAdd is a GetAccumulate of Sum on one integer of 4 or 8 bytes. It reports false if it cannot do that
// where Direct reaches. It takes no lock.
func (w *Window) FetchAdd(rank, displacement int, data, result []byte) bool {
	open := w.directOf(rank)
	if open == nil {
		return false
	}
	part := open.Load()
	word := part.reach(displacement, len(data))
	return word != nil && part.shared.Pin(word) && onesided.FetchAdd(word, data, result)
}

// directOf returns nil for a rank that Direct never reaches.
func (w *Window) directOf(rank int) *atomic.Pointer[part] {
	if i := rank - w.directFrom; uint(i) < uint(len(w.direct)) {
		return &w.direct[i]
	}
	return nil
}

// openDirect lets Direct return the rank's memory. No operation to the rank may be under way.
func (p *peer) openDirect() {
	if open := p.window.directOf(p.rank); open != nil && p.lock.held() && open.Load() == nil {
		open.Store(p.mapped)
	}
}

func (p *peer) closeDirect() {
	if open := p.window.directOf(p.rank); open != nil && open.Load() != nil {
		open.Store(nil)
	}
}

// unpin ends an epoch's single atomics on the rank's part.
func (p *peer) unpin() {
	if p.mapped != nil && p.mapped.shared != nil {
		p.mapped.shared.Unpin()
	}
}

func (p *peer) issueDirectly(o *operation) {
	if o.Kind == kindLock {
		o.words[0], o.words[1] = p.mapped.control.lockStep(o.Offset, o.words[0], o.words[1])
		return
	}
	o.err = p.executeDirectly(&o.Call)
	if o.err == nil && o.Notify {
		o.Size, o.Offset, o.Type, o.Origin = 0, 0, nil, core.Buffer{}
		p.send(o)
	}
}

// executeDirectly does an operation on a part that is mapped here.
func (p *peer) executeDirectly(op *Call) error {
	w := p.window
	target, err := w.locate(p.mapped, op.Offset, op.Size, op.Count, op.Type)
	switch {
	case err != nil:
		return err
	case op.Kind == onesided.Put:
		return datatype.Copy(target, op.Origin)
	case op.Kind == onesided.Get:
		return datatype.Copy(op.Result, target)
	case op.Size == onesided.WordSize(op.Element) && target.Layout == nil && p.mapped.shared != nil:
		p.mapped.shared.Pin(target.Bytes())
		return p.updateDirectly(op, target)
	case op.Size <= fragmentSize:
		return p.updateDirectly(op, target)
	}
	for at, most := 0, fragmentOf(op.Element); at < op.Size && err == nil; at += most {
		fragment := op.slice(at, min(most, op.Size-at))
		err = p.updateDirectly(&fragment, target.Slice(at, fragment.Size))
	}
	return err
}

// updateDirectly does an atomic operation that is short enough to be staged.
func (p *peer) updateDirectly(op *Call, target core.Buffer) error {
	w := p.window
	var operand, old []byte
	if op.Origin.Layout == nil && op.Origin.Base != op.Result.Base {
		operand = op.Origin.Bytes()
	} else if op.Origin.Size > 0 {
		operand = w.service.bytes.Get(op.Size)
		defer w.service.bytes.Put(operand)
		if err := op.Origin.Pack(0, operand); err != nil {
			return err
		}
	}
	if op.Result.Layout != nil {
		old = w.service.bytes.Get(op.Size)
		defer w.service.bytes.Put(old)
	} else if op.Kind.Fetches() {
		old = op.Result.Bytes()[:op.Size]
	}
	op.Update(target, operand, old, p.mapped.shared)
	if op.Result.Layout != nil {
		return op.Result.Unpack(0, old)
	}
	return nil
}

// locate returns the first size bytes of count elements of a type at an offset in a part. With no
// type they are contiguous.
func (w *Window) locate(in *part, offset, size, count int, typ *datatype.Type) (target core.Buffer, err error) {
	if size == 0 {
		return target, nil
	}
	if typ == nil {
		if memory, ok := onesided.Locate(in.memory, offset, size); ok {
			return datatype.Of(memory), nil
		}
		typ, count = datatype.Byte.Type(), size
	}
	if w.flavor == Dynamic {
		target, err = w.attached.locate(offset, count, typ)
	} else {
		target, err = typ.In(in.memory, offset, count)
	}
	if err != nil || uint(size) > uint(target.Size) {
		return core.Buffer{}, outside(w.rank, offset, size)
	}
	target.Size = size
	return target, nil
}
