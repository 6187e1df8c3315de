package pool

import "iter"

const pageSize = 64

// Sparse is an array of pointers by rank, of which a large job sets few. The rest take a bit each.
type Sparse[T any] struct{ pages []*[pageSize]*T }

// Get returns an element, or nil.
func (s *Sparse[T]) Get(i int) *T {
	if page := uint(i) / pageSize; page < uint(len(s.pages)) && s.pages[page] != nil {
		return s.pages[page][uint(i)%pageSize]
	}
	return nil
}

// Set replaces an element.
func (s *Sparse[T]) Set(i int, element *T) {
	page := i / pageSize
	if page >= len(s.pages) {
		s.pages = append(s.pages, make([]*[pageSize]*T, page+1-len(s.pages))...)
	}
	if s.pages[page] == nil {
		s.pages[page] = new([pageSize]*T)
	}
	s.pages[page][i%pageSize] = element
}

// Remove makes an element nil.
func (s *Sparse[T]) Remove(i int) {
	if s.Get(i) != nil {
		s.Set(i, nil)
	}
}

// Clear removes all elements.
func (s *Sparse[T]) Clear() { s.pages = nil }

// All yields the elements that are not nil, in order.
func (s *Sparse[T]) All() iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for _, page := range s.pages {
			if page == nil {
				continue
			}
			for _, element := range page {
				if element != nil && !yield(element) {
					return
				}
			}
		}
	}
}
