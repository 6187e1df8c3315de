package file

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"syscall"

	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
)

// The errors of files. The root package describes them.
var (
	ErrIO         = errors.New("xmpi: input or output failed")
	ErrMode       = errors.New("xmpi: invalid access mode")
	ErrNotSame    = errors.New("xmpi: arguments differ between ranks")
	ErrReadOnly   = errors.New("xmpi: the file is open only for reading")
	ErrWriteOnly  = errors.New("xmpi: the file is open only for writing")
	ErrSequential = errors.New("xmpi: a sequential file has only the shared pointer")
	ErrView       = errors.New("xmpi: invalid view")
	ErrConversion = errors.New("xmpi: conversion of data failed")
	ErrClosed     = fmt.Errorf("xmpi: %w", fs.ErrClosed)
)

// ioError is an error of the kernel's, which names the operation and the path. It is also an ErrIO.
type ioError struct{ error }

func (e ioError) Unwrap() []error { return []error{ErrIO, e.error} }

func asIO(err error) error {
	if err == nil {
		return nil
	}
	return ioError{err}
}

// kinds are the errors that keep their identity on the way to another rank.
var kinds = []error{
	ErrIO, ErrMode, ErrView, ErrConversion,
	datatype.ErrArgument, datatype.ErrCount, datatype.ErrType, datatype.ErrOverflow, datatype.ErrBounds, datatype.ErrPointers,
}

// errorHeader describes an error to other ranks. Its text follows.
type errorHeader struct{ kind, errno, length int }

func describe(err error) errorHeader {
	errno, _ := errors.AsType[syscall.Errno](err)
	kind := slices.IndexFunc(kinds, func(kind error) bool { return errors.Is(err, kind) })
	return errorHeader{max(kind, 0), int(errno), len(err.Error())}
}

// remoteError is another rank's error.
type remoteError struct {
	errorHeader
	rank int
	text string
}

func (e *remoteError) Error() string { return fmt.Sprintf("rank %d of the file: %s", e.rank, e.text) }

func (e *remoteError) Unwrap() []error {
	if e.errno == 0 {
		return []error{kinds[e.kind]}
	}
	return []error{kinds[e.kind], syscall.Errno(e.errno)}
}
