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
	refused bool
	payload core.Request
}

func (w *Window) handle(a *core.Active) {
	var m message
	body, ok := m.parse(a)
	rank := w.group.Member(a.Source)
	if !ok || rank < 0 {
		return
	}
	p := w.peer(rank)
	switch due := w.own.control.reached(m.fences); {
	case m.kind == reply:
		p.replied(a, &m, body)
	case m.kind == postMark:
		p.posts++
		p.pump()
	case due && a.Size == 0 && p.arrivals.Len() == 0:
		p.serve(&m, body)
	default:
		p.keep(a, &m, body, due)
	}
}

func (p *peer) keep(a *core.Active, m *message, body []byte, due bool) {
	w := p.window
	in := w.site.arrivals.Get()
	in.message, in.peer, in.landed = *m, p, a.Size == 0
	p.arrivals.Push(in)
	var place core.Buffer
	if in.inPlace = due && m.kind <= PutNotify && a.Size > 0 && len(body) == m.typeSize; in.inPlace {
		var err error
		place, err = w.target(m, body)
		in.refused = err != nil
	} else {
		in.body = w.site.bytes.Get(len(body) + a.Size)
		place = datatype.Of(in.body[copy(in.body, body):])
	}
	if !in.landed {
		a.Receive(&in.payload, place)
		w.engine.Then(&in.payload, in)
	}
}

// Continue notes that the payload has landed.
func (in *arrival) Continue(r *core.Request) {
	in.landed, in.refused = true, in.refused || r.Status.Err != nil
	in.peer.serveArrivals()
}

func (p *peer) serveArrivals() {
	w := p.window
	for p.arrivals.Len() > 0 {
		in := p.arrivals.Front()
		if !in.landed || !w.own.control.reached(in.fences) {
			return
		}
		p.arrivals.Pop()
		if in.inPlace || in.refused {
			p.conclude(&in.message, in.refused)
		} else {
			p.serve(&in.message, in.body)
		}
		w.site.bytes.Put(in.body)
		w.site.arrivals.Put(in)
	}
}

// target returns the memory that a message names.
func (w *Window) target(m *message, body []byte) (core.Buffer, error) {
	if m.typeSize == 0 {
		return w.locate(w.own, m.offset, m.size, 0, nil)
	}
	count, typ, err := w.types.decode(body[:m.typeSize])
	if err != nil {
		return core.Buffer{}, err
	}
	return w.locate(w.own, m.offset, m.size, count, typ)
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
		p.conclude(m, false)
	case lockStep:
		if len(body) == 16 {
			entered, left := w.own.control.turn(le.Uint64(body), le.Uint64(body[8:]))
			p.replyWith(le.AppendUint64(le.AppendUint64(w.site.bytes.Get(16)[:0], entered), left))
		}
	default:
		target, err := w.target(m, body)
		if err != nil || !p.access(m, target, body[m.typeSize:]) {
			p.conclude(m, true)
		}
	}
}

// access reports false if the message asks for what cannot be done.
func (p *peer) access(m *message, target core.Buffer, data []byte) bool {
	w := p.window
	switch {
	case m.kind == Get:
		p.reply(target, nil)
	case m.kind <= PutNotify:
		_ = datatype.Copy(target, datatype.Of(data)) // only users' layouts fail
		p.conclude(m, false)
	case !m.suitsElement():
		return false
	case m.kind == Accumulate:
		w.own.update(update{m.op.Op(), m.element, 0}, target, data, nil)
		p.conclude(m, false)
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
