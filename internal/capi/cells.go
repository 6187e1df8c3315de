package capi

import "math"

// cells is a C array of integers or handles, or a single one.
type cells struct {
	at   address
	wide bool // 64 bits each, not 32
}

func (c cells) get(i int) int {
	if c.wide {
		return *at[int](c.at + address(8*i))
	}
	return int(*at[int32](c.at + address(4*i)))
}

// set stores a value, or MPI_UNDEFINED if it does not fit.
func (c cells) set(i, value int) {
	switch {
	case c.wide:
		*at[int](c.at + address(8*i)) = value
	case value > math.MaxInt32 || value < math.MinInt32:
		*at[int32](c.at + address(4*i)) = int32(mpi.UNDEFINED)
	default:
		*at[int32](c.at + address(4*i)) = int32(value)
	}
}

// from returns the array that starts at element i.
func (c cells) from(i int) cells { return cells{c.at + address(i<<(2+fromBool(c.wide))), c.wide} }

// holds checks that an array can have n elements.
func (c *call) holds(array cells, n int) bool {
	switch {
	case n < 0:
		c.fail(mpi.ERR_COUNT, "an array cannot have %d elements", n)
	case n > 0 && !array.at.valid():
		c.fail(mpi.ERR_ARG, "an array of %d elements is NULL", n)
	}
	return c.err == nil
}

func (c *call) load(array cells, n int) []int {
	return loadAs(c, array, n, func(value int) int { return value })
}

func loadAs[T any](c *call, array cells, n int, convert func(int) T) []T {
	if !c.holds(array, n) {
		return nil
	}
	values := make([]T, n)
	for i := range values {
		values[i] = convert(array.get(i))
	}
	return values
}

// store fills an array that has room for limit elements with as many values as fit.
func (c *call) store(array cells, limit int, values []int) {
	if n := min(limit, len(values)); c.holds(array, n) {
		for i, value := range values[:n] {
			array.set(i, value)
		}
	}
}

// putString stores as much of s as fits in size bytes with its NUL, and returns the length stored.
func (c *call) putString(to address, size int, s string) int {
	if size <= 0 || !c.holds(cells{at: to}, size) {
		return 0
	}
	bytes := slice[byte](to, size)
	n := copy(bytes[:size-1], s)
	bytes[n] = 0
	return n
}

// putAddress stores an address through a parameter that C declares as void *.
func (c *call) putAddress(to, value address) {
	if into := (cells{to, true}); c.holds(into, 1) {
		into.set(0, int(value))
	}
}

func toBool(value int) bool { return value != 0 }

func fromBool(b bool) int {
	if b {
		return 1
	}
	return 0
}
