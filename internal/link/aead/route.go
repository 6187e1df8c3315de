package aead

import (
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/proto"
)

type route struct {
	inner link.Route
	link  *Link
	rank  int
}

// Connect implements link.Link.
func (l *Link) Connect(peer int) (link.Route, error) {
	inner, err := l.Link.Connect(peer)
	if inner == nil {
		return nil, err
	}
	return &route{inner, l, peer}, nil
}

// Limits implements link.Route.
func (r *route) Limits() link.Limits {
	limits := r.inner.Limits()
	limits.Window = limits.Window / limits.Frame * (limits.Frame - Overhead)
	limits.BatchBytes -= limits.BatchFrames * Overhead
	limits.Frame = min(limits.Frame-Overhead, limits.BatchBytes)
	return limits
}

// Send implements link.Route. A batch that finds no room has used up its counters all the same.
func (r *route) Send(batch *proto.Batch) bool {
	out := &r.link.batch
	out.Heads, out.HeadStride, out.Plain = out.Heads[:0], batch.Stride()+Overhead, batch.Plain
	for i := range batch.Frames() {
		head, body := batch.Frame(i)
		out.Heads = r.link.keys.seal(out.Heads, r.rank, head, body)
	}
	return r.inner.Send(out)
}
