package progress

import (
	"errors"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/xmpi-go/xmpi/internal/sleep"
	"github.com/xmpi-go/xmpi/proto"
)

const (
	// Urgent work waits for a tick after the application has left, and any other for a slowTick.
	// Each tick takes the rank's core for some ten microseconds, so an application that waits keeps
	// postponing the next.
	tick, slowTick = 500 * time.Microsecond, 8 * time.Millisecond
	// Postponing can cost as much in a virtual machine, so a tick grows by an eighth of the time for
	// which it is postponed, up to longestTick. It is short again once the thread has had to poll.
	longestTick = 2 * time.Millisecond
	// While work is urgent, the application counts as present if it has polled often since the thread
	// last looked, and lately. One that calls Test once a millisecond is away.
	presentPolls  = 8
	presentWithin = 50 * time.Microsecond
	// A tick that comes after the urgent work is done costs as much as calling off several. So once that has
	// happened they are called off, until maxCallOffs in a row have been needed again at once.
	maxCallOffs = 4
)

// thread is the progress thread, which polls while the application is away. It sleeps on the
// descriptors only then, since each frame for a sleeper costs its sender a wake-up.
type thread struct {
	state           threadState
	interval        time.Duration // from tick to longestTick, or slowTick
	recheck         bool          // Unlock is to ask whether Driver.Urgent has changed
	callOffs        int           // that are left
	calledOff       proto.Time    // when the last was
	wakeAt          proto.Time    // in state onDescriptors
	postponeAt      proto.Time    // when a waiter next postpones the tick; Never in a simulation
	polls           uint          // Loop.polls when it last looked
	armed           uint          // and when the driver was last armed for it
	own, forWaiters *sleep.Sleeper
	stop            atomic.Bool
	stopped         chan struct{}
}

type threadState uint8

const (
	periodic      threadState = iota // it will look again within its interval
	onDescriptors                    // it sleeps on them until wakeAt
	suspended                        // it sleeps until woken, because a waiter sleeps on them
)

func (t *thread) open(descriptors []int) (err error) {
	t.forWaiters, err = sleep.New(descriptors)
	if err != nil {
		return err
	}
	t.own, err = sleep.New(descriptors)
	if err != nil {
		return errors.Join(err, t.forWaiters.Close())
	}
	t.interval, t.postponeAt, t.stopped = slowTick, 0, make(chan struct{})
	return nil
}

func (t *thread) close() error {
	t.stop.Store(true)
	t.own.Wake()
	<-t.stopped
	return errors.Join(t.own.Close(), t.forWaiters.Close())
}

func (t *thread) postpone(now proto.Time) {
	t.postponeAt = now.Add(t.interval / 2)
	if t.state == periodic {
		t.own.SetTimer(t.interval)
	}
	if t.interval != slowTick {
		t.interval = min(t.interval+t.interval/16, longestTick)
	}
}

// Hurry says that Driver.Urgent may have become true. The Loop asks when the lock is released.
func (l *Loop) Hurry() {
	if l.thread.interval == slowTick {
		l.thread.recheck = true
	}
}

func (l *Loop) checkUrgency() {
	t := &l.thread
	switch urgent := !l.closed && l.driver.Urgent(); {
	case urgent && t.interval == slowTick:
		if t.calledOff != 0 && l.ReadClock().Sub(t.calledOff) > tick {
			t.callOffs = maxCallOffs
		}
		t.interval, t.calledOff = tick, 0
		t.postpone(l.now)
	case !urgent && !l.closed && t.interval != slowTick && t.callOffs > 0:
		t.callOffs--
		t.interval, t.calledOff = slowTick, l.ReadClock()
		t.postpone(l.now)
	}
	t.recheck = t.interval != slowTick && t.callOffs > 0
}

func (l *Loop) runThread() {
	t := &l.thread
	defer close(t.stopped)
	runtime.LockOSThread()
	sleep.WakePromptly()
	for l.lockForThread() {
		state, wakeAt := l.pollForApplication()
		if state != periodic {
			t.own.SetTimer(0)
		}
		t.postpone(l.now)
		l.mutex.Unlock()
		if state == onDescriptors {
			t.own.Sleep(wakeAt)
		} else {
			t.own.SleepUntilTimer()
		}
	}
}

// lockForThread takes the lock at a tick when it is free, and reports false if the thread is to stop.
// Where ranks outnumber cores its holder may be waiting for one, and every tick of every rank would prolong
// that. So the ticks then double, and beyond a slowTick the thread blocks.
func (l *Loop) lockForThread() bool {
	t := &l.thread
	for retry := tick; !t.stop.Load(); {
		if l.mutex.TryLock() {
			return true
		}
		if retry > slowTick {
			l.mutex.Lock()
			return true
		}
		t.own.SetTimer(retry)
		t.own.SleepUntilTimer()
		if l.waiters.oversubscribed {
			retry *= 2
		}
	}
	return false
}

// pollForApplication does what the application has left undone, and decides how the thread sleeps.
func (l *Loop) pollForApplication() (threadState, proto.Time) {
	t, w := &l.thread, &l.waiters
	// The application has not been away for a whole slow tick yet.
	hurried := t.state == periodic && t.interval != slowTick
	recent := hurried || l.polls != t.polls
	t.state = periodic
	if w.polling {
		if w.sleeping {
			t.state = suspended
		}
		return t.state, proto.Never
	}
	if hurried {
		t.callOffs = maxCallOffs
		if l.driver.Urgent() {
			t.callOffs = 0
		}
	}
	last := l.now
	present := l.polls-t.polls >= presentPolls && l.ReadClock().Sub(last) < presentWithin
	l.ReadClock()
	for {
		worked := l.Poll() || l.deferred.due()
		l.handOver()
		t.polls, t.interval = l.polls, slowTick
		if l.closed || l.driver.Urgent() {
			t.interval = tick
		}
		// With nothing urgent, the application will probably be back before a slow tick.
		if present || l.closed || w.polling || l.wanted.Load() > 0 || recent && t.interval == slowTick {
			return periodic, proto.Never
		}
		l.ReadClock()
		if !worked && l.driver.Arm() {
			break
		}
	}
	// Timers wait for a tick: a wake-up takes the core from the application.
	t.state, t.armed, t.wakeAt = onDescriptors, l.polls, max(l.timers.deadline, l.now.Add(tick))
	return onDescriptors, t.wakeAt
}

// alertThread wakes the progress thread if the application is leaving work that it would sleep through.
func (l *Loop) alertThread() {
	t := &l.thread
	if t.state == periodic || l.waiters.polling || t.state == onDescriptors && l.threadMaySleep() {
		return
	}
	t.state = periodic
	t.own.Wake()
}

func (l *Loop) threadMaySleep() bool {
	t := &l.thread
	if t.wakeAt > l.now.Add(tick) && (l.timers.deadline < t.wakeAt || l.driver.NeedsPolling()) {
		return false
	}
	if t.armed == l.polls {
		return true
	}
	// A poll disarms the driver. An application that polls often is better off with it so.
	t.armed = l.polls
	return l.polls-t.polls < presentPolls && l.driver.Arm()
}
