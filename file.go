package xmpi

import (
	"context"

	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/internal/mpi/file"
	"github.com/xmpi-go/xmpi/internal/mpi/group"
)

// Errors of files wrap these.
var (
	// ErrIO means that the kernel refused. The error also wraps its errno, so errors.Is finds
	// fs.ErrNotExist or syscall.ENOSPC, and it names the path.
	ErrIO   = file.ErrIO
	ErrMode = file.ErrMode
	// ErrNotSame means that ranks gave different values for an argument of a collective call.
	ErrNotSame   = file.ErrNotSame
	ErrReadOnly  = file.ErrReadOnly
	ErrWriteOnly = file.ErrWriteOnly
	// ErrSequential means that a call needs a file that was not opened with ModeSequential.
	ErrSequential = file.ErrSequential
	ErrView       = file.ErrView
	// ErrConversion means that a Representation failed. The error wraps that one's too.
	ErrConversion = file.ErrConversion
	// ErrClosed means that a file was closed before. It wraps fs.ErrClosed.
	ErrClosed = file.ErrClosed
)

// FileMode says how to open a file: by one of the first three flags, and any of the rest.
type FileMode = file.Mode

// The flags.
const (
	ModeReadOnly      = file.ReadOnly
	ModeWriteOnly     = file.WriteOnly
	ModeReadWrite     = file.ReadWrite
	ModeCreate        = file.Create    // if it does not exist; one that does is not truncated
	ModeExclusive     = file.Exclusive // with ModeCreate: fail if it exists
	ModeDeleteOnClose = file.DeleteOnClose
	ModeUniqueOpen    = file.UniqueOpen // a promise that nobody else has it open
	ModeSequential    = file.Sequential // it is accessed only at the shared pointer
	ModeAppend        = file.Append     // both pointers start at its end
)

// Hints tune a file's accesses, and never change their results. docs/files.md lists them. Any
// other is ignored.
type Hints = map[string]string

// File is a file that the ranks of a communicator have opened together.
//
// Its calls that take a context are collective, except for Read, Write and SharedPosition, and all
// ranks make them in one order. They end with the same kind of error on every rank. If a context ends
// during one, or a rank fails, every later one fails too, and the file can only be closed.
type File struct {
	inner          *file.File
	session        *Session
	members        *group.Group
	representation Representation // nil if it is that of memory
	refusal        error
}

// Refusing returns a handle on the same file whose reads, writes and SetView fail with err, on every rank
// if they are collective. It lets a layer above reject one rank's arguments, and keep the ranks in step.
func (f *File) Refusing(err error) *File {
	same := *f
	same.refusal = err
	return &same
}

// OpenFile opens a file that all ranks can reach, and sees it as bytes. It is collective. hints may be nil.
func (c *Comm) OpenFile(ctx context.Context, name string, mode FileMode, hints Hints) (*File, error) {
	if err := c.usableIntra("a file"); err != nil {
		return nil, err
	}
	if err := c.derivable(); err != nil {
		return nil, err
	}
	s := c.session
	services := file.Services{Engine: s.engine, Hosts: s.hosts, Recovery: s.recovery, Windows: s.windows}
	inner, err := file.Open(ctx, services, c.coll, name, mode, hints)
	if err != nil {
		return nil, err
	}
	return &File{inner: inner, session: s, members: c.local}, nil
}

// DeleteFile removes a file, whose name is as for OpenFile.
func DeleteFile(name string) error { return file.Delete(name) }

// Close is Sync, and releases the file even if that fails.
func (f *File) Close(ctx context.Context) error { return f.inner.Close(ctx) }

// Sync returns when all that the ranks have written is on the storage device. It waits for their
// nonblocking accesses first.
func (f *File) Sync(ctx context.Context) error { return f.inner.Sync(ctx) }

// Path returns the file's name, less any prefix that names a file system.
func (f *File) Path() string { return f.inner.Path() }

// Mode returns the mode that the file was opened with.
func (f *File) Mode() FileMode { return f.inner.Mode() }

// Group returns the file's ranks.
func (f *File) Group() Group { return Group{f.session, f.members} }

// Size returns the file's size in bytes.
func (f *File) Size() (int, error) { return f.inner.Size() }

// SetSize truncates or extends the file.
func (f *File) SetSize(ctx context.Context, size int) error { return f.inner.SetSize(ctx, size) }

// Preallocate reserves room for the file's first size bytes, and extends it if it is shorter.
func (f *File) Preallocate(ctx context.Context, size int) error {
	return f.inner.Preallocate(ctx, size)
}

// Atomic reports whether the file is in atomic mode.
func (f *File) Atomic() bool { return f.inner.Atomic() }

// SetAtomic turns atomic mode on or off. In it, accesses that overlap take effect one after another.
func (f *File) SetAtomic(ctx context.Context, on bool) error { return f.inner.SetAtomic(ctx, on) }

// Hints returns the hints in use.
func (f *File) Hints() Hints { return f.inner.Hints() }

// SetHints changes some hints on this rank. For a collective access, those of rank 0 count.
func (f *File) SetHints(hints Hints) { f.inner.SetHints(hints) }

// View is the bytes of a file that a rank sees: those of Filetype, repeated from a Displacement in
// bytes. Offsets and pointers count elements of Etype among them. A nil Etype is a byte, and a nil
// Filetype the Etype. A type's displacements must not be negative or decrease, and may overlap only
// in a read-only file.
type View = file.View

// DisplacementCurrent starts the view of a sequential file where its shared pointer is.
const DisplacementCurrent = file.DisplacementCurrent

// View returns this rank's view.
func (f *File) View() View { return f.inner.View() }

// SetView gives each rank a view of its own, and rewinds both pointers.
func (f *File) SetView(ctx context.Context, view View) error {
	return f.inner.SetView(ctx, view, f.refusal)
}

// Seek moves this rank's Individual pointer as io.Seeker does, but in etypes of the view.
func (f *File) Seek(offset, whence int) (int, error) { return f.inner.Seek(offset, whence) }

// SeekShared moves the Shared pointer. All ranks give the same arguments.
func (f *File) SeekShared(ctx context.Context, offset, whence int) error {
	return f.inner.SeekShared(ctx, offset, whence)
}

// SharedPosition returns the offset that the Shared pointer is at.
func (f *File) SharedPosition(ctx context.Context) (int, error) { return f.inner.SharedPosition(ctx) }

// Distribution says how Darray deals out a dimension.
type Distribution = datatype.Distribution

// The distributions.
const (
	DistributeBlock  = datatype.DistributeBlock  // one block each
	DistributeCyclic = datatype.DistributeCyclic // blocks in turn
	DistributeNone   = datatype.DistributeNone   // not at all
)

// DefaultBlock, as a block length of Darray, asks for even blocks, or for cycles of one element.
const DefaultBlock = datatype.DefaultBlock

// Darray returns the part of an array of sizes that belongs to a rank, out of so many in a row-major
// grid. It is the Filetype of an array that is distributed as in ScaLAPACK or HPF.
func Darray(ranks, rank int, sizes []int, distributions []Distribution, blockLengths, grid []int, order Order, old *Type) (*Type, error) {
	return datatype.Darray(ranks, rank, sizes, distributions, blockLengths, grid, order, old)
}
