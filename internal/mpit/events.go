package mpit

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/core"
)

// Event is a stage that requests reach.
type Event struct {
	Info
	Stage core.Stage
	// Elements are the fields of a TraceEvent that the stage fills.
	Elements []Element
}

// Element is one number of an event.
type Element struct {
	Name string
	Of   func(*core.TraceEvent) int
}

var (
	identity = []Element{
		{"id", func(e *core.TraceEvent) int { return int(e.ID) }},
		{"operation", func(e *core.TraceEvent) int { return int(e.Operation) }},
	}
	envelope = slices.Concat(identity, []Element{
		{"peer", func(e *core.TraceEvent) int { return e.Peer }},
		{"tag", func(e *core.TraceEvent) int { return e.Tag }},
		{"bytes", func(e *core.TraceEvent) int { return e.Size }},
		{"context", func(e *core.TraceEvent) int { return int(e.Context) }},
	})
	outcome = slices.Concat(identity, []Element{
		{"cancelled", func(e *core.TraceEvent) int { return flag(e.Cancelled) }},
		{"failed", func(e *core.TraceEvent) int { return flag(e.Err != nil) }},
	})
)

func flag(set bool) int {
	if set {
		return 1
	}
	return 0
}

// Events lists them all.
var Events = []*Event{
	{Info{"request_posted", "The engine has taken a send or a receive", requests}, core.StagePosted, envelope},
	{Info{"request_matched", "A receive has its message, or a send has heard of its receive", requests}, core.StageMatched, envelope},
	{Info{"request_transferring", "A request's bytes are too many for one step, and have begun to move", requests}, core.StageTransferring, identity},
	{Info{"request_completed", "A request is complete", requests}, core.StageCompleted, outcome},
}

// Now returns the time of events. It is CLOCK_MONOTONIC, as MPI_Wtime is.
func Now() time.Duration {
	at, clock := epoch()
	return clock + time.Since(at)
}

// epoch lets Now do without a system call.
var epoch = sync.OnceValues(func() (time.Time, time.Duration) {
	var clock unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &clock) // every kernel has it
	return time.Now(), time.Duration(clock.Nano())
})

// EventInstance is an event that has happened.
type EventInstance struct {
	core.TraceEvent
	Time time.Duration
}

// MaxQueued is how many events an EventQueue holds. It counts the later ones as dropped.
const MaxQueued = 1 << 16

// EventQueue keeps events, in order, for a reader that may take its time and call xmpi. The zero
// EventQueue listens for none.
type EventQueue struct {
	due atomic.Bool

	// The rank's mutex guards the rest.
	events    []*Event
	instances []EventInstance
	dropped   map[*Event]int
}

// Listen has the queue keep these events from now on, and no others. While any queue listens, short
// messages are slower.
func (q *EventQueue) Listen(events ...*Event) {
	rank.Lock()
	q.events = slices.Clone(events)
	rank.listeners = slices.DeleteFunc(rank.listeners, func(other *EventQueue) bool { return other == q })
	if len(events) > 0 {
		rank.listeners = append(rank.listeners, q)
	}
	rank.Unlock()
	update()
}

// Due reports whether Take has something to return. It takes no lock.
func (q *EventQueue) Due() bool { return q.due.Load() }

// Take empties the queue. It also returns how many of each event came after those, and found no room.
func (q *EventQueue) Take() (instances []EventInstance, dropped map[*Event]int) {
	rank.Lock()
	defer rank.Unlock()
	instances, dropped, q.instances, q.dropped = q.instances, q.dropped, nil, nil
	q.due.Store(false)
	return instances, dropped
}

// raise is the engine's hook.
func raise(e core.TraceEvent) {
	rank.Lock()
	defer rank.Unlock()
	for _, q := range rank.listeners {
		if i := slices.IndexFunc(q.events, func(event *Event) bool { return event.Stage == e.Stage }); i >= 0 {
			q.add(q.events[i], e)
		}
	}
}

func (q *EventQueue) add(event *Event, e core.TraceEvent) {
	switch {
	case len(q.instances) < MaxQueued:
		q.instances = append(q.instances, EventInstance{e, Now()})
		q.due.Store(true)
	case q.dropped == nil:
		q.dropped = map[*Event]int{event: 1}
	default:
		q.dropped[event]++
	}
}
