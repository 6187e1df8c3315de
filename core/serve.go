package core

import (
	"errors"

	"github.com/xmpi-go/xmpi/internal/datatype"
	"github.com/xmpi-go/xmpi/internal/reduce"
)

// serve carries out another rank's descriptor. One that is refused has no effect.
func (d *Device) serve(a *Active, o *order, inline []byte) {
	var refusal Refusal
	var result uint64
	switch {
	case o.queue != 0 && d.queues[o.queue] == nil:
		refusal = ErrQueue
	case o.op == Call:
		d.caller(a.Source).add(a, o, len(inline))
		return
	case o.op == Put && a.Size > 0:
		if refusal = d.startPut(a, o); refusal == 0 {
			return
		}
	case o.op == Put:
		refusal = d.put(o, inline)
	case o.op != Notify:
		result, refusal = d.atomic(o, inline)
	}
	d.conclude(a.Source, o, refusal, result)
}

func (d *Device) put(o *order, data []byte) Refusal {
	region, refusal := d.engine.Resolve(Key(o.key), o.offset, uint64(len(data)), AllowWrite)
	if refusal == 0 && len(data) > 0 && region.buffer.Unpack(int(o.offset), data) != nil {
		return ErrAccess
	}
	return refusal
}

// startPut has the payload land straight in its region.
func (d *Device) startPut(a *Active, o *order) Refusal {
	region, refusal := d.engine.Resolve(Key(o.key), o.offset, uint64(a.Size), AllowWrite)
	if refusal != 0 {
		return refusal
	}
	region.Pin()
	s := d.newService(a.Source, o)
	s.region = region
	a.Receive(&s.request, region.buffer.Slice(int(o.offset), a.Size))
	d.engine.follow(&s.request, s)
	return 0
}

// atomicKernels holds the kernels for 32 and 64 bits of each Op from Add to Swap.
var atomicKernels = func() (kernels [Swap + 1][2]*reduce.Kernel) {
	ops := map[Op]*reduce.Op{Add: reduce.Sum, And: reduce.BitAnd, Or: reduce.BitOr, Xor: reduce.BitXor, Swap: reduce.Replace}
	for op, reduction := range ops {
		for i, kind := range []datatype.Kind{datatype.Uint32, datatype.Uint64} {
			var err error
			if kernels[op][i], err = reduction.For(kind.Type()); err != nil {
				panic(err)
			}
		}
	}
	return kernels
}()

// atomic takes two integers of the operation's size: the operand, and the value to compare with.
func (d *Device) atomic(o *order, operands []byte) (former uint64, refusal Refusal) {
	if o.op < Add || o.op > CompareSwap || len(operands) != 8 && len(operands) != 16 {
		return 0, ErrAccess
	}
	size := len(operands) / 2
	region, refusal := d.engine.Resolve(Key(o.key), o.offset, uint64(size), AllowAtomic)
	if refusal != 0 {
		return 0, refusal
	}
	if region.buffer.Layout != nil {
		return 0, ErrAccess
	}
	clear(d.former[:])
	target, old := region.buffer.Bytes()[o.offset:][:size], d.former[:size]
	var aligned bool
	if o.op == CompareSwap {
		aligned = reduce.CompareAndSwap(target, operands[size:], operands[:size], old)
	} else {
		aligned = atomicKernels[o.op][size/8].ApplyAtomic(target, operands[:size], old)
	}
	if !aligned {
		return 0, ErrAlignment
	}
	return little.Uint64(d.former[:]), 0
}

// conclude answers an order that has been carried out or refused, once its event is in its queue.
func (d *Device) conclude(source int, o *order, refusal Refusal, result uint64) {
	if refusal != 0 || o.queue == 0 {
		d.sendOutcome(source, o.ticket, refusal, result)
		return
	}
	s := d.newService(source, o)
	s.order.queue, s.result = 0, result
	d.engine.Raise(&s.request, o.queue, source, o.value)
	d.engine.follow(&s.request, s)
}

// service is an order that waits for its payload, or for room in its queue.
type service struct {
	device  *Device
	request Request
	source  int
	order   order
	result  uint64
	region  *Region // pinned while the payload arrives
}

func (d *Device) newService(source int, o *order) *service {
	s := d.services.Get()
	s.device, s.source, s.order = d, source, *o
	return s
}

func (s *service) Continue(r *Request) {
	if s.region != nil {
		s.region.Unpin()
		if errors.Is(r.Status.Err, ErrFailed) {
			s.region.cutShort = r.Status.Err
		}
	}
	var refusal Refusal
	switch {
	case r.Status.Err == nil:
	case s.region != nil:
		refusal = ErrAccess
	default:
		refusal = ErrQueue
	}
	s.device.conclude(s.source, &s.order, refusal, s.result)
	s.device.services.Put(s)
}
