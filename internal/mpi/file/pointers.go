package file

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
)

// View returns the view in use.
func (f *File) View() View { return f.current().view }

// SetView changes the view, and rewinds both pointers. It is collective, and fails on every rank
// if one has a refusal.
func (f *File) SetView(ctx context.Context, v View, refusal error) error {
	if err := f.settle(ctx); err != nil {
		return err
	}
	v.Etype = cmp.Or(v.Etype, byteView.Etype)
	v.Filetype = cmp.Or(v.Filetype, v.Etype)
	if err := f.team.agree(ctx, cmp.Or(refusal, v.check(f.mode))); err != nil {
		return err
	}
	shared, err := f.shared.seek(ctx, func(int) (int, error) { return 0, nil })
	if err == nil && v.Displacement == DisplacementCurrent {
		v.Displacement, err = f.View().ByteOffset(shared)
	}
	if err != nil {
		return err
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.view, f.individual = v, 0
	return nil
}

// usableAtRandom is usable, and also refuses a sequential file.
func (f *File) usableAtRandom() error {
	if f.mode.has(Sequential) {
		return cmp.Or(f.usable(), ErrSequential)
	}
	return f.usable()
}

// Seek moves the individual pointer, and returns where it then is.
func (f *File) Seek(offset, whence int) (int, error) {
	if err := f.usableAtRandom(); err != nil {
		return 0, err
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	position, err := f.seek(f.view, f.individual, offset, whence)
	f.individual = position
	return position, err
}

// seek returns where a pointer goes, which after an error is where it was.
func (f *File) seek(v View, current, offset, whence int) (int, error) {
	switch whence {
	case io.SeekStart:
	case io.SeekCurrent:
		offset += current
	case io.SeekEnd:
		size, err := f.size()
		if err != nil {
			return current, err
		}
		offset += v.end(size)
	default:
		return current, fmt.Errorf("%w: whence is not the start, the current position or the end", datatype.ErrArgument)
	}
	if offset < 0 {
		return current, fmt.Errorf("%w: the seek leads to offset %d", datatype.ErrArgument, offset)
	}
	return offset, nil
}

// SeekShared moves the shared pointer. It is collective.
func (f *File) SeekShared(ctx context.Context, offset, whence int) error {
	if err := cmp.Or(f.usableAtRandom(), f.settle(ctx)); err != nil {
		return err
	}
	if err := f.team.agreeOn(ctx, nil, "the offset or whence of a seek", offset<<2^whence); err != nil {
		return err
	}
	_, err := f.shared.seek(ctx, func(old int) (int, error) { return f.seek(f.View(), old, offset, whence) })
	return err
}

// SharedPosition returns where the shared pointer is.
func (f *File) SharedPosition(ctx context.Context) (int, error) {
	if err := f.usable(); err != nil {
		return 0, err
	}
	return f.shared.add(ctx, 0)
}
