package xmpi

import (
	"cmp"
	"context"

	"github.com/xmpi-go/xmpi/core"
)

// Sendrecv sends and receives at once, so that a ring of ranks calling it cannot deadlock. The
// status is the receive's. If ctx ends, each half is withdrawn unless it is too late for that.
func Sendrecv[S, R any](ctx context.Context, c *Comm, data []S, to, sendTag int, into []R, from, recvTag int) (Status, error) {
	return c.Sendrecv(ctx, Slice(data), to, sendTag, Slice(into), from, recvTag)
}

// SendrecvReplace is Sendrecv with one slice for both messages.
func SendrecvReplace[T any](ctx context.Context, c *Comm, data []T, to, sendTag, from, recvTag int) (Status, error) {
	return c.SendrecvReplace(ctx, Slice(data), to, sendTag, from, recvTag)
}

// Sendrecv is the function Sendrecv for Buffers.
func (c *Comm) Sendrecv(ctx context.Context, data Buffer, to, sendTag int, into Buffer, from, recvTag int) (Status, error) {
	if err := cmp.Or(data.err, into.err, c.checkSend(to, sendTag), c.checkRecv(from, recvTag), ctx.Err()); err != nil {
		return Status{}, err
	}
	e := c.engine
	e.Lock()
	defer e.Unlock()
	out, in := e.NewRequest(), e.NewRequest()
	defer e.Recycle(out)
	defer e.Recycle(in)
	c.startSend(out, &data.memory, to, sendTag, Standard)
	c.startRecv(in, &into.memory, from, recvTag)
	err := cmp.Or(finish(ctx, e, in), finish(ctx, e, out))
	return c.status(&in.Status, into.unit()), err
}

// SendrecvReplace is the function SendrecvReplace for a Buffer.
func (c *Comm) SendrecvReplace(ctx context.Context, data Buffer, to, sendTag, from, recvTag int) (Status, error) {
	return c.Sendrecv(ctx, data.snapshot(), to, sendTag, data, from, recvTag)
}

// snapshot returns a contiguous copy of the buffer's message.
func (b *Buffer) snapshot() Buffer {
	if b.err != nil {
		return *b
	}
	copied := Slice(make([]byte, b.Size()))
	_, copied.err = Copy(copied, *b)
	return copied
}

// Isendrecv starts a Sendrecv.
func (c *Comm) Isendrecv(data Buffer, to, sendTag int, into Buffer, from, recvTag int) (*Request, error) {
	if err := cmp.Or(data.err, into.err, c.checkSend(to, sendTag), c.checkRecv(from, recvTag)); err != nil {
		return nil, err
	}
	c.engine.Lock()
	defer c.engine.Unlock()
	x := &exchange{whole: c.session.newRequest()}
	x.whole.receiver, x.whole.unit = c, into.unit()
	x.whole.core.Start()
	c.startSend(&x.out, &data.memory, to, sendTag, Standard)
	c.startRecv(&x.in, &into.memory, from, recvTag)
	c.engine.Then(&x.out, x)
	return x.whole, nil
}

// IsendrecvReplace starts a SendrecvReplace.
func (c *Comm) IsendrecvReplace(data Buffer, to, sendTag, from, recvTag int) (*Request, error) {
	return c.Isendrecv(data.snapshot(), to, sendTag, data, from, recvTag)
}

// exchange completes one request when both halves of an Isendrecv have.
type exchange struct {
	whole   *Request
	out, in core.Request
}

func (x *exchange) Continue(half *core.Request) {
	e := x.whole.session.engine
	if half == &x.out {
		e.Then(&x.in, x)
		return
	}
	x.whole.core.Status = x.in.Status
	x.whole.core.Status.Err = cmp.Or(x.in.Status.Err, x.out.Status.Err)
	e.Complete(&x.whole.core)
}
