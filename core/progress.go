package core

import (
	"context"
	"slices"
)

// pollsPerClockRead keeps the clock, which costs more than an empty poll, off most of them.
const pollsPerClockRead = 16

// progress polls each link once, acts on what came and sends what can leave. It reports whether
// there was anything to do.
func (e *Engine) progress() (worked bool) {
	if e.closed {
		return false
	}
	if e.polls++; e.polls%pollsPerClockRead == 0 {
		e.now = e.host.Now()
	}
	e.unpolled = 0
	e.settling = true
	worked = e.pollLinks()
	e.settling = false
	if len(e.active)|e.ready.Len()|e.pulls.turns.Len() != 0 {
		worked = e.ready.Len() > 0 || worked
		worked = e.settle() || worked
	}
	if len(e.flowing) > 0 && !e.closed && e.flow() { // after what is short has left
		worked = true
		e.settle()
	}
	e.epoch++
	if e.now >= e.deadline {
		e.runTimers()
	}
	return worked
}

// pollLinks stops at the first link that has something, since a waiter is probably waiting for just
// that. The others come first next time, so that none starves.
func (e *Engine) pollLinks() bool {
	for range e.polled {
		if e.nextPolled >= len(e.polled) {
			e.nextPolled = 0
		}
		p := e.polled[e.nextPolled]
		if e.nextPolled++; p.link.Poll(e.now, p) {
			return true
		}
	}
	return false
}

// settle runs continuations and sends what they and the handlers before them left, so that all of
// it shares frames. It reports whether more could leave now.
func (e *Engine) settle() (more bool) {
	e.settling = true
	for again := true; again; again = e.ready.Len() > 0 {
		for e.ready.Len() > 0 {
			r := e.ready.Pop()
			next := r.then
			r.then = nil
			next.Continue(r)
		}
		if !e.closed {
			e.schedulePulls()
			more = e.flush()
		}
	}
	e.settling = false
	return more
}

// Flush ends the current burst: what waits to share a frame leaves now. In a handler or a
// continuation it does nothing, since their sends leave as soon as they return.
func (e *Engine) Flush() {
	if e.settling {
		return
	}
	if len(e.active)|e.ready.Len()|e.pulls.turns.Len() != 0 {
		e.settle()
	}
	e.epoch++
	e.streak.calls = 0
}

// Hold makes the next send to a rank wait for Flush like the rest of a burst, for a caller who
// knows that more follows.
func (e *Engine) Hold(rank int) {
	if p := e.peers[rank]; p != nil {
		p.epoch = e.epoch
	}
}

// Progress does what can be done without waiting. It is the heart of MPI's Test.
func (e *Engine) Progress() error {
	if e.closed {
		return ErrClosed
	}
	if !e.progress() && e.crowded {
		e.host.Yield() // the caller is probably spinning
		e.now = e.host.Now()
	}
	return nil
}

// Drain waits until all that was sent has been acknowledged and all that was arriving has arrived.
// Offers that nobody has matched do not count.
func (e *Engine) Drain(ctx context.Context) error { return e.Wait(ctx, (*drained)(e)) }

type drained Engine

func (e *drained) Done() bool {
	return e.receiving+e.loans == 0 && !slices.ContainsFunc(e.peers, func(p *peer) bool { return p != nil && !p.idle() })
}
