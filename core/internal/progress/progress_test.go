package progress

import (
	"context"
	"regexp"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/proto"
)

// jobs is a Driver whose work is functions, of which each Poll runs one. No descriptor announces them.
type jobs struct {
	Loop
	queue   []func()
	settled int
	urgent  bool
}

func (j *jobs) Poll() bool {
	if len(j.queue) == 0 {
		return false
	}
	job := j.queue[0]
	j.queue = j.queue[1:]
	job()
	return true
}

func (*jobs) Fire(timers func())   { timers() }
func (j *jobs) Settle()            { j.settled++ }
func (j *jobs) Arm() bool          { return true }
func (j *jobs) NeedsPolling() bool { return len(j.queue) > 0 }
func (j *jobs) Urgent() bool       { return j.urgent }
func (*jobs) Receiving() bool      { return false }

func (j *jobs) completeSoon(c *Completion) { j.queue = append(j.queue, func() { j.Complete(c) }) }

type conditionFunc func() bool

func (f conditionFunc) Done() bool { return f() }

func pending() *Completion { return &Completion{pending: true} }

func start(t *testing.T, simulation Scheduler) (*jobs, context.Context) {
	j := new(jobs)
	require.NoError(t, j.Init(j, Config{Simulation: simulation}))
	j.Start()
	t.Cleanup(func() { _ = j.Close() })
	return j, t.Context()
}

// startLocked returns with the lock, which the thread has never had.
func startLocked(t *testing.T, config Config) *jobs {
	j := new(jobs)
	require.NoError(t, j.Init(j, config))
	j.Lock()
	j.Start()
	t.Cleanup(func() { _ = j.Close() })
	return j
}

// lockWhen returns with the lock, once the loop is in some state.
func (j *jobs) lockWhen(state func() bool) {
	for j.mutex.Lock(); !state(); j.mutex.Lock() {
		j.mutex.Unlock()
		time.Sleep(time.Millisecond)
	}
}

// waitInTurn waits for conditions in a goroutine, as WaitAll does: without Unlock between them.
func (j *jobs) waitInTurn(ctx context.Context, conditions ...Condition) <-chan error {
	done := make(chan error, 1)
	go func() {
		j.Lock()
		defer j.Unlock()
		var err error
		for _, c := range conditions {
			err = j.Wait(ctx, c)
		}
		done <- err
	}()
	return done
}

func receive[T any](t *testing.T, c <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-c:
	case <-time.After(15 * time.Second):
		t.Fatal("nobody makes progress")
	}
	return value
}

func TestTheThreadWakesForWorkAndTimersLeftBehind(t *testing.T) {
	j, _ := start(t, nil)
	done := make(chan bool, 1)
	finish := func() { done <- true }
	for _, leave := range []func(){
		func() { j.queue = append(j.queue, finish) },
		func() { j.SetTimer(&Timer{Fire: finish}, j.ReadClock().Add(time.Millisecond)) },
	} {
		j.lockWhen(func() bool { return j.thread.state == onDescriptors && j.thread.wakeAt == proto.Never })
		leave()
		j.Unlock()
		receive(t, done)
	}
}

func TestTheThreadTicksSlowlyUnlessWorkIsUrgent(t *testing.T) {
	j, _ := start(t, nil)
	intervalAfter := func(urgent bool) time.Duration {
		j.Lock()
		j.urgent = urgent
		j.Hurry()
		j.Unlock()
		j.Lock()
		defer j.Unlock()
		return j.thread.interval
	}
	require.Equal(t, slowTick, intervalAfter(false))
	require.Less(t, intervalAfter(true), 2*tick)

	j.Lock()
	j.urgent, j.queue = false, append(j.queue, func() {})
	j.Unlock()
	j.lockWhen(func() bool { return j.thread.interval == slowTick })
	j.Unlock()
}

// Asleep on the links it would be woken by each of the program's messages, and again to acknowledge them.
func TestTheThreadGoesBackToSlowTicksOnceTheApplicationCalls(t *testing.T) {
	j, _ := start(t, nil)
	j.lockWhen(func() bool { return j.thread.state == onDescriptors })
	defer j.Unlock()
	j.Loop.Poll()
	for _, want := range []threadState{periodic, onDescriptors} {
		state, _ := j.pollForApplication()
		require.Equal(t, want, state)
	}
}

func TestAParkedWaiterWakesThoughThePollerWaitsAgain(t *testing.T) {
	j, ctx := start(t, nil)
	first, second, met := pending(), pending(), false
	poller := j.waitInTurn(ctx, first, second)
	j.lockWhen(func() bool { return j.waiters.polling })
	parked := j.waitInTurn(ctx, conditionFunc(func() bool { return met }))
	j.Unlock()
	j.lockWhen(func() bool { return j.waiters.parked.Len() == 1 && j.waiters.sleeping })
	j.queue = append(j.queue, func() {
		j.Complete(first)
		met = true
	})
	j.Unlock()
	assert.NoError(t, receive(t, parked))
	j.Lock()
	j.completeSoon(second)
	j.Unlock()
	assert.NoError(t, receive(t, poller))
}

func TestASlowFunctionOfTheApplicationHoldsUpNoWaiter(t *testing.T) {
	for _, run := range []func(*Loop, func()){(*Loop).Defer, (*Loop).Callback} {
		j, ctx := start(t, nil)
		c := pending()
		waiter := j.waitInTurn(ctx, c)
		j.lockWhen(func() bool { return j.waiters.sleeping })
		j.completeSoon(c)
		ran := false
		run(&j.Loop, func() { ran = assert.NoError(t, <-waiter) })
		j.AwaitCallbacks()
		j.Unlock()
		require.True(t, ran)
	}
}

func TestCloseEndsEveryWait(t *testing.T) {
	j, ctx := start(t, nil)
	waiters := []<-chan error{j.waitInTurn(ctx, pending()), j.waitInTurn(ctx, pending()), j.waitInTurn(ctx, pending())}
	j.lockWhen(func() bool { return j.waiters.parked.Len() == 2 })
	j.Unlock()
	require.NoError(t, j.Close())
	for _, w := range waiters {
		assert.ErrorIs(t, receive(t, w), ErrClosed)
	}
	assert.ErrorIs(t, j.Close(), ErrClosed)
}

// sleepless is a Scheduler that counts sleeps, and whose Yield lasts until another goroutine is done.
type sleepless struct {
	now    proto.Time
	sleeps int
	done   chan struct{}
}

func (s *sleepless) Now() proto.Time  { return s.now }
func (*sleepless) Wake()              {}
func (s *sleepless) Sleep(proto.Time) { s.sleeps++ }
func (s *sleepless) Yield()           { <-s.done }

func TestAWaiterSeesWhatWasDoneOrLeftWhileItSteppedAside(t *testing.T) {
	for _, intrude := range []func(*jobs, *Completion){(*jobs).completeSoon, func(j *jobs, c *Completion) { j.Complete(c) }} {
		scheduler := &sleepless{done: make(chan struct{})}
		j, ctx := start(t, scheduler)
		c, intruded := pending(), false
		j.Lock()
		require.NoError(t, j.Wait(ctx, conditionFunc(func() bool {
			if j.waiters.polling && !intruded {
				intruded = true
				go func() {
					defer close(scheduler.done)
					j.Lock()
					intrude(j, c)
					j.Unlock()
				}()
				for j.wanted.Load() == 0 {
					runtime.Gosched()
				}
			}
			return c.Done()
		})))
		j.Unlock()
		require.Zero(t, scheduler.sleeps, "nobody would have woken it")
	}
}

func TestUnlockSettlesOnlyWhenAsked(t *testing.T) {
	j, _ := start(t, new(sleepless))
	for _, ask := range []bool{false, true, false} {
		j.Lock()
		if ask {
			j.Unsettle()
		}
		j.Unlock()
	}
	require.Equal(t, 1, j.settled)
}

func TestTimersFireOnceAndOnTime(t *testing.T) {
	clock := new(sleepless)
	j, _ := start(t, clock)
	var fired []proto.Time
	note := func() { fired = append(fired, j.Now()) }
	moved, advanced, stopped := &Timer{Fire: note}, &Timer{Fire: note}, &Timer{Fire: note}
	j.SetTimer(moved, 2)
	j.SetTimer(moved, 7)
	j.SetTimer(advanced, 9)
	j.AdvanceTimer(advanced, 4)
	j.AdvanceTimer(advanced, 5)
	j.SetTimer(stopped, 1)
	stopped.Stop()
	for ; clock.now < 12; clock.now++ {
		j.ReadClock()
		j.Loop.Poll()
	}
	require.Equal(t, []proto.Time{4, 7}, fired)
	require.Equal(t, proto.Never, j.timers.deadline)
}

func TestAmongTooManyRanksTheThreadWaitsForTheLockInsteadOfTicking(t *testing.T) {
	j := startLocked(t, Config{Oversubscribed: true})
	done := make(chan bool, 1)
	require.Eventually(t, func() bool {
		stacks := make([]byte, 1<<20)
		return regexp.MustCompile(`Mutex\)\.Lock\(.*\n.*\n.*lockForThread`).Match(stacks[:runtime.Stack(stacks, true)])
	}, 15*time.Second, 10*time.Millisecond)
	j.queue = append(j.queue, func() { done <- true })
	j.Unlock()
	receive(t, done)
}

func TestTicksAreCalledOffOnlyWhileThatSparesThem(t *testing.T) {
	j := startLocked(t, Config{})
	defer j.Unlock()
	calledOff := func() bool {
		for _, j.urgent = range []bool{true, false} {
			j.Hurry()
			if j.thread.recheck {
				j.checkUrgency()
			}
		}
		return j.thread.interval == slowTick
	}
	require.False(t, calledOff(), "no tick has been in vain")
	j.pollForApplication()
	for range 3 * maxCallOffs {
		require.True(t, calledOff())
		j.thread.calledOff -= proto.Time(2 * tick) // the program computes
	}
	for range maxCallOffs {
		require.True(t, calledOff())
		j.thread.calledOff += proto.Time(time.Hour) // it is back at once
	}
	require.False(t, calledOff())
}
