package core

import "github.com/xmpi-go/xmpi/proto"

// outbox gathers a peer's short messages and control records in shared frames. They leave before
// anything queued.
type outbox struct {
	open   *proto.Burst // the frame that packer fills, or nil
	packer proto.Packer
	full   proto.Bursts
}

func (o *outbox) empty() bool { return o.open == nil && o.full.Front() == nil }

func (o *outbox) close() {
	o.open.Heads = o.packer.Finish()
	o.full.Push(o.open)
	o.open = nil
}

// post returns the packer of the peer's outbox, with room for a record of size bytes. The caller
// sees to it that the peer is flushed.
func (e *Engine) post(p *peer, size int) *proto.Packer {
	if p.outbox.packer.Room() < size {
		e.openFrame(p)
	}
	return &p.outbox.packer
}

func (e *Engine) openFrame(p *peer) {
	o := &p.outbox
	if o.open != nil {
		o.close()
	}
	o.open = e.newBurst(p.outboxFrame, p.outboxFrame)
	o.packer.Reset(o.open.Heads, p.outboxFrame, p.headroom)
}

// control posts a control record and returns the place for its payload of n bytes.
func (e *Engine) control(p *peer, kind proto.RecordKind, flags proto.RecordFlags, seq proto.Seq, value uint64, n int) []byte {
	e.activate(p)
	return e.post(p, proto.ControlSize+n).Control(kind, flags, seq, value, n)
}
