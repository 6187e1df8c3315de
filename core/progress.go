package core

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/xmpi-go/xmpi/core/internal/progress"
	"github.com/xmpi-go/xmpi/proto"
)

// Condition is something to wait for, such as a *Request. Done is called often, under the lock.
type Condition = progress.Condition

// ConditionFunc makes a Condition of a function.
type ConditionFunc func() bool

// Done calls f.
func (f ConditionFunc) Done() bool { return f() }

// Lock takes the engine's lock.
func (e *Engine) Lock() { e.loop.Lock() }

// Unlock releases the engine's lock, after it has run the continuations that are due, delivered what
// the rank has sent to itself, and made sure that someone looks after the work left behind.
func (e *Engine) Unlock() { e.loop.Unlock() }

// Wait drives progress until the condition holds, the context ends or the engine closes. Of several
// waiters one polls the links itself, and the others park.
func (e *Engine) Wait(ctx context.Context, until Condition) error {
	e.Flush()
	if r, ok := until.(*Request); ok {
		until = &r.completion
	}
	return e.loop.Wait(ctx, until)
}

// poll polls the links once, and reports whether there was anything to do.
func (e *Engine) poll() bool { return e.loop.Poll() }

// Progress is Poll for a caller who is probably spinning. It is the heart of MPI's Test.
func (e *Engine) Progress() error { return e.loop.Progress() }

// KeepProgress is for a handler that peers call with no request of this rank's under way. Until
// release is called, the progress thread takes over promptly whenever the application leaves.
func (e *Engine) KeepProgress() (release func()) {
	e.servers++
	e.loop.Hurry()
	return sync.OnceFunc(func() { e.servers-- })
}

// Flush ends the current burst: what waits to share a frame leaves now. In a handler or a
// continuation it does nothing, since their sends leave as soon as they return.
func (e *Engine) Flush() {
	if e.transport.Corked {
		return
	}
	if d := (*driver)(e); d.due() {
		d.flush()
	}
	e.flushes++
	e.transport.EndBurst()
}

// Cork makes the next send to a rank wait for Flush like the rest of a burst, for a caller who knows
// that more follows.
func (e *Engine) Cork(rank int) {
	if p := e.peers.Get(rank); p != nil {
		p.wire.Cork()
	}
}

// Drain waits until all that was sent has been acknowledged and all that was arriving has arrived.
// Sends that wait to be matched do not count. If the context ends first, the error is a *DrainError.
func (e *Engine) Drain(ctx context.Context) error {
	e.Flush()
	e.transport.AskForAcks()
	err := e.Wait(ctx, ConditionFunc(func() bool { return e.eager.arriving == 0 && e.rndv.Idle() && e.transport.Idle() }))
	if err == nil || e.Closed() {
		return err
	}
	unfinished := &DrainError{cause: err}
	for p := range e.peers.All() {
		if !p.drained() {
			unfinished.Ranks = append(unfinished.Ranks, p.rank)
		}
	}
	return unfinished
}

// DrainError wraps the error of a context that has ended a Drain.
type DrainError struct {
	Ranks []int // that it still waited for
	cause error
}

func (e *DrainError) Error() string { return fmt.Sprintf("%v, waiting for ranks %v", e.cause, e.Ranks) }

// Unwrap returns the context's error.
func (e *DrainError) Unwrap() error { return e.cause }

// drained is Drain's condition for one peer. It is too slow to wait on.
func (p *peer) drained() bool {
	transferring := p.rndv != nil && !p.engine.rndv.Idle() && !p.rndv.Idle()
	return p.arriving.Empty() && !transferring && p.wire.Idle()
}

// Timer calls a function during progress, under the lock.
type Timer = progress.Timer

// SetTimer has a timer fire once, at a time on the clock of Now.
func (e *Engine) SetTimer(t *Timer, at time.Duration) { e.loop.SetTimer(t, proto.Time(at)) }

// Defer has a reduction function of the application run soon, without the lock, on whichever
// goroutine drives progress. That spares it a change of thread, and MPI allows it.
func (e *Engine) Defer(step func()) { e.loop.Defer(step) }

// Callback has a function of the application run soon, on a goroutine that holds neither the
// engine's lock nor any of the application's. They run one at a time and in order.
func (e *Engine) Callback(callback func()) { e.loop.Callback(callback) }

// AwaitCallbacks returns when the callbacks that are due have run. A callback must not call it.
func (e *Engine) AwaitCallbacks() { e.loop.AwaitCallbacks() }
