package rma

import (
	"fmt"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/datatype"
)

const (
	// stagingBudget bounds what a target holds of one origin's operations because it cannot apply
	// them yet. One accumulate alone may be larger.
	stagingBudget = 1 << 20
	// arrivalCost is what it holds of each besides the data.
	arrivalCost = 256
	// answerFrom is the size from which a put asks for its reply before a flush does: by then the
	// flush would be a frame of its own.
	answerFrom = 1024
)

// staging returns how much the target may have to hold of an operation.
func (p *peer) staging(o *operation) int {
	switch late := p.fencesSeen != p.window.fences; {
	case o.Kind > CompareAndSwap:
		return 0
	case o.Kind == Get:
		return arrivalCost
	case late || o.Kind > PutNotify || o.Type != nil:
		return arrivalCost + o.size
	}
	return arrivalCost
}

func (p *peer) overdrawn(o *operation) bool {
	cost := p.staging(o)
	return cost > 0 && p.staged+cost > stagingBudget && (p.staged > 0 || p.fencesSeen != p.window.fences)
}

// confirm makes sure that a reply is coming, out of turn.
func (p *peer) confirm() {
	if p.dirty || p.unanswered.Len() == 0 {
		o := p.window.site.operations.Get()
		o.Kind, o.peer, o.uncounted = flushMark, p, true
		p.issued.Push(o)
		p.send(o)
	}
}

// send issues an operation as an active message.
func (p *peer) send(o *operation) {
	w := p.window
	m := message{kind: o.Kind, element: o.element, fences: w.fences, offset: o.offset, size: o.size, value: o.Value, queue: o.Queue}
	if o.Reduce != nil {
		m.op = o.Reduce.Code()
	}
	if o.Kind == lockStep {
		o.Origin, o.Result, o.size, m.size = datatype.Of(o.words[:]), datatype.Of(o.words[:]), 16, 16
	}
	m.wantsReply = o.Kind.fetches() || o.Kind == flushMark || o.Kind == PutNotify || o.Kind < Get && (w.flavor == Dynamic || o.passive && o.size >= answerFrom)
	header, payload, err := w.compose(&m, o)
	if err != nil {
		o.err = err
		return
	}
	if o.Kind <= lockStep {
		w.site.counts.core++
	}
	p.staged += p.staging(o)
	if m.wantsReply {
		o.pending++
		p.unanswered.Push(o)
	}
	p.dirty = !m.wantsReply && (p.dirty || o.Kind < Get)
	if o.size < answerFrom {
		w.engine.Hold(p.jobRank) // for the mark that follows
	}
	if w.engine.SendActive(&o.out, p.jobRank, w.context, header, payload); o.out.Done() {
		o.fail(o.out.Status.Err)
		return
	}
	o.pending++
	w.engine.Then(&o.out, o)
}

// compose divides an operation's body between header and payload.
func (w *Window) compose(m *message, o *operation) (header []byte, payload core.Buffer, err error) {
	var typ []byte
	if o.Type != nil {
		typ = w.types.encode(o.Count, o.Type)
	}
	m.typeSize = len(typ)
	header, payload = m.put(&w.site.header), o.Origin
	switch {
	case len(typ) > maxTypeSize:
		return nil, payload, fmt.Errorf("%w: describing the target takes over %d bytes: divide the operation", datatype.ErrType, maxTypeSize)
	case len(typ) > headerRoom:
		body := append(make([]byte, 0, len(typ)+payload.Size), typ...)[:len(typ)+payload.Size]
		return header, datatype.Of(body), pack(payload, body[len(typ):])
	case len(typ)+payload.Size > headerRoom:
		return append(header, typ...), payload, nil
	}
	header = append(header, typ...)
	end := len(header)
	header = header[:end+payload.Size]
	return header, core.Buffer{}, pack(payload, header[end:])
}

func pack(from core.Buffer, to []byte) error {
	if len(to) == 0 {
		return nil
	}
	return from.Pack(0, to)
}

// replied takes the reply to the oldest operation that waits for one. It confirms all before it.
func (p *peer) replied(a *core.Active, m *message, body []byte) {
	if p.unanswered.Len() == 0 || p.exchange != nil && p.exchange.outstanding {
		return
	}
	o := p.unanswered.Pop()
	p.fencesSeen = p.window.fences
	if p.unanswered.Len() == 0 && !p.dirty {
		p.staged = 0
	}
	switch {
	case core.Refusal(m.value) == core.ErrQueue:
		o.fail(core.ErrQueue)
	case m.value != 0:
		o.fail(outside(p.rank, o.offset, o.size))
	case !o.Kind.fetches():
	case m.size != o.size:
		o.fail(core.ErrSpoiled)
	case a.Size > 0:
		a.Receive(&o.in, o.Result)
		p.window.engine.Then(&o.in, o)
		return
	default:
		o.fail(o.Result.Unpack(0, body))
	}
	o.pending--
	p.pump()
}
