package capi

import (
	"errors"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi"
)

// fileClassOf returns the class of an error that only files have.
func fileClassOf(err error) (class int, ok bool) {
	if errors.Is(err, xmpi.ErrIO) {
		errno, _ := errors.AsType[unix.Errno](err)
		return errnoClass(errno), true
	}
	for _, s := range fileSentinels {
		if errors.Is(err, s.err) {
			return *s.class, true
		}
	}
	return 0, false
}

var fileSentinels = []struct {
	err   error
	class *int
}{
	{xmpi.ErrMode, &mpi.ERR_AMODE},
	{xmpi.ErrNotSame, &mpi.ERR_NOT_SAME},
	{xmpi.ErrReadOnly, &mpi.ERR_READ_ONLY},
	{xmpi.ErrWriteOnly, &mpi.ERR_ACCESS},
	{xmpi.ErrSequential, &mpi.ERR_UNSUPPORTED_OPERATION},
	{xmpi.ErrView, &mpi.ERR_IO}, // as in MPICH
	{xmpi.ErrConversion, &mpi.ERR_CONVERSION},
	{xmpi.ErrClosed, &mpi.ERR_FILE},
}

func errnoClass(errno unix.Errno) int {
	switch errno {
	case unix.ENOENT:
		return mpi.ERR_NO_SUCH_FILE
	case unix.ENOTDIR, unix.EISDIR, unix.ELOOP, unix.ENAMETOOLONG:
		return mpi.ERR_BAD_FILE
	case unix.EACCES, unix.EPERM:
		return mpi.ERR_ACCESS
	case unix.EROFS:
		return mpi.ERR_READ_ONLY
	case unix.EEXIST:
		return mpi.ERR_FILE_EXISTS
	case unix.EBUSY, unix.ETXTBSY:
		return mpi.ERR_FILE_IN_USE
	case unix.ENOSPC:
		return mpi.ERR_NO_SPACE
	case unix.EDQUOT:
		return mpi.ERR_QUOTA
	default:
		return mpi.ERR_IO
	}
}
