package datatype

import "iter"

// member is a stretch of a type's signature: count elements of the type it was built from.
// A basic scalar has no members.
type member struct {
	of    *Type
	count int
}

// Members yields the types that one element is made of, in order, with how many there are of each.
// A basic scalar has none.
func (t *Type) Members() iter.Seq2[*Type, int] {
	return func(yield func(*Type, int) bool) {
		for _, m := range t.members {
			if !yield(m.of, m.count) {
				return
			}
		}
	}
}

// Elements returns the number of basic elements in the first n bytes of a message of this type
// (MPI_Get_elements), where a value-index pair counts as two. It reports false if the bytes end
// inside a basic element.
func (t *Type) Elements(n int) (int, bool) {
	return t.convert(n, (*Type).Size, (*Type).basicElements)
}

// ElementBytes is the inverse of Elements (for MPI_Status_set_elements).
func (t *Type) ElementBytes(elements int) int {
	n, _ := t.convert(elements, (*Type).basicElements, (*Type).Size)
	return n
}

func (t *Type) basicElements() int { return t.elements }

// convert measures by one unit the start of a message whose length is n by another.
func (t *Type) convert(n int, from, to func(*Type) int) (total int, exact bool) {
	for n > 0 && t.size > 0 {
		total += n / from(t) * to(t)
		n %= from(t)
		if t.members == nil {
			break
		}
		for _, m := range t.members {
			if n < m.count*from(m.of) {
				t = m.of
				break
			}
			n -= m.count * from(m.of)
			total += m.count * to(m.of)
		}
	}
	return total, n == 0
}
