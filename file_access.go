package xmpi

import (
	"context"
	"io"

	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/internal/mpi/file"
)

// Position says where in the view a read or write starts: at an Offset, or at a pointer. A pointer moves
// past all the data that the call names, as soon as the call is made.
type Position = file.Position

var (
	// Individual is this rank's own pointer.
	Individual = file.Individual
	// Shared is the pointer that all the file's ranks move. Their views must be the same. In a
	// collective access they take their turns at it in the order of their ranks.
	Shared = file.Shared
)

// Offset returns the position of an etype of the view.
func Offset(etypes int) Position { return file.At(etypes) }

// Read reads a whole number of etypes. The Count and Bytes of its status are short only at the end of
// the file, which is no error.
func (f *File) Read(ctx context.Context, at Position, into Buffer) (Status, error) {
	return f.access(ctx, file.Request{Position: at}, into)
}

// Write writes a whole number of etypes: all of them, or it fails.
func (f *File) Write(ctx context.Context, at Position, data Buffer) (Status, error) {
	return f.access(ctx, file.Request{Position: at, Write: true}, data)
}

// ReadAll is Read by every rank together, which is much faster if their bytes interleave.
func (f *File) ReadAll(ctx context.Context, at Position, into Buffer) (Status, error) {
	return f.access(ctx, file.Request{Position: at, Collective: true}, into)
}

// WriteAll is Write by every rank together. When it returns, all of them have written.
func (f *File) WriteAll(ctx context.Context, at Position, data Buffer) (Status, error) {
	return f.access(ctx, file.Request{Position: at, Write: true, Collective: true}, data)
}

// Iread starts a Read. A nonblocking access advances by itself, and cannot be cancelled.
func (f *File) Iread(at Position, into Buffer) (*Request, error) {
	return f.start(file.Request{Position: at}, into)
}

// Iwrite starts a Write.
func (f *File) Iwrite(at Position, data Buffer) (*Request, error) {
	return f.start(file.Request{Position: at, Write: true}, data)
}

// IreadAll starts a ReadAll. At the Shared pointer, that moves only once every rank has started.
func (f *File) IreadAll(at Position, into Buffer) (*Request, error) {
	return f.start(file.Request{Position: at, Collective: true}, into)
}

// IwriteAll starts a WriteAll.
func (f *File) IwriteAll(at Position, data Buffer) (*Request, error) {
	return f.start(file.Request{Position: at, Write: true, Collective: true}, data)
}

func (f *File) access(ctx context.Context, r file.Request, data Buffer) (Status, error) {
	access, finish, err := f.prepare(ctx, r, data)
	if err != nil {
		return Status{}, err
	}
	status := finish(access.Run(ctx))
	return status, status.Err
}

func (f *File) start(r file.Request, data Buffer) (*Request, error) {
	access, finish, err := f.prepare(context.Background(), r, data)
	if err != nil {
		return nil, err
	}
	request, complete := f.session.NewRequest(nil)
	access.Start(func(n int, err error) { complete(finish(n, err)) })
	return request, nil
}

// prepare returns an access, and the function that must be given its results.
func (f *File) prepare(ctx context.Context, r file.Request, data Buffer) (*file.Access, func(int, error) Status, error) {
	if err := f.session.usable(); err != nil {
		return nil, nil, err
	}
	c := conversion{representation: f.representation, data: data, write: r.Write}
	r.Err = f.refusal
	if r.Err == nil {
		r.Data, r.Err = c.begin()
	}
	access, err := f.inner.Prepare(ctx, r)
	if err != nil {
		_, err = c.end(0, err)
		return nil, nil, err
	}
	return access, func(n int, err error) Status {
		n, err = c.end(n, err)
		return Status{Source: AnySource, Tag: AnyTag, Count: elements(n, data.unit()), Bytes: n, Err: err}
	}, nil
}

// Append writes each rank's bytes at the end of the file, in the order of the ranks, and returns the byte at
// which this rank's start. It takes no notice of the view, the pointers or a representation.
func (f *File) Append(ctx context.Context, data []byte) (int, error) {
	return f.inner.Append(ctx, datatype.Of(data), f.refusal)
}

// ReadAt makes a File an io.ReaderAt. It takes no notice of the view or a representation.
func (f *File) ReadAt(into []byte, offset int64) (int, error) {
	status, err := f.As(nil).Read(context.Background(), file.AtByte(int(offset)), Slice(into))
	if err == nil && status.Bytes < len(into) {
		err = io.EOF
	}
	return status.Bytes, err
}

// WriteAt makes a File an io.WriterAt. It takes no notice of the view or a representation.
func (f *File) WriteAt(data []byte, offset int64) (int, error) {
	status, err := f.As(nil).Write(context.Background(), file.AtByte(int(offset)), Slice(data))
	return status.Bytes, err
}
