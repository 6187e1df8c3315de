package rma

import (
	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/datatype"
	"github.com/xmpi-go/xmpi/internal/reduce"
)

// arrival is a message that cannot be served at once: its payload is on the way, its fence has not
// finished, or one before it is in that state. So a mark is served only when all before it has landed.
type arrival struct {
	message
	peer    *peer
	body    []byte // from the pool; nil if the data goes straight to the window
	inPlace bool
	landed  bool
	raised  bool // its event has been offered to the queue
	refusal core.Refusal
	payload core.Request
}

func (w *Window) handle(a *core.Active) {
	var m message
	body, ok := m.parse(a)
	rank := w.group.Member(a.Source)
	if !ok || rank < 0 || w.failure != nil {
		return
	}
	p := w.peer(rank)
	switch due := w.own.control.reached(m.fences); {
	case m.kind == reply:
		p.replied(a, &m, body)
	case m.kind == postMark:
		p.posts++
		p.pump()
	case due && a.Size == 0 && p.arrivals.Len() == 0 && m.kind != PutNotify && !w.excessive(&m):
		p.serve(&m, body)
	default:
		p.keep(a, &m, body, due)
	}
}

// excessive reports whether a message would take more memory to stage than it can have a use for.
func (w *Window) excessive(m *message) bool {
	return m.typeSize > maxTypeSize || m.kind != Get && m.size > max(len(w.own.memory)+w.attachedSize, stagingBudget)
}

func (p *peer) keep(a *core.Active, m *message, body []byte, due bool) {
	w := p.window
	in := w.site.arrivals.Get()
	in.message, in.peer, in.landed = *m, p, a.Size == 0
	p.arrivals.Push(in)
	var place core.Buffer
	if w.excessive(m) {
		in.refusal = core.ErrBounds
	} else if in.inPlace = due && m.kind <= PutNotify && a.Size > 0 && len(body) == m.typeSize; in.inPlace {
		place, in.refusal = w.target(m, body)
	} else {
		in.body = w.site.bytes.Get(len(body) + a.Size)
		place = datatype.Of(in.body[copy(in.body, body):])
	}
	if !in.landed {
		w.receiving++
		a.Receive(&in.payload, place)
		w.engine.Then(&in.payload, in)
	}
	p.serveArrivals()
}

// Continue notes that the payload has landed, or that the event is in its queue.
func (in *arrival) Continue(r *core.Request) {
	if !in.raised {
		in.peer.window.receiving--
	}
	if in.landed = true; r.Status.Err != nil && in.raised {
		in.refusal = core.ErrQueue
	} else if r.Status.Err != nil {
		in.refusal = core.ErrBounds
	}
	in.peer.serveArrivals()
}

// serveArrivals keeps each in the queue until its reply has left: sending that may poll, and the
// origin tells replies apart by their order alone.
func (p *peer) serveArrivals() {
	if p.serving {
		return
	}
	w := p.window
	p.serving = true
	for p.arrivals.Len() > 0 && w.failure == nil {
		in := p.arrivals.Front()
		if !in.landed || !w.own.control.reached(in.fences) {
			break
		}
		if in.kind == PutNotify && !in.raised && in.raise() {
			continue
		}
		if in.inPlace || in.refusal != 0 {
			p.conclude(&in.message, in.refusal)
		} else {
			p.serve(&in.message, in.body)
		}
		w.site.bytes.Put(in.body)
		w.site.arrivals.Put(p.arrivals.Pop())
	}
	p.serving = false
}

// raise stores the data of a notifying put, and reports whether it has gone on to offer the event.
// A full queue holds up all that follows from the origin.
func (in *arrival) raise() bool {
	w := in.peer.window
	if !in.inPlace && in.refusal == 0 {
		var target core.Buffer
		target, in.refusal = w.target(&in.message, in.body)
		_ = datatype.Copy(target, datatype.Of(in.body[in.typeSize:])) // only users' layouts fail
	}
	if in.refusal != 0 {
		return false
	}
	in.inPlace, in.raised, in.landed = true, true, false
	w.engine.Raise(&in.payload, in.queue, in.peer.jobRank, in.value)
	w.engine.Then(&in.payload, in)
	return true
}

// target returns the memory that a message names.
func (w *Window) target(m *message, body []byte) (target core.Buffer, _ core.Refusal) {
	var count int
	var typ *datatype.Type
	var err error
	if m.typeSize > 0 {
		count, typ, err = w.types.decode(body[:m.typeSize])
	}
	if err == nil {
		target, err = w.locate(w.own, m.offset, m.size, count, typ)
	}
	if err != nil {
		return core.Buffer{}, core.ErrBounds
	}
	return target, 0
}

// serve does what a message says, given all its body.
func (p *peer) serve(m *message, body []byte) {
	w := p.window
	switch m.kind {
	case fenceMark:
		p.fenced.marks = m.fences + 1
	case completeMark:
		p.completes++
	case flushMark:
		p.conclude(m, 0)
	case lockStep:
		if len(body) == 16 {
			entered, left := w.own.control.turn(le.Uint64(body), le.Uint64(body[8:]))
			p.replyWith(le.AppendUint64(le.AppendUint64(w.site.bytes.Get(16)[:0], entered), left))
		}
	default:
		target, refusal := w.target(m, body)
		if refusal != 0 || !p.access(m, target, body[m.typeSize:]) {
			p.conclude(m, core.ErrBounds)
		}
	}
}

// access reports false if the message asks for what cannot be done.
func (p *peer) access(m *message, target core.Buffer, data []byte) bool {
	w := p.window
	switch {
	case m.kind == Get:
		p.reply(target, nil)
	case m.kind <= Put:
		_ = datatype.Copy(target, datatype.Of(data)) // only users' layouts fail
		p.conclude(m, 0)
	case !m.suitsElement():
		return false
	case m.kind == Accumulate:
		w.own.update(update{m.op.Op(), m.element, 0}, target, data, nil)
		p.conclude(m, 0)
	default:
		old := w.site.bytes.Get(m.size)
		w.own.update(update{m.op.Op(), m.element, m.value}, target, data, old)
		p.replyWith(old)
	}
	return true
}

func (m *message) suitsElement() bool {
	if m.kind > CompareAndSwap || m.element == datatype.None || m.element >= datatype.NumKinds || m.size%m.element.Size() != 0 {
		return false
	}
	if m.kind == CompareAndSwap {
		return m.op == 0 && m.size == m.element.Size() && reduce.CheckCompareAndSwap(m.element.Type()) == nil
	}
	_, err := m.op.Op().For(m.element.Type())
	return err == nil
}
