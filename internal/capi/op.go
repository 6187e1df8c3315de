package capi

import (
	"github.com/xmpi-go/xmpi"
	"github.com/xmpi-go/xmpi/internal/mpi/reduce"
)

// op is a reduction operation: predefined, or a function of the program's.
type op struct {
	users      // the requests that use it
	predefined *xmpi.Op
	handle     int
	commutes   bool

	function address
	// As for errhandler, MPICH's Fortran and C++ libraries have calling conventions of their own.
	byValue           bool
	state, destructor address
	proxy             address
}

var ops = newTable[op](opPrefix, "operation", &mpi.ERR_OP, &mpi.OP_NULL)

func defineOps() {
	for handle, predefined := range map[int]*xmpi.Op{
		mpi.SUM: xmpi.Sum, mpi.PROD: xmpi.Prod, mpi.MIN: xmpi.Min, mpi.MAX: xmpi.Max,
		mpi.LAND: xmpi.LogicalAnd, mpi.LOR: xmpi.LogicalOr, mpi.LXOR: xmpi.LogicalXor,
		mpi.BAND: xmpi.BitAnd, mpi.BOR: xmpi.BitOr, mpi.BXOR: xmpi.BitXor,
		mpi.MINLOC: xmpi.MinLoc, mpi.MAXLOC: xmpi.MaxLoc, mpi.REPLACE: xmpi.Replace, mpi.NO_OP: xmpi.NoOp,
	} {
		ops.define(handle, &op{predefined: predefined, commutes: predefined.Commutes()})
	}
}

func (c *call) op(i int) *op { return ops.get(c, c.args[i]) }

// on returns the operation for the datatype of a handle, which the program's function is told.
func (o *op) on(datatype int) *xmpi.Op {
	if o.predefined != nil {
		return onLogicals(o.predefined, datatype)
	}
	return reduce.NewForeign(func(in, inout uintptr, count int) {
		switch {
		case o.byValue:
			invoke(o.function, int(in), int(inout), count, datatype, int(o.state))
		case o.proxy != 0:
			invoke(o.proxy, int(in), int(inout), count, datatype, int(o.function))
		default: // a word serves for an int too, being little-endian
			lend(&[2]int{count, datatype}, func(at address) { invoke(o.function, int(in), int(inout), int(at), int(at+8)) })
		}
	}, o.commutes)
}

func (o *op) register() (int, error) {
	if !o.function.valid() {
		return 0, failf(mpi.ERR_ARG, "the function is NULL")
	}
	o.handle = ops.add(o)
	return o.handle, nil
}

func (o *op) release() {
	if o.drop() && o.destructor != 0 {
		invoke(o.destructor, int(o.state))
	}
}

func (*call) OpCreate(function address, commutes bool) (int, error) {
	return (&op{function: function, commutes: commutes}).register()
}

func (*call) OpCreateX(function, destructor address, commutes bool, state address) (int, error) {
	return (&op{function: function, commutes: commutes, byValue: true, state: state, destructor: destructor}).register()
}

func (*call) OpSetCxx(o *op, proxy address) error {
	o.proxy = proxy
	return nil
}

func (*call) OpCommutative(o *op) (bool, error) { return o.commutes, nil }

func (c *call) OpFree(cell cells) error {
	if handle, o := ops.release(c, cell); o != nil {
		ops.remove(handle)
		o.release()
	}
	return nil
}

// reducing keeps the program's operation and datatype for a request, even if it frees them.
type reducing struct {
	op *op
	t  *dtype
}

func (reducing) completed(status) error { return nil }

func (r reducing) freed(handle int) error {
	forgetRequest(handle)
	r.op.release()
	return r.t.release()
}
