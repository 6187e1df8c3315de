package datatype

import "slices"

// piece is the normal form of every layout: count blocks of size bytes, the first at disp and each
// a stride after the one before. A block is a run of bytes, or else a list of further pieces.
// Only the zero piece is empty.
type piece struct {
	disp, count, stride, size int
	inner                     *list
}

// list is a sequence of pieces. Types share lists, so nesting never multiplies memory.
type list struct {
	pieces []piece
	ends   []int // where each piece ends in the packed bytes
	depth  int
	narrow bool // a few runs in all, so that many copies move best run by run
	shape  shape
}

const (
	maxSplice     = 8  // the longest list that is copied into its parent to save a level
	maxNarrowRuns = 16 // the most runs in a narrow list
)

func run(size int) piece { return piece{count: 1, size: size} }

func (p *piece) isRun() bool { return p.count == 1 && p.inner == nil }

func (p *piece) bytes() int { return p.count * p.size }

func (p *piece) depth() int {
	if p.inner == nil {
		return 0
	}
	return p.inner.depth
}

// repeat returns count copies of p, stride bytes apart. The count is positive.
func (p piece) repeat(count, stride int) piece {
	switch {
	case count == 1:
		return p
	case p.count == 1:
		p.count, p.stride = count, stride
	case p.count*p.stride == stride:
		p.count *= count
	default:
		return piece{count: count, stride: stride, size: p.bytes(), inner: newList([]piece{p})}
	}
	if p.inner == nil && p.stride == p.size {
		return piece{disp: p.disp, count: 1, size: p.bytes()}
	}
	return p
}

// appendPiece appends p, and merges runs that touch.
func appendPiece(pieces []piece, p piece) []piece {
	if p.count == 1 && p.inner != nil && len(p.inner.pieces) <= maxSplice {
		for _, q := range p.inner.pieces {
			q.disp += p.disp
			pieces = appendPiece(pieces, q)
		}
		return pieces
	}
	if len(pieces) > 0 {
		if last := &pieces[len(pieces)-1]; last.isRun() && p.isRun() && last.disp+last.size == p.disp {
			last.size += p.size
			return pieces
		}
	}
	return append(pieces, p)
}

// join makes one piece of many, in which like blocks at even distances are folded together.
func join(pieces []piece) piece {
	if len(pieces) == 0 {
		return piece{}
	}
	folded := pieces[:1]
	for _, p := range pieces[1:] {
		if !folded[len(folded)-1].merge(p) {
			folded = append(folded, p)
		}
	}
	if len(folded) == 1 {
		return folded[0]
	}
	l := newList(slices.Clone(folded))
	return piece{count: 1, size: l.size(), inner: l}
}

// merge extends p by next, if next carries on p's pattern.
func (p *piece) merge(next piece) bool {
	stride := p.stride
	if p.count == 1 {
		stride = next.disp - p.disp
	}
	if p.size != next.size || p.inner != next.inner ||
		next.disp != p.disp+p.count*stride || next.count > 1 && next.stride != stride {
		return false
	}
	p.count, p.stride = p.count+next.count, stride
	return true
}

func newList(pieces []piece) *list {
	l := &list{pieces: pieces, ends: make([]int, len(pieces))}
	end, runs := 0, 0
	for i, p := range pieces {
		end += p.bytes()
		runs += p.count
		l.ends[i] = end
		l.depth = max(l.depth, p.depth()+1)
		l.shape = l.shape.then(p.shape())
	}
	l.narrow = l.depth == 1 && runs <= maxNarrowRuns
	return l
}

func (l *list) size() int { return l.ends[len(l.ends)-1] }

// seek returns the block that holds a packed offset, as its displacement and the offset within it.
func (p *piece) seek(offset int) (disp, within int) {
	if offset < p.size {
		return p.disp, offset
	}
	return p.disp + offset/p.size*p.stride, offset % p.size
}

// seek returns the index of the piece that holds a packed offset, and the offset within it.
func (l *list) seek(offset int) (index, within int) {
	if offset < l.ends[0] {
		return 0, offset
	}
	index, _ = slices.BinarySearch(l.ends, offset+1)
	return index, offset - l.ends[index-1]
}
