package core

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/xmpi-go/xmpi/internal/pool"
)

// lock is the engine's mutex, with what is owed to others when it is released.
type lock struct {
	mutex sync.Mutex
	// wanted counts the goroutines blocked in Lock. A spinning waiter steps aside for them; left
	// to itself, sync.Mutex would let it win for a millisecond.
	wanted atomic.Int32

	callbacks   pool.Queue[func()]
	callingBack bool // some goroutine is working through callbacks
	helper      helper
}

// Lock takes the engine's lock.
func (e *Engine) Lock() {
	if !e.mutex.TryLock() {
		e.awaitLock()
	}
}

// lockYields is how often a thread offers its core to the lock's holder before it blocks.
const lockYields = 64

func (e *Engine) awaitLock() {
	e.wanted.Add(1)
	defer e.wanted.Add(-1)
	for i := 0; i < lockYields && e.onThreads; i++ {
		if e.host.Yield(); e.mutex.TryLock() {
			return
		}
	}
	e.mutex.Lock()
}

// Unlock releases the engine's lock, after it has run the continuations and callbacks that are due
// and made sure that someone looks after the work left behind.
func (e *Engine) Unlock() {
	if e.ready.Len()|e.callbacks.Len()|e.parked.Len() != 0 || e.sleeping || e.helper.state != ticking {
		e.handOver()
	}
	e.mutex.Unlock()
}

func (e *Engine) handOver() {
	if e.ready.Len() > 0 {
		e.settle()
	}
	e.runCallbacks()
	e.alertOthers()
}

// alertOthers wakes whoever has something to do once the lock is free.
func (e *Engine) alertOthers() {
	if e.closed {
		return
	}
	e.wakeParked()
	if e.sleeping {
		e.sleeping = false
		e.host.Wake()
	}
	e.alertHelper()
}

// Defer runs a function of the application soon, without the lock, so that it may call xmpi.
// Callbacks run one at a time and in order, on whichever goroutine drives progress; one that blocks
// holds up the rest, and that goroutine.
func (e *Engine) Defer(callback func()) { e.callbacks.Push(callback) }

func (e *Engine) callbacksDue() bool { return e.callbacks.Len() > 0 && !e.callingBack }

func (e *Engine) runCallbacks() {
	if !e.callbacksDue() {
		return
	}
	e.callingBack = true
	e.alertOthers() // a callback may take long
	for e.callbacks.Len() > 0 {
		callback := e.callbacks.Pop()
		e.mutex.Unlock()
		callback()
		e.Lock()
	}
	e.callingBack = false
}

// stepAside lets the goroutines that want the lock, or were just woken, have a turn.
func (e *Engine) stepAside() {
	woke := e.woke
	e.woke = false
	e.mutex.Unlock()
	if woke || !e.onThreads {
		runtime.Gosched()
	}
	if e.wanted.Load() > 0 { // on a thread that waits for this core
		e.host.Yield()
	}
	e.Lock()
}
