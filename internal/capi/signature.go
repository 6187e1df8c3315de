package capi

import "github.com/xmpi-go/xmpi"

// A message carries no type signature. But one that ends inside a basic element of its receive cannot
// have had that receive's. As in MPICH, that is an error only if the receive's datatype is scattered.

func (t *dtype) checkReceived(outcome *xmpi.Status) error {
	if t == nil || t.Dense() || outcome.Count != xmpi.Undefined {
		return nil
	}
	if _, whole := t.Elements(outcome.Bytes); !whole {
		return failf(mpi.ERR_TYPE, "a message of %d bytes ends inside a basic element: it was sent with other types", outcome.Bytes)
	}
	return nil
}

// receipt is where a call's receive has its datatype and its status.
type receipt struct {
	*call
	datatype int
	status   status
}

// finished ends a blocking receive.
func (r receipt) finished(outcome xmpi.Status, err error) error {
	r.status.set(&outcome)
	if err == nil && outcome.Count == xmpi.Undefined {
		return types.find(r.datatype).checkReceived(&outcome)
	}
	return err
}

// started ends a nonblocking or persistent one.
func (r receipt) started(inner *xmpi.Request, err error) error {
	if err != nil {
		return err
	}
	handle, place := r.newRequest(inner)
	switch t := types.find(r.datatype); {
	case t == nil || t.Dense():
	case place.more == nil:
		place.more = &t.receiving
	default:
		place.more.into = t
	}
	r.array(r.arity-1, standard).set(0, handle)
	return nil
}
