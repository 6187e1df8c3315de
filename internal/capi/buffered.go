package capi

import (
	"context"
	"math"
	"sync"

	"github.com/xmpi-go/xmpi"
)

// bufferer is a communicator or a session.
type bufferer interface {
	AttachBuffer(size int) error
	FlushBuffer(context.Context) error
	IflushBuffer() (*xmpi.Request, error)
	DetachBuffer(context.Context) error
}

// attached holds what the program attached, to give it back. The engine uses only the size.
var attached sync.Map // of bufferer to attachment

type attachment struct {
	at   address
	size int
}

func (c *call) attach(to bufferer, buffer address, size int) error {
	allowance := size
	if buffer == address(mpi.BUFFER_AUTOMATIC) {
		allowance, size = math.MaxInt, 0
	}
	if c.err == nil && c.ok(to.AttachBuffer(allowance)) {
		attached.Store(to, attachment{buffer, size})
	}
	return nil
}

func (c *call) detach(from bufferer, into address) (int, error) {
	var a attachment
	if found, ok := attached.LoadAndDelete(from); ok {
		a = found.(attachment)
		c.ok(from.DetachBuffer(background))
	}
	c.putAddress(into, a.at)
	return a.size, nil
}

func flush(b bufferer) error {
	if _, ok := attached.Load(b); !ok {
		return nil
	}
	return b.FlushBuffer(background)
}

func (c *call) startFlush(b bufferer, s *xmpi.Session) (int, error) {
	if c.err != nil {
		return 0, c.err
	}
	if _, ok := attached.Load(b); !ok {
		return c.requested(completeRequest(s, xmpi.Status{Source: xmpi.AnySource, Tag: xmpi.AnyTag}), nil)
	}
	return c.requested(b.IflushBuffer())
}

func (c *call) BufferAttach(buffer address, size int) error {
	return c.attach(c.anySession(), buffer, size)
}

func (c *call) BufferDetach(into address) (int, error) { return c.detach(c.anySession(), into) }
func (c *call) BufferFlush() error                     { return flush(c.anySession()) }
func (c *call) BufferIflush() (int, error)             { return c.startFlush(c.anySession(), c.anySession()) }

func (c *call) CommAttachBuffer(comm *comm, buffer address, size int) error {
	return c.attach(comm.Comm, buffer, size)
}

func (c *call) CommDetachBuffer(comm *comm, into address) (int, error) {
	return c.detach(comm.Comm, into)
}

func (*call) CommFlushBuffer(comm *comm) error { return flush(comm.Comm) }

func (c *call) CommIflushBuffer(comm *comm) (int, error) {
	return c.startFlush(comm.Comm, comm.Session())
}

func (c *call) SessionAttachBuffer(s *session, buffer address, size int) error {
	return c.attach(s.Session, buffer, size)
}

func (c *call) SessionDetachBuffer(s *session, into address) (int, error) {
	return c.detach(s.Session, into)
}

func (*call) SessionFlushBuffer(s *session) error { return flush(s.Session) }

func (c *call) SessionIflushBuffer(s *session) (int, error) {
	return c.startFlush(s.Session, s.Session)
}
