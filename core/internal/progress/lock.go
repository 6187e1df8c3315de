package progress

import "runtime"

// Lock takes the lock.
func (l *Loop) Lock() {
	if !l.mutex.TryLock() {
		l.awaitLock()
	}
}

// lockYields is how often a thread offers its core to the lock's holder before it blocks.
const lockYields = 64

func (l *Loop) awaitLock() {
	l.wanted.Add(1)
	defer l.wanted.Add(-1)
	for i := 0; i < lockYields && l.waiters.onThreads; i++ {
		l.scheduler.Yield()
		if l.mutex.TryLock() {
			return
		}
	}
	l.mutex.Lock()
}

// Unsettle has Driver.Settle called before the lock is released.
func (l *Loop) Unsettle() { l.unsettled = true }

// Unlock releases the lock, once the driver has settled and someone looks after the work left behind.
func (l *Loop) Unlock() {
	w := &l.waiters
	if l.unsettled || l.deferred.waiting.Len()|w.parked.Len() != 0 || w.sleeping || l.thread.state != periodic {
		l.handOver()
	}
	if l.thread.recheck {
		l.checkUrgency()
	}
	l.mutex.Unlock()
}

func (l *Loop) handOver() {
	for l.unsettled || l.deferred.due() {
		if l.unsettled {
			l.driver.Settle()
			l.unsettled = false
		}
		if l.deferred.due() {
			l.deferred.run(l)
		}
	}
	l.alertOthers()
}

// alertOthers wakes whoever has something to do once the lock is free.
func (l *Loop) alertOthers() {
	if l.closed {
		return
	}
	w := &l.waiters
	w.wakeParked()
	if w.sleeping {
		w.sleeping = false
		l.scheduler.Wake()
	}
	l.alertThread()
}

// stepAside lets the goroutines that want the lock, or were just woken, have a turn.
func (l *Loop) stepAside() {
	w := &l.waiters
	woke := w.woke
	w.woke = false
	l.mutex.Unlock()
	if woke || !w.onThreads {
		runtime.Gosched()
	}
	if l.wanted.Load() > 0 { // on a thread that waits for this core
		l.scheduler.Yield()
	}
	l.Lock()
}
