package capi

import (
	"github.com/xmpi-go/xmpi"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
)

// The commonest calls pass contiguous memory to Go's functions for slices. A Buffer would be checked a
// second time, and is too large for registers: each copy of one stalls the processor.

// bytes returns d's memory if it is surely valid and contiguous, and otherwise nil.
func (d data) bytes() []byte {
	t := types.find(d.handle)
	if t == nil || t.contiguous == 0 || uint(d.count) >= 1<<31 {
		return nil
	}
	return slice[byte](d.at, d.count*t.contiguous)
}

func (t *dtype) commit() {
	t.isCommitted = true
	if t.Dense() && t.TrueLB() == 0 && t.Modest(1) {
		t.contiguous = t.Size()
	}
	if !t.Dense() {
		t.receiving.into = t
	}
}

// allreduceSlices reports false if it leaves an allreduce to the general case.
func allreduceSlices(send, recv address, count int, t *dtype, o *xmpi.Op, comm *comm) (bool, error) {
	if send.inPlace() && !comm.IsInter() {
		send = recv
	}
	if !t.permanent || t.contiguous == 0 || o == nil || !send.valid() || !recv.valid() || uint(count) >= 1<<31 {
		return false, nil
	}
	switch t.Kind() {
	case datatype.Float64:
		return true, xmpi.Allreduce(background, comm.Comm, slice[float64](send, count), slice[float64](recv, count), o)
	case datatype.Float32:
		return true, xmpi.Allreduce(background, comm.Comm, slice[float32](send, count), slice[float32](recv, count), o)
	case datatype.Int64:
		return true, xmpi.Allreduce(background, comm.Comm, slice[int64](send, count), slice[int64](recv, count), o)
	case datatype.Int32:
		return true, xmpi.Allreduce(background, comm.Comm, slice[int32](send, count), slice[int32](recv, count), o)
	}
	return false, nil
}
