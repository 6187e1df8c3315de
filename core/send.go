package core

import "github.com/xmpi-go/xmpi/proto"

// Internal is set in the contexts of the library's own traffic, and in none of the application's.
const Internal uint64 = 1

// Mode says when a send is complete.
type Mode proto.RecordFlags

const (
	// Standard completes when the buffer may be reused.
	Standard Mode = 0
	// Synchronous completes no sooner than the message is matched.
	Synchronous = Mode(proto.Synchronous)
)

const (
	// sharedFraction: in a burst, a message waits in the outbox if this many fit in a frame.
	// Larger ones queue, since together they may be worth a train on the bulk lane.
	sharedFraction = 8
	// maxUnpolled bounds the sends between polls, so that a rank that only sends still answers.
	maxUnpolled = 256
)

// Send starts sending a message to a rank. A short message usually completes before Send returns.
//
// The first message of a burst leaves at once. Those behind it may wait to share a frame until the
// next Wait, Progress or Flush, or until the helper runs.
func (e *Engine) Send(r *Request, to int, context uint64, tag int, buffer Buffer, mode Mode) {
	e.send(r, to, &proto.Envelope{Context: context, Tag: int32(tag), Flags: proto.RecordFlags(mode)}, nil, &buffer)
}

func (e *Engine) send(r *Request, to int, envelope *proto.Envelope, header []byte, buffer *Buffer) {
	r.Start()
	p, err := e.peer(to)
	if err != nil {
		e.reject(r, err)
		return
	}
	size, cost := len(header)+buffer.Size, price(envelope.Flags, buffer.Size)
	first := p.epoch != e.epoch && !e.settling
	if e.unpolled++; !e.settling && (e.unpolled > maxUnpolled || first && cost > p.credit && buffer.Size <= p.eager) {
		e.progress() // credit may have come
	}
	envelope.Seq = p.nextSeq
	p.nextSeq++

	eager := buffer.Size <= p.eager && cost <= p.credit
	short := eager && size <= p.short && p.eagerly.Len() == 0 && p.outbox.full.Front() == nil
	switch synchronous := envelope.Flags&proto.Synchronous != 0; {
	case short && (synchronous || p.epoch != e.epoch || size <= p.outboxFrame/sharedFraction):
		p.credit -= cost
		e.sendShort(r, p, envelope, header, buffer)
	case eager && !synchronous:
		p.credit -= cost
		op := e.newOutbound(r, p, envelope, buffer)
		op.header, op.limit, op.unopened = e.bytes.Clone(header), buffer.Size, true
		p.eagerly.Push(op)
		p.backlog += op.backlog()
	default:
		e.offer(r, p, envelope, header, buffer)
	}
	e.launch(p)
}

func (e *Engine) sendShort(r *Request, p *peer, envelope *proto.Envelope, header []byte, buffer *Buffer) {
	size := len(header) + buffer.Size
	packer := e.post(p, proto.MessageSize+size)
	payload := packer.Message(envelope, size)
	if len(header) > 0 {
		payload = payload[copy(payload, header):]
	}
	r.fill(packer, payload, buffer, 0)
	if envelope.Flags&proto.Synchronous == 0 {
		e.Complete(r)
	} else {
		e.newOutbound(r, p, envelope, buffer).await()
	}
}

// offer starts a rendezvous.
func (e *Engine) offer(r *Request, p *peer, envelope *proto.Envelope, header []byte, buffer *Buffer) {
	envelope.Flags |= proto.Offered
	if buffer.Layout == nil && buffer.Size <= p.get {
		envelope.Flags |= proto.Readable
	}
	copy(e.post(p, proto.BeginSize+len(header)).Begin(envelope, buffer.Size, len(header)), header)
	e.newOutbound(r, p, envelope, buffer).await()
}

// fill packs a record's payload. If the buffer's layout fails, both ends learn of it.
func (r *Request) fill(packer *proto.Packer, payload []byte, buffer *Buffer, offset int) {
	if len(payload) == 0 {
		return
	}
	if err := buffer.Pack(offset, payload); err != nil {
		clear(payload)
		packer.Spoil()
		r.fail(err)
	}
}

// launch sends what was just added for a peer if it is the first of a burst, and otherwise only
// what fills a frame or a train.
func (e *Engine) launch(p *peer) {
	first := p.epoch != e.epoch
	p.epoch = e.epoch
	if e.settling || !first && p.outbox.full.Front() == nil && p.backlog < fullTrain {
		e.activate(p)
		return
	}
	if e.pump(p, first) || !first {
		e.activate(p)
	}
}
