package transport

import (
	"github.com/xmpi-go/xmpi/core/internal/threshold"
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/proto"
)

// takesInPlace reports whether the operation's next bytes should leave straight from its buffer.
// On an unreliable link that delays completion until they are acknowledged, which is no loss to a
// rendezvous but would be to an eager message.
func (l *lane) takesInPlace(op *Op) bool {
	left := op.To - op.From
	if op.Buffer.Layout != nil || left <= l.peer.smallFrame/sharedFraction {
		return false
	}
	if l.port.Reliable && l.peer.backlog == op.backlog() && l.port.InPlaceFrom != threshold.Never {
		return true // It has nothing to share a frame with.
	}
	return left >= l.port.InPlaceFrom && (l.port.Reliable || op.kind == proto.RecordData)
}

// transmitInPlace sends a batch of headers, with the operation's own memory as its Body.
func (l *lane) transmitInPlace(op *Op, frames int) {
	p := l.peer
	head := p.headroom + proto.ControlSize
	if op.unopened { // a first record is longer, and the frames of a batch must be alike
		head, frames = p.headroom+proto.FirstSize+len(op.Header), 1
	}
	stride := min(l.frame-head, link.MaxBatchBytes-1-head)
	size := min(op.To-op.From, frames*stride)

	b := p.transport.newBatch(frames*head, head)
	b.Body, b.BodyStride, b.Owner = op.Buffer.Bytes()[op.From:][:size], stride, op
	op.batches++
	p.backlog -= op.backlog()
	var packer proto.Packer
	packer.Reset(b.Heads, head, p.headroom)
	for end := op.From + size; op.From < end; {
		n := min(stride, end-op.From)
		packer.Reserve(head - p.headroom)
		op.record(&packer, n, 0)
		packer.Extend(n)
		op.From += n
	}
	b.Heads = packer.Frames()
	p.backlog += op.backlog()
	if !op.queued() {
		p.queue().Pop()
	}
	// Completion waits for the last batch that leaves in place, even if a staged rest follows it. Among
	// several rails, any batch may be its rail's last.
	l.transmit(b, op.To-op.From < l.port.InPlaceFrom || len(p.rails) > 1)
}
