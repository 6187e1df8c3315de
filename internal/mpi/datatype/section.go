package datatype

import "sort"

// Section is where some consecutive bytes of a message lie, as displacements with no memory behind
// them: the bytes of a file that one access names. It is in a Type's normal form, so the rows of an
// array are one piece however many they are. The zero Section is empty.
type Section struct{ body piece }

// Run returns the section of size bytes from disp on.
func Run(disp, size int) Section {
	if size == 0 {
		return Section{}
	}
	return Section{piece{disp: disp, count: 1, size: size}}
}

// Section returns n bytes from offset on, of elements without end that are based at origin. Neither
// offset nor n is negative, and the type has data unless n is zero.
func (t *Type) Section(origin, offset, n int) (Section, error) {
	if n == 0 {
		return Section{}, nil
	}
	var c checked
	count := (c.sum(offset, n)-1)/t.size + 1
	c.product(count, t.size)
	c.spread(t.data, origin, count, t.Extent())
	if c.overflowed {
		return Section{}, overflowError("offset")
	}
	all := t.body.repeat(count, t.Extent())
	all.disp += origin
	return Section{all}.Slice(offset, n), nil
}

// Size returns the number of bytes.
func (s Section) Size() int { return s.body.bytes() }

// Bounds returns the lowest displacement, and that just past the highest.
func (s Section) Bounds() (lo, hi int) {
	data := s.body.shape().data
	return data.lo, data.hi
}

// Runs returns the number of runs, some of which may touch.
func (s Section) Runs() int { return s.body.shape().runs }

// Monotony returns that of the runs.
func (s Section) Monotony() Monotony { return s.body.shape().monotony }

// Displacement returns that of the byte at an offset, which is below Size.
func (s Section) Displacement(offset int) (disp int) {
	for p := &s.body; ; {
		block, within := p.seek(offset)
		disp += block
		if p.inner == nil {
			return disp + within
		}
		var i int
		i, offset = p.inner.seek(within)
		p = &p.inner.pieces[i]
	}
}

// Before returns how many bytes of an Ascending section lie below a displacement.
func (s Section) Before(disp int) int {
	switch lo, hi := s.Bounds(); {
	case disp <= lo:
		return 0
	case disp >= hi:
		return s.Size()
	}
	return sort.Search(s.Size(), func(offset int) bool { return s.Displacement(offset) >= disp })
}

// Slice returns n bytes from offset on, which must lie inside the section.
func (s Section) Slice(offset, n int) Section {
	switch n {
	case 0:
		return Section{}
	case s.Size():
		return s
	}
	if s.body.isRun() {
		return Run(s.body.disp+offset, n)
	}
	return Section{join(s.body.appendSlice(nil, 0, offset, n))}
}

// appendSlice appends pieces for n bytes of p from offset on. Whole blocks stay one piece.
func (p *piece) appendSlice(pieces []piece, origin, offset, n int) []piece {
	disp, within := p.seek(offset)
	disp += origin
	if within > 0 {
		head := min(p.size-within, n)
		pieces = p.appendPart(pieces, disp, within, head)
		disp, n = disp+p.stride, n-head
	}
	if count := n / p.size; count > 0 {
		block := piece{disp: disp, count: 1, size: p.size, inner: p.inner}
		if count > 1 {
			block.count, block.stride = count, p.stride
		}
		pieces = appendPiece(pieces, block)
		disp, n = disp+count*p.stride, n%p.size
	}
	if n > 0 {
		pieces = p.appendPart(pieces, disp, 0, n)
	}
	return pieces
}

// appendPart is appendSlice for the one block at disp.
func (p *piece) appendPart(pieces []piece, disp, offset, n int) []piece {
	if p.inner == nil {
		return appendPiece(pieces, piece{disp: disp + offset, count: 1, size: n})
	}
	for i, within := p.inner.seek(offset); n > 0; i, within = i+1, 0 {
		q := &p.inner.pieces[i]
		size := min(q.bytes()-within, n)
		pieces, n = q.appendSlice(pieces, disp, within, size), n-size
	}
	return pieces
}

// Walk calls visit, in the message's order, for each series of count runs of size bytes, the first at
// disp and each a stride after the one before. It stops, and reports false, once visit does.
func (s Section) Walk(visit func(disp, stride, size, count int) bool) bool {
	return s.Size() == 0 || s.body.walkSeries(0, visit)
}

func (p *piece) walkSeries(origin int, visit func(disp, stride, size, count int) bool) bool {
	if p.inner == nil {
		return visit(origin+p.disp, p.stride, p.size, p.count)
	}
	for block := range p.count {
		for i := range p.inner.pieces {
			if !p.inner.pieces[i].walkSeries(origin+p.disp+block*p.stride, visit) {
				return false
			}
		}
	}
	return true
}

// In returns the section as a buffer in memory, whose first byte has the displacement origin. The
// section must lie inside it.
func (s Section) In(memory []byte, origin int) Buffer {
	if s.Size() == 0 {
		return Buffer{}
	}
	lo, hi := s.Bounds()
	b := Of(memory[lo-origin : hi-origin : len(memory)])
	if !s.body.isRun() {
		layout := s.body
		layout.disp -= lo
		b.Size, b.Layout = s.Size(), &layout
	}
	return b
}

// Encode appends the section to wire, as a Type.
func (s Section) Encode(wire []byte) []byte { return (&Type{body: s.body}).Encode(wire) }

// DecodeSection returns the section that is all of wire.
func DecodeSection(wire []byte) (Section, error) {
	t, err := Decode(wire)
	if err != nil {
		return Section{}, err
	}
	return Section{t.body}, nil
}
