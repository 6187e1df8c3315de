package core

import (
	"github.com/xmpi-go/xmpi/core/internal/match"
	"github.com/xmpi-go/xmpi/core/internal/rndv"
	"github.com/xmpi-go/xmpi/core/internal/transport"
	"github.com/xmpi-go/xmpi/proto"
)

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

// Send starts sending a message to a rank. A short message usually completes before Send returns.
//
// The first message of a burst leaves at once, unless others have steadily followed. Those behind it
// may wait to share a frame until the next Wait, Progress or Flush, or until the progress thread runs.
func (e *Engine) Send(r *Request, to int, context uint64, tag int, buffer Buffer, mode Mode) {
	if mode == Standard && buffer.Layout == nil && e.Inject(to, context, tag, buffer.Bytes()) {
		r.Start()
		e.Complete(r)
		return
	}
	e.send(r, to, &proto.Envelope{Context: context, Tag: int32(tag), Flags: proto.RecordFlags(mode)}, nil, &buffer)
}

// Inject is a standard Send for the case that needs no request: a short message with nothing in
// its way, and no hook to tell. In any other it does nothing, and reports false.
func (e *Engine) Inject(to int, context uint64, tag int, data []byte) bool {
	p, cost := e.peers.Get(to), creditCost(0, len(data))
	if p == nil || e.tracer.on() || cost > p.credit || len(data) > p.eagerUpTo || e.Revoked(context) {
		return false
	}
	p.wire.AutoCork(len(data))
	if !p.takesShort(len(data)) || e.transport.CountSend() {
		return false
	}
	p.credit -= cost
	_, payload := p.addShort(proto.Envelope{Context: context, Seq: p.takeSeq(), Tag: int32(tag)}, len(data))
	copy(payload, data)
	p.wire.Push()
	return true
}

func (e *Engine) send(r *Request, to int, envelope *proto.Envelope, header []byte, buffer *Buffer) {
	r.Start()
	e.tracer.sending(r, to, envelope, buffer.Size)
	p, err := e.peer(to)
	if e.Revoked(envelope.Context) {
		err = ErrRevoked
	}
	// An active message never polls: its sender's own handler would run in the middle of its step.
	if err == nil && p.shouldPoll(envelope, buffer.Size) && !e.transport.Corked && envelope.Flags&proto.Active == 0 {
		e.loop.Poll() // credit may have come; or news that the send is pointless
		err = e.PeerError(to, envelope.Context)
	}
	if err != nil {
		e.requests.finish(r, err)
		return
	}
	r.buffer = *buffer
	p.send(r, envelope, header)
}

func (p *peer) shouldPoll(envelope *proto.Envelope, size int) bool {
	lacksCredit := !p.wire.InBurst() && size <= p.eagerUpTo && creditCost(envelope.Flags, size) > p.credit
	return p.engine.transport.CountSend() || lacksCredit
}

// send is where a message's protocol is chosen.
func (p *peer) send(r *Request, envelope *proto.Envelope, header []byte) {
	p.skipNumbersInUse()
	envelope.Seq = p.takeSeq()
	size := r.buffer.Size
	pipelined := size >= rndv.TrialFrom && p.pipelines(&r.buffer)
	p.wire.AutoCork(size)
	cost := creditCost(envelope.Flags, size)
	eager := cost <= p.credit && size <= p.eagerUpTo && !pipelined
	switch {
	case eager && p.takesShort(len(header)+size):
		p.credit -= cost
		p.sendShort(r, envelope, header)
	case eager && envelope.Flags&proto.Synchronous == 0 && !p.readsInPlace(&r.buffer):
		p.credit -= cost
		p.sendEager(r, envelope, header)
	default:
		if cost > p.credit && size <= p.eagerUpTo && envelope.Flags&proto.Synchronous == 0 {
			p.askForLoan(cost)
		}
		r.await(p.rank, envelope, p.rendezvous().Start(*envelope, header, r))
	}
	p.wire.Push()
}

// pipelines counts a long message, and reports whether the program has sent enough ahead of it, with no wait
// between, to cover the round trip of a rendezvous. That may then take a stream, and does not flood the receiver.
func (p *peer) pipelines(b *Buffer) bool {
	e := p.engine
	if p.flushes != e.flushes || e.transport.Corked {
		p.flushes, p.unflushed = e.flushes, 0
	}
	ahead := p.unflushed
	p.unflushed += b.Size
	return ahead > p.eagerUpTo && b.Layout == nil && b.Size >= e.rndv.Thresholds(p.wire).StreamFrom()
}

// readsInPlace reports whether the peer has a message's memory mapped, so that frames would only add a copy.
func (p *peer) readsInPlace(b *Buffer) bool {
	e := p.engine
	return p.wire.Reliable() && e.memory != nil && e.memory.View(e.id.Rank, uint64(uintptr(b.Base)), b.Size) != nil
}

func (p *peer) takeSeq() proto.Seq {
	p.nextSeq++
	return p.nextSeq - 1
}

// skipNumbersInUse matters once the numbers have wrapped around to a send that still waits. An empty
// message, which no later record refers to, takes its number.
func (p *peer) skipNumbersInUse() {
	for p.rndv != nil && p.rndv.Awaits(p.nextSeq) {
		p.addShort(proto.Envelope{Context: controlContext, Seq: p.takeSeq(), Flags: proto.Active}, 0)
	}
}

func (p *peer) takesShort(size int) bool {
	return size <= p.engine.limits.short && p.wire.TakesShort(size)
}

// addShort returns the place for the payload of a message that is one record.
func (p *peer) addShort(envelope proto.Envelope, size int) (*proto.Packer, []byte) {
	packer := p.wire.Reserve(proto.MessageSize + size)
	return packer, packer.Message(envelope, size)
}

func (p *peer) sendShort(r *Request, envelope *proto.Envelope, header []byte) {
	packer, payload := p.addShort(*envelope, len(header)+r.buffer.Size)
	r.fail(transport.Fill(packer, payload[copy(payload, header):], &r.buffer, 0))
	if envelope.Flags&proto.Synchronous == 0 {
		p.engine.Complete(r)
	} else {
		r.await(p.rank, envelope, p.rendezvous().Await(envelope.Seq, r))
	}
}

// await notes that a send waits to be matched.
func (r *Request) await(to int, envelope *proto.Envelope, send *rndv.Send) {
	r.node.SetKey(match.NewKey(envelope.Context, to, int(envelope.Tag)))
	if envelope.Flags&proto.Active == 0 {
		r.send = send
	}
}
