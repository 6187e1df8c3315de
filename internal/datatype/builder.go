package datatype

import "fmt"

// maxDepth bounds the nesting that is left after normalisation, and with it the packer's stack.
const maxDepth = 1024

// builder collects blocks of older types into a new one. Bounds follow MPI 4.1, section 5.1.6.
type builder struct {
	Type
	checked
	pieces []piece
}

// add appends count blocks of blockLength elements, the first at disp, and stride bytes apart.
func (b *builder) add(old *Type, disp, count, stride, blockLength int) {
	if count == 0 || blockLength == 0 {
		return
	}
	place := func(s span) span {
		return b.spread(b.spread(s, 0, blockLength, old.Extent()), disp, count, stride)
	}
	if old.markedLo || old.markedHi {
		bounds := place(old.bounds)
		if old.markedLo && (!b.markedLo || bounds.lo < b.bounds.lo) {
			b.bounds.lo, b.markedLo = bounds.lo, true
		}
		if old.markedHi && (!b.markedHi || bounds.hi > b.bounds.hi) {
			b.bounds.hi, b.markedHi = bounds.hi, true
		}
	}
	if old.size == 0 {
		return
	}
	if b.size == 0 {
		b.data, b.kind = place(old.data), old.kind
	} else {
		b.data = b.data.union(place(old.data))
	}
	if b.kind != old.kind {
		b.kind = None
	}
	b.align = max(b.align, old.align)
	b.addMember(old, b.product(count, blockLength))

	p := old.body.repeat(blockLength, old.Extent()).repeat(count, stride)
	p.disp += disp
	b.pieces = appendPiece(b.pieces, p)
}

func (b *builder) addMember(old *Type, count int) {
	b.size = b.sum(b.size, b.product(count, old.size))
	b.elements += count * old.elements
	if last := len(b.members) - 1; last >= 0 && b.members[last].of == old {
		b.members[last].count += count
	} else {
		b.members = append(b.members, member{old, count})
	}
}

func (b *builder) resize(lb, extent int) {
	b.bounds, b.markedLo, b.markedHi = span{lb, b.sum(lb, extent)}, true, true
}

// build returns the type, or an error that blames the named arguments for an overflow.
func (b *builder) build(arguments string) (*Type, error) {
	t := b.finish()
	if b.overflowed {
		return nil, overflowError(arguments)
	}
	if t.body.depth() > maxDepth {
		return nil, fmt.Errorf("%w: types nest more than %d deep", ErrOverflow, maxDepth)
	}
	return t, nil
}

func (b *builder) finish() *Type {
	t := new(b.Type)
	b.difference(t.data.hi, t.data.lo) // the true extent must not overflow
	if t.size > 0 && !t.markedLo {     // an empty type's unmarked bound stays zero, as in MPICH
		t.bounds.lo = t.data.lo
	}
	if t.size > 0 && !t.markedHi {
		t.bounds.hi = b.sum(t.data.hi, -b.difference(t.data.hi, t.bounds.lo)&(t.align-1))
	}
	extent := b.difference(t.bounds.hi, t.bounds.lo)
	t.body = join(b.pieces)
	t.dense = t.size == 0 || t.body.isRun() && t.size == extent
	if !t.dense {
		t.tiled = t.body.repeat(2, extent) // any count above one will do: the packer reads none
	}
	return t
}
