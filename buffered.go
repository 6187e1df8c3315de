package xmpi

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/internal/pool"
)

// BufferedOverhead is the space that a Buffered message takes besides its bytes.
const BufferedOverhead = 64

// sendBuffer is the space for the copies of Buffered messages. It is an allowance and not one block
// of memory, so it never fragments, and what is not in use costs nothing.
type sendBuffer struct {
	size, used     int
	taken, holding int // messages: ever, and now
	flushes        []*flush
}

// flush waits for the messages that a sendBuffer held when it began.
type flush struct {
	request     *Request
	taken, left int
}

// AttachBuffer gives the session's Buffered sends size bytes of space.
func (s *Session) AttachBuffer(size int) error { return s.attach(&s.sendBuffer, size) }

// FlushBuffer waits until the messages that are now in the session's buffer have left it.
func (s *Session) FlushBuffer(ctx context.Context) error { return s.flush(ctx, &s.sendBuffer) }

// IflushBuffer starts a FlushBuffer.
func (s *Session) IflushBuffer() (*Request, error) { return s.startFlush(&s.sendBuffer) }

// DetachBuffer waits until the session's buffer is empty, and then takes the space away.
func (s *Session) DetachBuffer(ctx context.Context) error { return s.detach(ctx, &s.sendBuffer) }

// AttachBuffer gives this communicator's Buffered sends size bytes of space, in place of its
// session's.
func (c *Comm) AttachBuffer(size int) error { return c.session.attach(&c.sendBuffer, size) }

// FlushBuffer waits until the messages that are now in the communicator's buffer have left it.
func (c *Comm) FlushBuffer(ctx context.Context) error { return c.session.flush(ctx, &c.sendBuffer) }

// IflushBuffer starts a FlushBuffer.
func (c *Comm) IflushBuffer() (*Request, error) { return c.session.startFlush(&c.sendBuffer) }

// DetachBuffer waits until the communicator's buffer is empty, and then takes the space away.
func (c *Comm) DetachBuffer(ctx context.Context) error { return c.session.detach(ctx, &c.sendBuffer) }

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

func (s *Session) startFlush(slot **sendBuffer) (*Request, error) {
	s.engine.Lock()
	defer s.engine.Unlock()
	b := *slot
	if b == nil {
		return nil, errNoBuffer
	}
	f := &flush{request: s.requestWith(requestExtras{cancel: func() {}}), taken: b.taken, left: b.holding}
	if f.left > 0 {
		f.request.core.Start()
		b.flushes = append(b.flushes, f)
	}
	return f.request, nil
}

func (s *Session) flush(ctx context.Context, slot **sendBuffer) error {
	r, err := s.startFlush(slot)
	if err == nil {
		_, err = r.Wait(ctx)
	}
	return err
}

func (s *Session) detach(ctx context.Context, slot **sendBuffer) error {
	s.engine.Lock()
	defer s.engine.Unlock()
	b := *slot
	if b == nil {
		return errNoBuffer
	}
	err := s.engine.Wait(ctx, core.ConditionFunc(func() bool { return b.holding == 0 }))
	if err == nil && *slot == b {
		*slot = nil
	}
	return err
}

// bufferedSend is a message that waits in a sendBuffer.
type bufferedSend struct {
	request core.Request
	session *Session
	buffer  *sendBuffer
	stage   []byte
	space   int
	number  int // among those that the buffer has taken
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
	stage := pool.Stage(data.Size)
	copied := datatype.Of(stage)
	if err := datatype.Copy(copied, *data); err != nil {
		pool.Unstage(stage)
		return err
	}
	send := &bufferedSend{session: c.session, buffer: b, stage: stage, space: space, number: b.taken}
	b.used, b.taken, b.holding = b.used+space, b.taken+1, b.holding+1
	c.engine.Send(&send.request, jobRank, c.context, tag, copied, core.Standard)
	c.engine.Then(&send.request, send)
	return nil
}

// Matched gives the space back before the send is complete. The program may learn that the message
// was received sooner than the engine does, whose last acknowledgement can be lost.
func (s *bufferedSend) Matched() {
	s.buffer.used -= s.space
	s.space = 0
}

func (s *bufferedSend) Continue(r *core.Request) {
	s.Matched()
	pool.Unstage(s.stage)
	b := s.buffer
	b.holding--
	b.flushes = slices.DeleteFunc(b.flushes, func(f *flush) bool {
		if s.number < f.taken {
			f.left--
		}
		if f.left == 0 {
			s.session.engine.Complete(&f.request.core)
		}
		return f.left == 0
	})
	s.session.keepError(r.Status.Err)
}
