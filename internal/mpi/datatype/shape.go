package datatype

// Monotony says how the runs of a message follow each other in memory.
type Monotony uint8

// From the most orderly down.
const (
	Ascending   Monotony = iota // each starts at or past the end of the one before
	Overlapping                 // each starts at or past the start of the one before
	Unordered
)

// shape sums up a sequence of runs. The zero shape is that of none.
type shape struct {
	data        span
	runs        int // some of which may touch
	first, last int // where those two start
	monotony    Monotony
}

func (p *piece) shape() shape {
	if p.count == 0 {
		return shape{}
	}
	s := shape{data: span{0, p.size}, runs: 1}
	if p.inner != nil {
		s = p.inner.shape
	}
	s = s.moved(p.disp)
	if p.count == 1 {
		return s
	}
	all := s.then(s.moved((p.count - 1) * p.stride))
	all.runs, all.monotony = s.runs*p.count, s.then(s.moved(p.stride)).monotony
	return all
}

func (s shape) moved(by int) shape {
	s.data, s.first, s.last = span{s.data.lo + by, s.data.hi + by}, s.first+by, s.last+by
	return s
}

func (s shape) then(next shape) shape {
	if s.runs == 0 {
		return next
	}
	monotony := max(s.monotony, next.monotony)
	if next.first < s.last {
		monotony = Unordered
	} else if next.first < s.data.hi {
		monotony = max(monotony, Overlapping)
	}
	return shape{s.data.union(next.data), s.runs + next.runs, s.first, next.last, monotony}
}

// Monotony returns that of one element.
func (t *Type) Monotony() Monotony { return t.body.shape().monotony }
