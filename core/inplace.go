package core

import (
	"fmt"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/proto"
)

// takesInPlace reports whether the operation's next bytes should leave straight from its buffer.
// On an unreliable link that delays completion until they are acknowledged, which is no loss to a
// rendezvous but would be to an eager message, unless its memory was lent for the purpose.
func (l *lane) takesInPlace(op *outbound) bool {
	left := op.limit - op.sent
	if op.buffer.Layout != nil || left <= l.peer.outboxFrame/sharedFraction {
		return false
	}
	if lender := l.port.lender; lender != nil && lender.Owns(op.buffer.Bytes()) {
		return true
	}
	return left >= l.port.InPlaceFrom && (l.port.Reliable || op.Flags&proto.Offered != 0)
}

// sendInPlace sends a train of headers, with the operation's own memory as its Body.
func (e *Engine) sendInPlace(l *lane, op *outbound, frames int) {
	p := l.peer
	head := p.headroom + proto.ControlSize
	if op.unopened { // a first record is longer, and frames of a train must be alike
		head, frames = p.headroom+proto.BeginSize+len(op.header), 1
	}
	stride := min(l.frame-head, link.MaxTrainBytes-1-head)
	size := min(op.limit-op.sent, frames*stride)

	b := e.newBurst(frames*head, head)
	b.Body, b.BodyStride, b.Owner = op.buffer.Bytes()[op.sent:][:size], stride, op
	op.pin()
	p.backlog -= op.backlog()
	var packer proto.Packer
	packer.Reset(b.Heads, head, p.headroom)
	for end := op.sent + size; op.sent < end; {
		n := min(stride, end-op.sent)
		packer.Reserve(head - p.headroom)
		op.record(&packer, n, 0)
		packer.Extend(n)
		op.sent += n
	}
	b.Heads = packer.Frames()
	p.backlog += op.backlog()
	if !op.queued() {
		p.queue().Pop()
	}
	// Completion waits for the last train that leaves in place, even if a staged rest follows it.
	last := !op.awaiting && op.limit-op.sent < l.port.InPlaceFrom || op.buffer.Size-op.sent < l.port.InPlaceFrom
	e.transmit(l, b, last)
}

// Lend returns memory that a link can send with no copy, or nil if no link has so much. Give it
// back with Reclaim.
func (e *Engine) Lend(size int) []byte {
	for _, p := range e.ports {
		if p.lender != nil && !e.closed {
			if memory := p.lender.Lend(size); memory != nil {
				return memory
			}
		}
	}
	return nil
}

// Reclaim takes back memory from Lend, and ignores memory that is not a link's.
func (e *Engine) Reclaim(memory []byte) error {
	for _, p := range e.ports {
		if p.lender != nil && !e.closed && p.lender.Owns(memory) && !p.lender.Reclaim(memory) {
			return fmt.Errorf("%w: the memory was released before, or is not the start of what was allocated", ErrArgument)
		}
	}
	return nil
}
