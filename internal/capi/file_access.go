package capi

import (
	"context"

	"github.com/xmpi-go/xmpi"
)

// converting checks a buffer, and returns the file as it converts that. After an error the access must still
// be made: errors of files are not fatal, and the other ranks may be waiting in it.
func (c *call) converting(f *file, d data) (*xmpi.File, xmpi.Buffer) {
	inner, buffer := f.File, c.check(d)
	if c.ok(buffer.Err()) && !f.datarep.native {
		inner = f.As(c.representation(f.datarep, d))
	}
	if c.err != nil {
		inner = f.Refusing(c.err)
	}
	return inner, buffer
}

type (
	blockingAccess    func(*xmpi.File, context.Context, xmpi.Position, xmpi.Buffer) (xmpi.Status, error)
	nonblockingAccess func(*xmpi.File, xmpi.Position, xmpi.Buffer) (*xmpi.Request, error)
)

func (c *call) access(run blockingAccess, f *file, at xmpi.Position, d data, s status) error {
	inner, buffer := c.converting(f, d)
	outcome, err := run(inner, background, at, buffer)
	s.set(&outcome)
	return err
}

func (c *call) startAccess(start nonblockingAccess, f *file, at xmpi.Position, d data) (*xmpi.Request, error) {
	inner, buffer := c.converting(f, d)
	r, err := start(inner, at, buffer)
	if c.err != nil {
		return nil, c.err
	}
	if t := types.find(d.handle); err == nil && t != nil && f.datarep.read != 0 { // that function is yet to be given the handle
		t.hold()
		r.OnComplete(func(xmpi.Status) { _ = t.release() }) // only an attribute's callback can fail, and nobody is left to tell
	}
	return r, err
}

func (c *call) requestAccess(start nonblockingAccess, f *file, at xmpi.Position, d data) (int, error) {
	r, err := c.startAccess(start, f, at, d)
	if err != nil {
		return 0, err
	}
	handle, _ := c.newRequest(r)
	return handle, nil
}

func (c *call) beginSplit(start nonblockingAccess, f *file, at xmpi.Position, d data) (err error) {
	if f.split != nil {
		return failf(mpi.ERR_IO, "the file's last split collective access has not ended")
	}
	f.split, err = c.startAccess(start, f, at, d)
	return err
}

func (*call) FileEndSplit(f *file, _ address, s status) error {
	if f.split == nil {
		return failf(mpi.ERR_IO, "no split collective access has begun on the file")
	}
	outcome, err := f.split.Wait(background)
	f.split = nil
	s.set(&outcome)
	return err
}

func (c *call) FileRead(f *file, d data, s status) error {
	return c.access((*xmpi.File).Read, f, xmpi.Individual, d, s)
}

func (c *call) FileIread(f *file, d data) (int, error) {
	return c.requestAccess((*xmpi.File).Iread, f, xmpi.Individual, d)
}

func (c *call) FileReadAt(f *file, offset int, d data, s status) error {
	return c.access((*xmpi.File).Read, f, xmpi.Offset(offset), d, s)
}

func (c *call) FileIreadAt(f *file, offset int, d data) (int, error) {
	return c.requestAccess((*xmpi.File).Iread, f, xmpi.Offset(offset), d)
}

func (c *call) FileReadShared(f *file, d data, s status) error {
	return c.access((*xmpi.File).Read, f, xmpi.Shared, d, s)
}

func (c *call) FileIreadShared(f *file, d data) (int, error) {
	return c.requestAccess((*xmpi.File).Iread, f, xmpi.Shared, d)
}

func (c *call) FileReadAll(f *file, d data, s status) error {
	return c.access((*xmpi.File).ReadAll, f, xmpi.Individual, d, s)
}

func (c *call) FileIreadAll(f *file, d data) (int, error) {
	return c.requestAccess((*xmpi.File).IreadAll, f, xmpi.Individual, d)
}

func (c *call) FileReadAllBegin(f *file, d data) error {
	return c.beginSplit((*xmpi.File).IreadAll, f, xmpi.Individual, d)
}

func (c *call) FileReadAtAll(f *file, offset int, d data, s status) error {
	return c.access((*xmpi.File).ReadAll, f, xmpi.Offset(offset), d, s)
}

func (c *call) FileIreadAtAll(f *file, offset int, d data) (int, error) {
	return c.requestAccess((*xmpi.File).IreadAll, f, xmpi.Offset(offset), d)
}

func (c *call) FileReadAtAllBegin(f *file, offset int, d data) error {
	return c.beginSplit((*xmpi.File).IreadAll, f, xmpi.Offset(offset), d)
}

func (c *call) FileReadOrdered(f *file, d data, s status) error {
	return c.access((*xmpi.File).ReadAll, f, xmpi.Shared, d, s)
}

func (c *call) FileReadOrderedBegin(f *file, d data) error {
	return c.beginSplit((*xmpi.File).IreadAll, f, xmpi.Shared, d)
}

func (c *call) FileWrite(f *file, d data, s status) error {
	return c.access((*xmpi.File).Write, f, xmpi.Individual, d, s)
}

func (c *call) FileIwrite(f *file, d data) (int, error) {
	return c.requestAccess((*xmpi.File).Iwrite, f, xmpi.Individual, d)
}

func (c *call) FileWriteAt(f *file, offset int, d data, s status) error {
	return c.access((*xmpi.File).Write, f, xmpi.Offset(offset), d, s)
}

func (c *call) FileIwriteAt(f *file, offset int, d data) (int, error) {
	return c.requestAccess((*xmpi.File).Iwrite, f, xmpi.Offset(offset), d)
}

func (c *call) FileWriteShared(f *file, d data, s status) error {
	return c.access((*xmpi.File).Write, f, xmpi.Shared, d, s)
}

func (c *call) FileIwriteShared(f *file, d data) (int, error) {
	return c.requestAccess((*xmpi.File).Iwrite, f, xmpi.Shared, d)
}

func (c *call) FileWriteAll(f *file, d data, s status) error {
	return c.access((*xmpi.File).WriteAll, f, xmpi.Individual, d, s)
}

func (c *call) FileIwriteAll(f *file, d data) (int, error) {
	return c.requestAccess((*xmpi.File).IwriteAll, f, xmpi.Individual, d)
}

func (c *call) FileWriteAllBegin(f *file, d data) error {
	return c.beginSplit((*xmpi.File).IwriteAll, f, xmpi.Individual, d)
}

func (c *call) FileWriteAtAll(f *file, offset int, d data, s status) error {
	return c.access((*xmpi.File).WriteAll, f, xmpi.Offset(offset), d, s)
}

func (c *call) FileIwriteAtAll(f *file, offset int, d data) (int, error) {
	return c.requestAccess((*xmpi.File).IwriteAll, f, xmpi.Offset(offset), d)
}

func (c *call) FileWriteAtAllBegin(f *file, offset int, d data) error {
	return c.beginSplit((*xmpi.File).IwriteAll, f, xmpi.Offset(offset), d)
}

func (c *call) FileWriteOrdered(f *file, d data, s status) error {
	return c.access((*xmpi.File).WriteAll, f, xmpi.Shared, d, s)
}

func (c *call) FileWriteOrderedBegin(f *file, d data) error {
	return c.beginSplit((*xmpi.File).IwriteAll, f, xmpi.Shared, d)
}
