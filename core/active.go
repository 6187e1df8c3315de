package core

import "github.com/xmpi-go/xmpi/proto"

// MaxHeader bounds the header of an active message, which always fits its first frame.
const MaxHeader = 1024

// Handler takes the active messages of one context. It is called under the lock, in the order in
// which each peer sent them, whatever the application is doing. It may send but not wait.
type Handler func(*Active)

// Active is an active message during the call of its handler. Its payload is dropped unless the
// handler takes it from Data or calls Receive.
type Active struct {
	Source int
	Header []byte
	Size   int // of the payload

	engine   *Engine
	arrival  arrival
	held     *Message // if it arrived before its handler
	received bool
}

// Data returns the payload, if all of it is here already. That is never certain.
func (a *Active) Data() (payload []byte, whole bool) {
	if a.arrival.Flags&proto.Spoiled != 0 || a.held != nil && a.held.arriving() {
		return nil, false
	}
	return a.arrival.data, len(a.arrival.data) == a.Size
}

// Receive starts moving the payload into buffer. Payloads of different messages finish in any
// order.
func (a *Active) Receive(r *Request, buffer Buffer) {
	a.received = true
	r.Start()
	r.buffer = buffer
	if a.held != nil {
		a.engine.deliver(a.held, r)
	} else {
		a.engine.accept(&a.arrival, r)
	}
}

// SendActive starts sending a header, which it copies, and a payload to the handler of a context.
// It keeps its order with all other messages to that rank. r may be nil if the payload is empty,
// or stays unchanged for good.
func (e *Engine) SendActive(r *Request, to int, context uint64, header []byte, payload Buffer) {
	if r == nil {
		r = e.NewRequest()
		defer e.forget(r)
	}
	if len(header) > MaxHeader {
		r.Start()
		e.reject(r, ErrHeader)
		return
	}
	e.send(r, to, &proto.Envelope{Context: context, Tag: int32(len(header)), Flags: proto.Active}, header, &payload)
}

// Handle sets the handler of a context, or removes it if nil. Messages that find none are kept for
// the next. It must not be called from a handler.
func (e *Engine) Handle(context uint64, handler Handler) {
	if handler == nil || e.closed {
		delete(e.handlers, context)
		return
	}
	e.handlers[context] = handler
	held := e.held[context]
	if held == nil {
		return
	}
	delete(e.held, context)
	settling := e.settling
	e.settling = true
	for _, m := range held {
		a := e.arrivalOf(m)
		e.call(handler, &a, m)
	}
	e.settling = settling
	e.Flush()
}

func (e *Engine) handle(a *arrival) {
	if handler := e.handlers[a.Context]; handler != nil {
		e.call(handler, a, nil)
	} else {
		e.held[a.Context] = append(e.held[a.Context], e.keep(a))
	}
}

func (e *Engine) call(handler Handler, a *arrival, held *Message) {
	active := &e.activeMessage
	*active = Active{Source: a.peer.rank, Header: a.header, Size: a.size, engine: e, arrival: *a, held: held}
	handler(active)
	switch {
	case active.received:
	case held == nil && !a.offered() && len(a.data) == a.size:
		e.repay(a.peer, price(a.Flags, a.size))
	default:
		active.Receive(e.Unheeded(), Buffer{})
	}
}
