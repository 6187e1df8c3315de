package xmpi

import (
	"cmp"
	"context"
	"fmt"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/datatype"
)

// BufferedOverhead is the space that a Buffered message takes besides its bytes.
const BufferedOverhead = 64

// sendBuffer is the space for the copies of Buffered messages. It is an allowance and not one block
// of memory, so it never fragments, and what is not in use costs nothing.
type sendBuffer struct{ size, used int }

// AttachBuffer gives the session's Buffered sends size bytes of space.
func (s *Session) AttachBuffer(size int) error { return s.attach(&s.sendBuffer, size) }

// FlushBuffer waits until the session's buffer holds no message.
func (s *Session) FlushBuffer(ctx context.Context) error { return s.drain(ctx, &s.sendBuffer, false) }

// DetachBuffer is FlushBuffer, and then takes the space away.
func (s *Session) DetachBuffer(ctx context.Context) error { return s.drain(ctx, &s.sendBuffer, true) }

// AttachBuffer gives this communicator's Buffered sends size bytes of space, in place of its
// session's.
func (c *Comm) AttachBuffer(size int) error { return c.session.attach(&c.sendBuffer, size) }

// FlushBuffer waits until the communicator's buffer holds no message.
func (c *Comm) FlushBuffer(ctx context.Context) error {
	return c.session.drain(ctx, &c.sendBuffer, false)
}

// DetachBuffer is FlushBuffer, and then takes the space away.
func (c *Comm) DetachBuffer(ctx context.Context) error {
	return c.session.drain(ctx, &c.sendBuffer, true)
}

// Session returns the session that the communicator belongs to.
func (c *Comm) Session() *Session { return c.session }

func (s *Session) attach(slot **sendBuffer, size int) error {
	s.engine.Lock()
	defer s.engine.Unlock()
	switch {
	case size < 0:
		return fmt.Errorf("%w: a buffer of %d bytes", ErrArgument, size)
	case *slot != nil:
		return fmt.Errorf("%w: a buffer is attached already", ErrBuffer)
	}
	*slot = &sendBuffer{size: size}
	return nil
}

var errNoBuffer = fmt.Errorf("%w: no buffer is attached", ErrBuffer)

func (s *Session) drain(ctx context.Context, slot **sendBuffer, detach bool) error {
	s.engine.Lock()
	defer s.engine.Unlock()
	b := *slot
	if b == nil {
		return errNoBuffer
	}
	err := s.engine.Wait(ctx, core.ConditionFunc(func() bool { return b.used == 0 }))
	if err == nil && detach && *slot == b {
		*slot = nil
	}
	return err
}

// bufferedSend is a message that waits in a sendBuffer.
type bufferedSend struct {
	request core.Request
	session *Session
	buffer  *sendBuffer
	space   int
}

func (c *Comm) sendBuffered(data *core.Buffer, jobRank, tag int) error {
	b, space := cmp.Or(c.sendBuffer, c.session.sendBuffer), data.Size+BufferedOverhead
	if b == nil {
		return errNoBuffer
	}
	if space > b.size-b.used { // earlier messages may be gone by now
		if err := c.engine.Progress(); err != nil {
			return err
		}
	}
	if space > b.size-b.used {
		return fmt.Errorf("%w: the message needs %d bytes, and %d of %d are free", ErrBuffer, space, b.size-b.used, b.size)
	}
	copied := datatype.Of(make([]byte, data.Size))
	if err := datatype.Copy(copied, *data); err != nil {
		return err
	}
	b.used += space
	send := &bufferedSend{session: c.session, buffer: b, space: space}
	c.engine.Send(&send.request, jobRank, c.context, tag, copied, core.Standard)
	c.engine.Then(&send.request, send)
	return nil
}

func (s *bufferedSend) Continue(r *core.Request) {
	s.buffer.used -= s.space
	s.session.keepError(r.Status.Err)
}
