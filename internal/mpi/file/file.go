// Package file is MPI-IO.
//
// A view turns an access into a datatype.Section: where its bytes lie in the file. An independent
// access is a transfer between that section and memory. A collective one is the same, or where
// that would take many small calls, an exchange with a few ranks that each transfer one domain of
// the file. It ends with the ranks agreeing on an error.
//
// Nothing here is called with the engine's lock, and no system call is made under it.
package file

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/coll"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/internal/mpi/group"
	"github.com/xmpi-go/xmpi/internal/mpi/ulfm"
	"github.com/xmpi-go/xmpi/rma"
)

// Services are the parts of a process that its files use.
type Services struct {
	Engine   *core.Engine
	Hosts    group.Hosts
	Recovery *ulfm.Service
	Windows  *rma.Service
}

// File is one rank's handle on a file that a group has opened. Its collective calls come one at a
// time, and the others from any goroutine.
type File struct {
	*descriptor
	team   *team
	hosts  group.Hosts
	shared *sharedPointer
	mode   Mode
	// allLocal says that every rank has the file on a local file system.
	allLocal bool
	// absolute is the path to delete on close, whatever the working directory is by then.
	absolute string
	closed   atomic.Bool

	independents, collectives queue

	mutex sync.Mutex
	settings
	individual int // the individual pointer
}

// settings are what an access takes from its file when it starts.
type settings struct {
	view   View
	hints  hints
	atomic bool
}

// Open opens a file. It is collective over an intracommunicator.
func Open(ctx context.Context, services Services, comm *coll.Comm, name string, mode Mode, hints map[string]string) (*File, error) {
	e := services.Engine
	e.Lock()
	f := &File{team: &team{comm.Dup(), e, services.Recovery}, hosts: services.Hosts, mode: mode}
	release := comm.PropagateRevoke(f.team.Context())
	e.Unlock()
	defer func() {
		e.Lock()
		defer e.Unlock()
		release()
	}()
	if err := f.open(ctx, services.Windows, name, hints); err != nil {
		if f.descriptor != nil {
			f.file.Close()
		}
		return nil, err
	}
	return f, nil
}

func (f *File) open(ctx context.Context, windows *rma.Service, name string, hints map[string]string) error {
	// This comes first also because programs have every rank delete the old file, with no barrier after.
	if err := f.team.agreeOn(ctx, f.mode.check(), "the access mode", int(f.mode)); err != nil {
		return err
	}
	// One rank creates the file, so that Exclusive fails for all or for none.
	var lent os.FileMode
	err := f.team.byFirst(ctx, func() (err error) {
		f.descriptor, lent, err = createDescriptor(name, f.mode, permissions(hints))
		return err
	})
	if err != nil {
		return err
	}
	if f.descriptor == nil {
		f.descriptor, err = openDescriptor(name, f.mode, 0, 0)
	}
	system := local
	if err == nil {
		system, err = f.system, f.locate()
	}
	_, farthest, err := f.team.compare(ctx, err, int(system))
	denied := f.deny(lent) // also of a file that some rank could not open
	if err != nil {
		return err
	}
	if err := f.team.agree(ctx, denied); err != nil {
		return err
	}
	f.allLocal = fileSystem(farthest) == local
	f.view, f.hints = byteView, defaultHints(f.allLocal, f.team.Size()).with(hints)
	f.shared, err = openSharedPointer(ctx, f.team, windows, f.individual)
	return err
}

// locate finds what the mode needs to know of an open file.
func (f *File) locate() (err error) {
	if f.mode.has(DeleteOnClose) {
		// Not filepath.Abs, whose cleaning changes what a ".." after a symbolic link means.
		if f.absolute = f.Path(); !filepath.IsAbs(f.absolute) {
			dir, err := os.Getwd()
			if err != nil {
				return asIO(err)
			}
			f.absolute = dir + "/" + f.absolute
		}
	}
	if f.mode.has(Append) {
		f.individual, err = f.size()
	}
	return err
}

// Path returns the file's name without any prefix.
func (f *File) Path() string { return f.file.Name() }

// Mode returns the mode that it was opened with.
func (f *File) Mode() Mode { return f.mode }

func (f *File) usable() error {
	if f.closed.Load() {
		return ErrClosed
	}
	return nil
}

func (f *File) current() settings {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.settings
}

// settle starts a collective call other than an access: it waits for the nonblocking accesses.
func (f *File) settle(ctx context.Context) error {
	if err := f.usable(); err != nil {
		return err
	}
	return f.drain(ctx, &f.collectives, &f.independents)
}

func (f *File) drain(ctx context.Context, queues ...*queue) error {
	for _, q := range queues {
		if err := q.drain(ctx); err != nil {
			return f.team.step(func() error { return err })
		}
	}
	return nil
}

// Close is Sync, and then releases the file even if that has failed. It is collective.
func (f *File) Close(ctx context.Context) error {
	if f.closed.Swap(true) {
		return ErrClosed
	}
	err := f.drain(ctx, &f.collectives, &f.independents)
	if !f.mode.has(DeleteOnClose) {
		err = cmp.Or(err, f.sync())
	}
	err = f.team.agree(ctx, cmp.Or(err, asIO(f.file.Close())))
	if f.mode.has(DeleteOnClose) {
		err = cmp.Or(err, f.team.byFirst(ctx, f.deleteOnClose))
	}
	return cmp.Or(err, f.shared.free(ctx))
}

// deleteOnClose is content if another handle on the file has done it.
func (f *File) deleteOnClose() error {
	if err := unlink(f.absolute); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return nil
}

// Sync has all that any rank has written stored. It is collective.
func (f *File) Sync(ctx context.Context) error {
	if err := f.settle(ctx); err != nil {
		return err
	}
	return f.team.agree(ctx, f.sync())
}

// Size returns the file's size in bytes.
func (f *File) Size() (int, error) {
	if err := f.usable(); err != nil {
		return 0, err
	}
	return f.size()
}

// SetSize truncates or extends the file. It is collective.
func (f *File) SetSize(ctx context.Context, size int) error { return f.resize(ctx, size, f.truncate) }

// Preallocate reserves room for the first bytes of the file. It is collective.
func (f *File) Preallocate(ctx context.Context, size int) error {
	return f.resize(ctx, size, f.allocate)
}

func (f *File) resize(ctx context.Context, size int, resize func(int) error) error {
	if err := cmp.Or(f.permits(writing), f.usableAtRandom(), f.settle(ctx)); err != nil {
		return err
	}
	var err error
	if size < 0 {
		err = fmt.Errorf("%w: a file cannot have %d bytes", datatype.ErrArgument, size)
	}
	if err := f.team.agreeOn(ctx, err, "the size", size); err != nil {
		return err
	}
	return f.team.byFirst(ctx, func() error { return resize(size) })
}

// Atomic reports whether the file is in atomic mode.
func (f *File) Atomic() bool { return f.current().atomic }

// SetAtomic turns atomic mode on or off. It is collective.
func (f *File) SetAtomic(ctx context.Context, on bool) error {
	if err := f.settle(ctx); err != nil {
		return err
	}
	value := 0
	if on {
		value = 1
	}
	if err := f.team.agreeOn(ctx, nil, "atomic mode", value); err != nil {
		return err
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.atomic = on
	return nil
}

// Hints returns the hints in use.
func (f *File) Hints() map[string]string { return f.current().hints.pairs() }

// SetHints changes some hints. For a collective access, those of the first rank count.
func (f *File) SetHints(hints map[string]string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.hints = f.hints.with(hints)
}
