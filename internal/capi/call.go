package capi

import "github.com/xmpi-go/xmpi"

// call is one call from C. Its lower-case methods read and check arguments. They keep the first
// error, so a run of them needs one test at its end.
type call struct {
	*function
	args  *Arguments
	owner *object // whose error handler applies
	err   error
}

// ok keeps err unless there was an error before, and reports whether there is still none.
func (c *call) ok(err error) bool {
	if c.err == nil {
		c.err = err
	}
	return c.err == nil
}

func (c *call) fail(class int, format string, args ...any) { c.ok(failf(class, format, args...)) }

func (c *call) int(i int) int         { return c.args[i] }
func (c *call) bool(i int) bool       { return c.args[i] != 0 }
func (c *call) address(i int) address { return address(c.args[i]) }
func (c *call) status(i int) status   { return status(c.args[i]) }
func (c *call) rank(i int) int        { return toRank(c.args[i]) }

func (c *call) array(i int, wide bool) cells { return cells{c.address(i), wide} }

func (c *call) pointer(i int, wide bool, name string) cells {
	if !c.address(i).valid() {
		c.fail(mpi.ERR_ARG, "%s is NULL", name)
	}
	return c.array(i, wide)
}

func (c *call) string(i int) string {
	if !c.address(i).valid() {
		c.fail(mpi.ERR_ARG, "argument %d, a string, is NULL", i+1)
		return ""
	}
	return c.address(i).string()
}

func (c *call) tag(i int) int {
	tag := c.args[i]
	if tag == mpi.ANY_TAG {
		return xmpi.AnyTag
	}
	if tag < 0 {
		c.fail(mpi.ERR_TAG, "%d is negative", tag)
	}
	return tag
}

// toRank translates MPI's special ranks. Other negative numbers stay invalid.
func toRank(rank int) int {
	switch {
	case rank >= 0:
		return rank
	case rank == mpi.ANY_SOURCE:
		return xmpi.AnySource
	case rank == mpi.PROC_NULL:
		return xmpi.NullRank
	case rank == mpi.ROOT:
		return xmpi.Root
	default:
		return min(rank, -5) // past the special ranks of Go
	}
}

func fromRank(rank int) int {
	switch rank {
	case xmpi.AnySource:
		return mpi.ANY_SOURCE
	case xmpi.NullRank:
		return mpi.PROC_NULL
	default:
		return defined(rank)
	}
}

// defined translates xmpi.Undefined.
func defined(n int) int {
	if n == xmpi.Undefined {
		return mpi.UNDEFINED
	}
	return n
}

// data is a buffer's three arguments, not yet checked.
type data struct {
	at            address
	count, handle int
}

func (c *call) data(i int) data { return data{c.address(i), c.args[i+1], c.args[i+2]} }

func (c *call) buffer(i int, b *xmpi.Buffer) *xmpi.Buffer {
	if t := types.find(c.args[i+2]); t != nil && t.isCommitted && c.address(i).valid() {
		*b = xmpi.Memory(c.address(i).pointer(), c.args[i+1], t.Type)
	} else {
		*b = c.check(c.data(i))
	}
	return b
}

func (c *call) check(d data) xmpi.Buffer {
	if d.count == 0 && d.handle == mpi.DATATYPE_NULL {
		return xmpi.Buffer{}
	}
	return c.elements(d.at, d.count, c.committed(d.handle))
}

// elements returns the buffer of count elements at an address. t may be nil after an error.
func (c *call) elements(a address, count int, t *dtype) xmpi.Buffer {
	if t == nil {
		return xmpi.Buffer{}
	}
	if !a.valid() {
		return c.nearBottom(a, count, t.Type)
	}
	return xmpi.Memory(a.pointer(), count, t.Type)
}

// nearBottom is elements at MPI_BOTTOM or a short way from it, where the type must hold addresses.
func (c *call) nearBottom(a address, count int, t *xmpi.Type) xmpi.Buffer {
	switch {
	case count <= 0 || t.Size() == 0:
	case !(a + address(t.TrueLB())).valid():
		c.fail(mpi.ERR_BUFFER, "%d elements cannot be at address %#x", count, int(a))
	case a != 0:
		moved, err := xmpi.Hindexed([]int{count}, []int{int(a)}, t)
		c.ok(err)
		count, t = 1, moved
	}
	return xmpi.Memory(nil, count, t)
}

// checkForm checks the arguments that a nonblocking or persistent form adds.
func (c *call) checkForm() {
	if c.form != blocking {
		c.pointer(c.arity-1, standard, "request")
	}
}
