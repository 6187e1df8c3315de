// Package progress decides who polls an engine, and when they sleep. It owns the engine's one lock
// and its clock, and knows nothing of messages.
//
// A goroutine that waits polls for itself, and further waiters park. The progress thread takes over
// while the application is away. All methods need the lock unless they say otherwise.
package progress

import (
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/xmpi-go/xmpi/internal/sleep"
	"github.com/xmpi-go/xmpi/proto"
)

// ErrClosed is the error of a wait on a loop that is closed.
var ErrClosed = errors.New("xmpi: used after Finalize")

// Driver is the work that a Loop moves on.
type Driver interface {
	// Poll takes what has arrived and sends what can leave. It reports whether there was any.
	Poll() bool
	// Fire calls a function that fires timers, and then sends what they have left.
	Fire(timers func())
	// Settle does the work that needs no other rank. The Loop calls it after Unsettle.
	Settle()
	// Arm prepares the descriptors for sleep, and reports false if there is input already.
	Arm() bool
	// NeedsPolling reports whether there is work that no descriptor or timer will announce.
	NeedsPolling() bool
	// Urgent reports whether progress should go on promptly while the application is away. Otherwise
	// what arrives may wait for a slowTick.
	Urgent() bool
	// Receiving reports whether a transfer to this rank is under way.
	Receiving() bool
}

// Scheduler is the clock and the scheduler that a Loop runs on.
type Scheduler interface {
	Now() proto.Time
	// Sleep returns when an armed link has input, when Wake is called, or at the deadline.
	Sleep(deadline proto.Time)
	// Wake ends the current or next Sleep. Any goroutine may call it.
	Wake()
	// Yield lets others that are ready use the core.
	Yield()
}

// Config describes a Loop.
type Config struct {
	// Descriptors become readable when an armed Driver has input.
	Descriptors []int
	// Oversubscribed says that ranks outnumber cores, so that spinning would keep a peer from running.
	Oversubscribed bool
	// Simulation, if set, replaces the real clock. There is then no goroutine but the caller's.
	Simulation Scheduler
}

// Loop is an engine's lock, clock, timers and waiters.
type Loop struct {
	mutex sync.Mutex
	// wanted counts the goroutines blocked in Lock. A spinning waiter steps aside for them; left
	// to itself, sync.Mutex would let it win for a millisecond.
	wanted atomic.Int32

	driver    Driver
	scheduler Scheduler
	unsettled bool
	closed    bool
	simulated bool

	now   proto.Time // as last read
	polls uint

	timers              timers
	fireTimers          func() // bound once, so that a Poll allocates nothing
	waiters             waiters
	deferred, callbacks callbackQueue
	thread              thread
}

// Init prepares a loop, which polls nothing until Start. The caller does not hold the lock.
func (l *Loop) Init(driver Driver, config Config) error {
	l.driver, l.timers.deadline, l.thread.postponeAt = driver, proto.Never, proto.Never
	l.fireTimers = func() { l.timers.fire(l.now) }
	if config.Simulation != nil {
		l.scheduler, l.simulated, l.waiters.oversubscribed = config.Simulation, true, true
		return nil
	}
	l.waiters.init(config.Oversubscribed, sleep.CShared)
	if err := l.thread.open(config.Descriptors); err != nil {
		return err
	}
	l.scheduler = l.thread.forWaiters
	return nil
}

// Watch replaces the descriptors of the Config. Whoever sleeps on the old ones wakes.
func (l *Loop) Watch(descriptors []int) {
	if !l.simulated {
		l.thread.forWaiters.Watch(descriptors)
		l.thread.own.Watch(descriptors)
	}
}

// SetOversubscribed replaces that of the Config.
func (l *Loop) SetOversubscribed(oversubscribed bool) {
	if !l.simulated {
		l.waiters.init(oversubscribed, l.waiters.onThreads)
	}
}

// Start starts the progress thread, once the driver is ready for it.
func (l *Loop) Start() {
	if !l.simulated {
		go l.runThread()
	}
}

// Close sends everyone out of Wait, and returns when nobody uses the driver. The caller does not
// hold the lock.
func (l *Loop) Close() error {
	l.Lock()
	if l.closed {
		l.Unlock()
		return ErrClosed
	}
	l.closed = true
	l.dismissWaiters()
	l.mutex.Unlock()
	if l.simulated {
		return nil
	}
	return l.thread.close()
}

// Closed reports whether Close was called.
func (l *Loop) Closed() bool { return l.closed }

// Now returns the time as last read, which may lag by some microseconds.
func (l *Loop) Now() proto.Time { return l.now }

// ReadClock returns the time.
func (l *Loop) ReadClock() proto.Time {
	l.now = l.scheduler.Now()
	return l.now
}

// Since returns the time from t to Now.
func (l *Loop) Since(t proto.Time) time.Duration { return l.now.Sub(t) }

// pollsPerClockRead keeps the clock, which costs more than an empty poll, off most of them.
const pollsPerClockRead = 16

// Poll polls the driver once and fires the timers that are due. It reports whether the driver had
// anything to do.
func (l *Loop) Poll() bool {
	if l.closed {
		return false
	}
	l.polls++
	if l.polls%pollsPerClockRead == 0 {
		l.ReadClock()
	}
	worked := l.driver.Poll()
	if l.now >= l.timers.deadline {
		l.driver.Fire(l.fireTimers)
	}
	return worked
}

// maxCatchUp is for a rank whose input never ends. A few times as many polls empty any link.
const maxCatchUp = 1024

// CatchUp polls until nothing is left of what has arrived.
func (l *Loop) CatchUp() {
	l.ReadClock()
	for range maxCatchUp {
		if !l.Poll() {
			return
		}
	}
}

// Progress is Poll for a caller who is probably spinning. It is the heart of MPI's Test.
func (l *Loop) Progress() error {
	if l.closed {
		return ErrClosed
	}
	if !l.Poll() && l.waiters.oversubscribed {
		l.scheduler.Yield()
		l.ReadClock()
	}
	return nil
}
