package core

import (
	"github.com/xmpi-go/xmpi/core/internal/transport"
	"github.com/xmpi-go/xmpi/proto"
)

// MaxHeader bounds the header of an active message, which always fits its first frame.
const MaxHeader = transport.MaxHeader

// Handler takes the active messages of one context. It is called under the lock, in the order in
// which each peer sent them, whatever the application is doing. It may send but not wait.
type Handler func(*Active)

// Active is an active message during the call of its handler. Its payload is dropped unless the
// handler calls Receive or Keep.
type Active struct {
	Source int
	Header []byte
	Size   int // of the payload

	arrival arrival
	held    *Message // if it arrived before its handler
	taken   bool
}

// Receive starts moving the payload into buffer. Payloads of different messages finish in any
// order.
func (a *Active) Receive(r *Request, buffer Buffer) {
	a.taken = true
	r.Start()
	r.buffer = buffer
	if a.held != nil {
		a.arrival.peer.engine.matcher.deliver(a.held, a.arrival.peer, r)
	} else {
		a.arrival.accept(r)
	}
}

// Keep takes the message over, for RecvMessage after the handler has returned. Until then the payload
// of a rendezvous stays with its sender, and an eager one counts as an unexpected message.
func (a *Active) Keep() *Message {
	a.taken = true
	if a.held != nil {
		return a.held
	}
	return a.arrival.peer.engine.matcher.keep(&a.arrival)
}

// SendActive starts sending a header, which it copies, and a payload to the handler of a context.
// It keeps its order with all other messages to that rank. r may be nil if the payload is empty,
// or stays unchanged for good.
func (e *Engine) SendActive(r *Request, to int, context uint64, header []byte, payload Buffer) {
	if r == nil {
		r = e.NewRequest()
		defer e.Recycle(r)
	}
	if len(header) > MaxHeader {
		r.Start()
		e.requests.finish(r, errHeader)
		return
	}
	e.send(r, to, &proto.Envelope{Context: context, Tag: int32(len(header)), Flags: proto.Active}, header, &payload)
}

// SendActiveByRendezvous is SendActive for a payload that must take none of the receiver's memory
// until it is asked for. One of a frame or two goes eagerly all the same.
func (e *Engine) SendActiveByRendezvous(r *Request, to int, context uint64, header []byte, payload Buffer) {
	if payload.Size <= 2*MaxHeader || len(header) > MaxHeader {
		e.SendActive(r, to, context, header, payload)
		return
	}
	e.send(r, to, &proto.Envelope{Context: context, Tag: int32(len(header)), Flags: proto.Active | proto.Synchronous}, header, &payload)
}

// Handle sets the handler of a context, or removes it if nil. Messages that find none are kept for
// the next. It must not be called from a handler.
func (e *Engine) Handle(context uint64, handler Handler) {
	s := &e.handlers
	if handler == nil || e.Closed() {
		delete(s.byContext, context)
		return
	}
	s.byContext[context] = handler
	held := s.held[context]
	if held == nil {
		return
	}
	delete(s.held, context)
	corked := e.transport.Corked
	e.transport.Corked = true
	for _, m := range held {
		a := e.matcher.arrivalOf(m, e.matcher.sender(m))
		s.call(handler, &a, m)
	}
	e.transport.Corked = corked
	e.Flush()
}

// handlers passes active messages to their handlers.
type handlers struct {
	engine    *Engine
	byContext map[uint64]Handler
	held      map[uint64][]*Message // those whose handler is not there yet
	active    Active                // would otherwise escape to the heap
}

func (s *handlers) init(e *Engine) {
	s.engine, s.byContext, s.held = e, map[uint64]Handler{}, map[uint64][]*Message{}
}

func (s *handlers) arrive(a *arrival) {
	if handler := s.byContext[a.Context]; handler != nil {
		s.call(handler, a, nil)
	} else {
		s.held[a.Context] = append(s.held[a.Context], s.engine.matcher.keep(a))
	}
}

func (s *handlers) call(handler Handler, a *arrival, held *Message) {
	s.active = Active{Source: a.peer.rank, Header: a.header, Size: a.size, arrival: *a, held: held}
	handler(&s.active)
	switch {
	case s.active.taken:
	case held == nil && !a.rts && len(a.data) == a.size:
		a.peer.returnCredit(creditCost(a.Flags, a.size))
	default:
		r := s.engine.NewRequest()
		s.active.Receive(r, Buffer{})
		s.engine.Recycle(r)
	}
}
