package capi

import (
	"errors"

	"github.com/xmpi-go/xmpi"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
)

func (c *call) target(i int) xmpi.Target {
	target := xmpi.Target{Rank: c.rank(i), Displacement: c.args[i+1], Count: c.args[i+2]}
	if t := c.committed(c.args[i+3]); t != nil {
		target.Type = t.Type
	}
	return target
}

// oneSidedOp is op for an accumulate, which takes only predefined ones.
func (c *call) oneSidedOp(i int) *xmpi.Op {
	o := c.op(i)
	if o == nil || o.predefined == nil {
		c.fail(mpi.ERR_OP, "a one-sided operation must be predefined")
		return nil
	}
	return onLogicals(o.predefined, c.args[2]) // the origin's datatype, in all of them
}

// MPICH does not check that an accumulate's operation suits its type. So any will do for no elements,
// and bytes and bools count as unsigned numbers. What has no meaning there either is still refused.

// needsNumbers reports whether an operation can be applied to a type only as datatype.AsUint8.
func needsNumbers(t *xmpi.Type, o *xmpi.Op) bool {
	if t.Kind() != datatype.Byte && t.Kind() != datatype.Bool {
		return false
	}
	_, err := o.For(t)
	return err != nil
}

// suit returns the operation to use. buffers are the call's first arguments.
func (c *call) suit(o *xmpi.Op, to *xmpi.Target, buffers ...*xmpi.Buffer) *xmpi.Op {
	if to.Count == 0 && o != xmpi.NoOp {
		return xmpi.Replace
	}
	if needsNumbers(to.Type, o) {
		to.Type = datatype.AsUint8(to.Type)
		for i, buffer := range buffers {
			if d := c.data(3 * i); buffer.Size() > 0 {
				*buffer = c.elements(d.at, d.count, &dtype{Type: datatype.AsUint8(c.committed(d.handle).Type)})
			}
		}
	}
	return o
}

// requested returns the handle of a request, unless starting it failed.
func (c *call) requested(r *xmpi.Request, err error) (handle int, _ error) {
	if err == nil {
		handle, _ = c.newRequest(r)
	}
	return handle, err
}

func (*call) Put(origin *xmpi.Buffer, to xmpi.Target, w *win) error   { return w.Put(*origin, to) }
func (*call) Get(result *xmpi.Buffer, from xmpi.Target, w *win) error { return w.Get(*result, from) }

func (c *call) Accumulate(origin *xmpi.Buffer, to xmpi.Target, o *xmpi.Op, w *win) error {
	o = c.suit(o, &to, origin)
	return w.Accumulate(*origin, to, o)
}

func (c *call) GetAccumulate(operand data, result *xmpi.Buffer, to xmpi.Target, o *xmpi.Op, w *win) error {
	if origin := c.times(operand, 1, o != xmpi.NoOp); c.err == nil {
		o = c.suit(o, &to, &origin, result)
		return w.GetAccumulate(origin, *result, to, o)
	}
	return nil
}

func (c *call) Rput(origin *xmpi.Buffer, to xmpi.Target, w *win) (int, error) {
	return c.requested(w.Iput(*origin, to))
}

func (c *call) Rget(result *xmpi.Buffer, from xmpi.Target, w *win) (int, error) {
	return c.requested(w.Iget(*result, from))
}

func (c *call) Raccumulate(origin *xmpi.Buffer, to xmpi.Target, o *xmpi.Op, w *win) (int, error) {
	o = c.suit(o, &to, origin)
	return c.requested(w.Iaccumulate(*origin, to, o))
}

func (c *call) RgetAccumulate(operand data, result *xmpi.Buffer, to xmpi.Target, o *xmpi.Op, w *win) (int, error) {
	if origin := c.times(operand, 1, o != xmpi.NoOp); c.err == nil {
		o = c.suit(o, &to, &origin, result)
		return c.requested(w.IgetAccumulate(origin, *result, to, o))
	}
	return 0, nil
}

func (c *call) FetchAndOp(originAt, resultAt address, t *dtype, rank, displacement int, o *xmpi.Op, w *win) error {
	if rank == xmpi.NullRank { // and the buffers may be NULL
		return nil
	}
	origin := c.vector(originAt, 1, t, o != xmpi.NoOp)
	if needsNumbers(t.Type, o) {
		t = &dtype{Type: datatype.AsUint8(t.Type)}
		origin = c.elements(originAt, 1, t)
	}
	if result := c.elements(resultAt, 1, t); c.err == nil {
		return w.FetchAndOp(origin, result, rank, displacement, o)
	}
	return nil
}

func (c *call) CompareAndSwap(originAt, expectedAt, resultAt address, t *dtype, rank, displacement int, w *win) error {
	if rank == xmpi.NullRank {
		return nil
	}
	origin, expected, result := c.elements(originAt, 1, t), c.elements(expectedAt, 1, t), c.elements(resultAt, 1, t)
	if c.err != nil {
		return c.err
	}
	err := w.CompareAndSwap(origin, expected, result, rank, displacement)
	if err != nil && (errors.Is(err, xmpi.ErrOp) || errors.Is(err, xmpi.ErrCount)) { // C passes neither
		return failf(mpi.ERR_TYPE, "a compare-and-swap takes one integer, bool or byte")
	}
	return err
}
