package xmpi

import (
	"context"
	"fmt"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
)

// Mode says when a send is complete. A send takes at most one.
type Mode uint8

const (
	// Standard, the default, completes when the data may be changed again. That may be before
	// the message is received, or not.
	Standard Mode = iota
	// Synchronous completes only once the message is matched, at any size.
	Synchronous
	// Buffered completes at once, with a copy in the space given by AttachBuffer.
	Buffered
	// Ready promises that the receive is already posted. It is sent as Standard.
	Ready
)

// Send sends data to a rank, and returns when data may be changed again.
//
// If ctx ends while the message waits to be matched, it is withdrawn and Send returns the context's
// error. Once it cannot be withdrawn, Send finishes.
func Send[T any](ctx context.Context, c *Comm, data []T, to, tag int, mode ...Mode) error {
	if err := datatype.Check[T](); err != nil {
		return err
	}
	return c.send(ctx, datatype.Of(data), to, tag, mode)
}

// Isend starts a Send. data must not change until the request is complete.
func Isend[T any](c *Comm, data []T, to, tag int, mode ...Mode) (*Request, error) {
	if err := datatype.Check[T](); err != nil {
		return nil, err
	}
	return c.isend(datatype.Of(data), to, tag, mode)
}

// Send is the function Send for a Buffer.
func (c *Comm) Send(ctx context.Context, data Buffer, to, tag int, mode ...Mode) error {
	if data.err != nil {
		return data.err
	}
	return c.send(ctx, data.memory, to, tag, mode)
}

// Isend is the function Isend for a Buffer.
func (c *Comm) Isend(data Buffer, to, tag int, mode ...Mode) (*Request, error) {
	if data.err != nil {
		return nil, data.err
	}
	return c.isend(data.memory, to, tag, mode)
}

// SendInit returns a persistent request: each Start is an Isend with these arguments.
func (c *Comm) SendInit(data Buffer, to, tag int, mode ...Mode) (*Request, error) {
	if data.err != nil {
		return nil, data.err
	}
	m, err := c.checkSendMode(to, tag, mode)
	if err != nil {
		return nil, err
	}
	return c.session.persistent(func(r *core.Request) { c.startSend(r, &data.memory, to, tag, m) }), nil
}

func (c *Comm) send(ctx context.Context, data core.Buffer, to, tag int, modes []Mode) error {
	mode, err := c.checkSendMode(to, tag, modes)
	if err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	e := c.engine
	e.Lock()
	if c.inject(&data, to, tag, mode) {
		e.Flush()
	} else {
		r := e.NewRequest()
		c.startSend(r, &data, to, tag, mode)
		if r.Done() {
			err = r.Status.Err
			e.Flush()
		} else {
			err = finish(ctx, e, r)
		}
		e.Recycle(r)
	}
	e.Unlock()
	return err
}

func (c *Comm) isend(data core.Buffer, to, tag int, modes []Mode) (*Request, error) {
	mode, err := c.checkSendMode(to, tag, modes)
	if err != nil {
		return nil, err
	}
	c.engine.Lock()
	var r *Request
	if c.inject(&data, to, tag, mode) {
		r = c.session.completeRequest()
	} else {
		r = c.session.newRequest()
		c.startSend(&r.core, &data, to, tag, mode)
		if r.core.Done() && r.core.Status.Err != nil {
			r, err = nil, r.core.Status.Err
		}
	}
	c.engine.Unlock()
	return r, err
}

// inject reports whether the message could be sent with no request.
func (c *Comm) inject(data *core.Buffer, to, tag int, mode Mode) bool {
	return mode == Standard && to != NullRank && data.Layout == nil && c.engine.Inject(c.peers.JobRank(to), c.context, tag, data.Bytes())
}

func (c *Comm) checkSendMode(to, tag int, modes []Mode) (Mode, error) {
	switch {
	case len(modes) == 0:
		return Standard, c.checkSend(to, tag)
	case len(modes) > 1 || modes[0] > Ready:
		return 0, fmt.Errorf("%w: a send takes one known mode, not %d of which the first is %d", ErrArgument, len(modes), modes[0])
	default:
		return modes[0], c.checkSend(to, tag)
	}
}

func (c *Comm) startSend(r *core.Request, data *core.Buffer, to, tag int, mode Mode) {
	switch {
	case to == NullRank:
		r.Start()
		c.engine.Complete(r)
	case mode == Buffered:
		r.Start()
		r.Status.Err = c.sendBuffered(data, c.peers.JobRank(to), tag)
		c.engine.Complete(r)
	case mode == Synchronous:
		c.engine.Send(r, c.peers.JobRank(to), c.context, tag, *data, core.Synchronous)
	default:
		c.engine.Send(r, c.peers.JobRank(to), c.context, tag, *data, core.Standard)
	}
}

// finish waits for the request of a blocking call. The caller's memory must be free on return, so
// when ctx ends the request is cancelled, and waited for all the same.
func finish(ctx context.Context, e *core.Engine, r *core.Request) error {
	err := e.Wait(ctx, r)
	if err == nil {
		return r.Status.Err
	}
	e.Cancel(r)
	if closed := e.Wait(context.WithoutCancel(ctx), r); closed != nil {
		return closed
	}
	if r.Status.Cancelled {
		return err
	}
	return r.Status.Err
}
