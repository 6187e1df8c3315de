package capi

import (
	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi"
)

// sentinels gives the Go API's errors their classes. The rest are MPI_ERR_OTHER.
var sentinels = []struct {
	err   error
	class *int
}{
	{xmpi.ErrRevoked, &mpi.MPIX_ERR_REVOKED},
	{xmpi.ErrFailed, &mpi.MPIX_ERR_PROC_FAILED},
	{xmpi.ErrFailed, &mpi.ERR_PROC_ABORTED}, // in the ABI that has no better
	{xmpi.ErrTruncated, &mpi.ERR_TRUNCATE},
	{xmpi.ErrRank, &mpi.ERR_RANK},
	{xmpi.ErrTag, &mpi.ERR_TAG},
	{xmpi.ErrRoot, &mpi.ERR_ROOT},
	{xmpi.ErrComm, &mpi.ERR_COMM},
	{xmpi.ErrGroup, &mpi.ERR_GROUP},
	{xmpi.ErrTopology, &mpi.ERR_TOPOLOGY},
	{xmpi.ErrDims, &mpi.ERR_DIMS},
	{xmpi.ErrOp, &mpi.ERR_OP},
	{xmpi.ErrArgument, &mpi.ERR_ARG},
	{xmpi.ErrCount, &mpi.ERR_COUNT},
	{xmpi.ErrType, &mpi.ERR_TYPE},
	{xmpi.ErrRequest, &mpi.ERR_REQUEST},
	{xmpi.ErrBuffer, &mpi.ERR_BUFFER},
	{xmpi.ErrInPlace, &mpi.ERR_BUFFER},
	{xmpi.ErrOverflow, &mpi.ERR_VALUE_TOO_LARGE},
	{xmpi.ErrEpoch, &mpi.ERR_RMA_SYNC},
	{xmpi.ErrRange, &mpi.ERR_RMA_RANGE},
	{xmpi.ErrAssert, &mpi.ERR_ASSERT},
	{xmpi.ErrFlavor, &mpi.ERR_RMA_FLAVOR},
	{xmpi.ErrAttach, &mpi.ERR_RMA_ATTACH},
	{xmpi.ErrMemory, &mpi.ERR_NO_MEM},
	{unix.ENOMEM, &mpi.ERR_NO_MEM},
	{xmpi.ErrSpawn, &mpi.ERR_SPAWN},
	{xmpi.ErrPort, &mpi.ERR_PORT},
	{xmpi.ErrName, &mpi.ERR_NAME},
	{xmpi.ErrService, &mpi.ERR_SERVICE},
	{xmpi.ErrFreed, &mpi.ERR_WIN},
}
