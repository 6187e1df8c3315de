package core

import (
	"container/list"
	"context"
	"time"
)

// waiters are the goroutines inside Wait.
type waiters struct {
	spinFor, yieldFor time.Duration
	crowded           bool
	onThreads         bool // each is tied to a thread, so Go's scheduler is the slow way to pass the core on

	polling  bool // one of them has the job of polling
	sleeping bool // and is in Host.Sleep, not yet woken
	woke     bool // a parked one was just woken and needs a turn

	parked   list.List               // of *waiter, all of them
	watching map[*Request]*list.List // those who wait for one request, and cost nothing until then
	curious  list.List               // the others, whose conditions are tried after every change
}

type waiter struct {
	until          Condition
	wake           chan struct{} // closed when it is taken off the lists
	group          *list.List    // curious, or one of watching
	inAll, inGroup *list.Element
}

// park blocks until the condition may hold, the context ends, or nobody polls any more.
func (e *Engine) park(ctx context.Context, until Condition) {
	w := &waiter{until: until, wake: make(chan struct{}), group: &e.curious}
	if r, ok := until.(*Request); ok {
		if !r.watched {
			if e.watching == nil {
				e.watching = map[*Request]*list.List{}
			}
			r.watched, e.watching[r] = true, list.New()
		}
		w.group = e.watching[r]
	}
	w.inAll, w.inGroup = e.parked.PushBack(w), w.group.PushBack(w)
	e.Unlock()
	select {
	case <-w.wake:
	case <-ctx.Done():
	}
	e.Lock()
	if w.group != nil {
		e.unpark(w)
	}
}

func (e *Engine) unpark(w *waiter) {
	e.parked.Remove(w.inAll)
	w.group.Remove(w.inGroup)
	if r, ok := w.until.(*Request); ok && w.group.Len() == 0 {
		r.watched = false
		delete(e.watching, r)
	}
	w.group = nil
	close(w.wake)
	e.woke = true
}

func (e *Engine) wakeWatchers(r *Request) {
	for group := e.watching[r]; r.watched; {
		e.unpark(group.Front().Value.(*waiter))
	}
}

// wakeParked wakes those whose conditions hold, and one to poll if nobody does.
func (e *Engine) wakeParked() {
	for element := e.curious.Front(); element != nil; {
		w := element.Value.(*waiter)
		if element = element.Next(); w.until.Done() {
			e.unpark(w)
		}
	}
	if !e.polling && e.parked.Len() > 0 {
		e.unpark(e.parked.Front().Value.(*waiter))
	}
}

// dismissWaiters sends everyone out of Wait, and returns when nobody uses the links.
func (e *Engine) dismissWaiters() {
	for e.parked.Len() > 0 {
		e.unpark(e.parked.Front().Value.(*waiter))
	}
	for e.polling {
		e.host.Wake()
		e.stepAside()
	}
}
