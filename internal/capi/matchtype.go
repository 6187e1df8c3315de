package capi

import (
	"sync"

	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
)

// fortranTypes remembers the types of MPI_Type_create_f90_*, which count as predefined.
var fortranTypes struct {
	sync.Mutex
	handles map[[3]int]int // by combiner, precision and range
}

// fortranKind is one of gfortran's kinds, with its decimal precision and range.
type fortranKind struct {
	precision, exponent int
	kind, complexKind   datatype.Kind
}

var (
	fortranIntegers = []fortranKind{
		{0, 2, datatype.Int8, 0}, {0, 4, datatype.Int16, 0}, {0, 9, datatype.Int32, 0}, {0, 18, datatype.Int64, 0},
	}
	fortranReals = []fortranKind{
		{6, 37, datatype.Float32, datatype.Complex64}, {15, 307, datatype.Float64, datatype.Complex128},
		{18, 4931, datatype.LongDouble, datatype.LongDoubleComplex}, {33, 4931, datatype.Float128, datatype.Complex256},
	}
)

// fortranType returns the first of kinds that is good enough. MPI_UNDEFINED is negative, so it asks
// for nothing.
func fortranType(e envelope, kinds []fortranKind, precision, exponent int) (int, error) {
	f := &fortranTypes
	f.Lock()
	defer f.Unlock()
	key := [3]int{e.combiner, precision, exponent}
	if handle, ok := f.handles[key]; ok {
		return handle, nil
	}
	for _, k := range kinds {
		if precision > k.precision || exponent > k.exponent {
			continue
		}
		if e.combiner == mpi.COMBINER_F90_COMPLEX {
			k.kind = k.complexKind
		}
		handle, err := e.register(k.kind.Type(), nil)
		t := types.find(handle)
		t.commit()
		t.permanent = true
		if f.handles == nil {
			f.handles = map[[3]int]int{}
		}
		f.handles[key] = handle
		return handle, err
	}
	return 0, failf(mpi.ERR_ARG, "no type has precision %d and range %d", precision, exponent)
}

func (c *call) TypeCreateF90Integer(exponent int) (int, error) {
	return fortranType(c.envelope(mpi.COMBINER_F90_INTEGER).withInts(exponent), fortranIntegers, 0, exponent)
}

func (c *call) TypeCreateF90Real(precision, exponent int) (int, error) {
	return fortranType(c.envelope(mpi.COMBINER_F90_REAL).withInts(precision, exponent), fortranReals, precision, exponent)
}

func (c *call) TypeCreateF90Complex(precision, exponent int) (int, error) {
	return fortranType(c.envelope(mpi.COMBINER_F90_COMPLEX).withInts(precision, exponent), fortranReals, precision, exponent)
}

func (*call) TypeMatchSize(class, size int) (int, error) {
	for _, handle := range map[int][]int{
		mpi.TYPECLASS_INTEGER: {mpi.INTEGER1, mpi.INTEGER2, mpi.INTEGER4, mpi.INTEGER8, mpi.INTEGER16},
		mpi.TYPECLASS_REAL:    {mpi.REAL2, mpi.REAL4, mpi.REAL8, mpi.REAL16},
		mpi.TYPECLASS_COMPLEX: {mpi.COMPLEX4, mpi.COMPLEX8, mpi.COMPLEX16, mpi.COMPLEX32},
	}[class] {
		if types.find(handle).Size() == size {
			return handle, nil
		}
	}
	return 0, failf(mpi.ERR_ARG, "no type of class %d has %d bytes", class, size)
}

func (*call) TypeGetValueIndex(value, index *dtype) (int, error) {
	for _, pair := range [][3]int{
		{mpi.FLOAT, mpi.INT, mpi.FLOAT_INT}, {mpi.DOUBLE, mpi.INT, mpi.DOUBLE_INT}, {mpi.LONG, mpi.INT, mpi.LONG_INT},
		{mpi.INT, mpi.INT, mpi.TWO_INT}, {mpi.SHORT, mpi.INT, mpi.SHORT_INT}, {mpi.LONG_DOUBLE, mpi.INT, mpi.LONG_DOUBLE_INT},
		{mpi.REAL, mpi.REAL, mpi.TWO_REAL}, {mpi.INTEGER, mpi.INTEGER, mpi.TWO_INTEGER},
		{mpi.DOUBLE_PRECISION, mpi.DOUBLE_PRECISION, mpi.TWO_DOUBLE_PRECISION},
	} {
		if pair[0] == value.handle && pair[1] == index.handle {
			return pair[2], nil
		}
	}
	return mpi.DATATYPE_NULL, nil
}
