package capi

import (
	"github.com/xmpi-go/xmpi"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
)

// dtype is a datatype, with how it was made.
type dtype struct {
	*xmpi.Type
	isCommitted bool
	permanent   bool
	contiguous  int           // its size, if it is committed and its elements lie one after another from their address
	receiving   requestExtras // what its nonblocking receives share, if it is scattered
	envelope
	object
	users // the types made from it, and the handles that MPI_Type_get_contents gave out
}

// namedType is a predefined datatype.
type namedType struct {
	name   string
	handle *int
	kind   datatype.Kind
}

var types = newTable[dtype](typePrefix, "datatype", &mpi.ERR_TYPE, &mpi.DATATYPE_NULL)

func defineTypes() {
	for _, named := range namedTypes {
		if *named.handle == absent {
			continue
		}
		t := &dtype{Type: named.kind.Type(), permanent: true}
		if t.Type == nil { // MPI_LB or MPI_UB: see structOf
			t.Type, _ = datatype.Contiguous(0, datatype.Byte.Type())
		}
		t.combiner, t.handle, t.prefix = mpi.COMBINER_NAMED, *named.handle, typePrefix
		t.name = named.name
		t.commit()
		types.define(t.handle, t)
	}
}

func (c *call) datatype(i int) *dtype { return types.get(c, c.args[i]) }

// committed returns a datatype to communicate with, or nil.
func (c *call) committed(handle int) *dtype {
	t := types.get(c, handle)
	if t != nil && !t.isCommitted {
		c.fail(mpi.ERR_TYPE, "it is not committed")
		return nil
	}
	return t
}

// register gives a type a handle, unless making it failed.
func (e envelope) register(layout *xmpi.Type, err error) (int, error) {
	if err != nil {
		return 0, err
	}
	t := &dtype{Type: layout, envelope: e}
	for _, part := range e.types {
		part.hold()
	}
	t.prefix, t.handle = typePrefix, types.add(t)
	return t.handle, nil
}

func (t *dtype) release() error {
	if t.permanent || !t.drop() {
		return nil
	}
	err := t.clearAttributes()
	types.remove(t.handle)
	for _, part := range t.types {
		if failed := part.release(); err == nil {
			err = failed
		}
	}
	return err
}

func (c *call) TypeCommit(handle cells) error {
	if t := types.get(c, handle.get(0)); t != nil && !t.isCommitted {
		t.commit()
	}
	return nil
}

func (c *call) TypeFree(handle cells) error {
	if _, t := types.release(c, handle); t != nil {
		return t.release()
	}
	return nil
}

func (c *call) TypeDup(old *dtype) (int, error) {
	handle, _ := c.envelope(mpi.COMBINER_DUP, old).register(old.Type, nil)
	t := types.find(handle)
	t.isCommitted, t.contiguous = old.isCommitted, old.contiguous
	err := old.copyAttributes(&t.object)
	if err != nil {
		_ = t.release() // the first error says more
	}
	return handle, err
}

func (*call) TypeSize(t *dtype) (int, error)           { return t.Size(), nil }
func (*call) TypeExtent(t *dtype) (int, error)         { return t.Extent(), nil }
func (*call) TypeLb(t *dtype) (int, error)             { return t.LB(), nil }
func (*call) TypeUb(t *dtype) (int, error)             { return t.LB() + t.Extent(), nil }
func (*call) TypeGetExtent(t *dtype) (int, int, error) { return t.LB(), t.Extent(), nil }

func (*call) TypeGetTrueExtent(t *dtype) (int, int, error) { return t.TrueLB(), t.TrueExtent(), nil }
