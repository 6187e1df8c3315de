package pool

// Of is a pool of T.
type Of[T any] struct{ free []*T }

// Get returns a zero T.
func (p *Of[T]) Get() *T {
	last := len(p.free) - 1
	if last < 0 {
		return new(T)
	}
	object := p.free[last]
	p.free = p.free[:last]
	return object
}

// Put takes back an object that nothing refers to any more.
func (p *Of[T]) Put(object *T) {
	if len(p.free) < maxKept {
		var zero T
		*object = zero
		p.free = append(p.free, object)
	}
}
