package coll

import (
	"context"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
)

// Schedule runs one rank's part of one collective. Take one from Comm.Plan, call the method of one
// collective, and then Run, Start or Persist.
type Schedule struct {
	planner
	checked bool // see CheckSizes

	sequence *sequence
	call     uint32 // its number there
	tag      int
	next     int // the step to take
	awaited  int // the first step that the current wait has not seen complete
	err      error

	request  *core.Request // completes with a schedule that runs in the background
	reusable bool

	slot  int  // in mismatches.running
	ticks uint // since it began
}

const (
	// maxSpare and maxSpareSteps bound the schedules that are kept for reuse.
	maxSpare      = 16
	maxSpareSteps = 4096
)

// Plan returns an empty schedule.
func (c *Comm) Plan() *Schedule {
	p := c.runtime
	if p.sequences == nil {
		p.listen()
	}
	last := len(p.spare) - 1
	if last < 0 {
		return &Schedule{planner: planner{stepList: stepList{Comm: c}}}
	}
	s := p.spare[last]
	p.spare, s.Comm = p.spare[:last], c
	return s
}

// recycle lets go of the caller's memory, and keeps the schedule's own for the next.
func (s *Schedule) recycle() {
	p := s.runtime
	for i, memory := range s.scratchMemory {
		p.give(memory)
		s.scratchMemory[i] = nil
	}
	if p.sharer == &s.stepList {
		p.sharer, s.slots = nil, slots{}
	}
	if len(p.spare) == maxSpare || cap(s.steps) > maxSpareSteps {
		return
	}
	clear(s.steps)
	if len(s.lists) > 0 {
		clear(s.lists)
		s.lists = s.lists[:0]
	}
	s.steps, s.scratchMemory, s.inUse, s.awaitedTo, s.transfers = s.steps[:0], s.scratchMemory[:0], 0, 0, 0
	s.size, s.signature, s.sparse, s.checked = 0, 0, false, false
	s.Comm, s.reduction, s.sequence, s.request, s.reusable = nil, Reduction{}, nil, nil, false
	p.spare = append(p.spare, s)
}

// Run runs the schedule to its end, and gives it up. If ctx ends first, this rank abandons the
// collective. Either way none of the caller's memory is in use on return.
func (s *Schedule) Run(ctx context.Context) error {
	s.commit()
	err := s.run(ctx)
	if s.idle() {
		s.recycle()
	}
	return err
}

func (s *Schedule) run(ctx context.Context) error {
	e := s.runtime.Engine
	s.begin(&s.blocking)
	if err := ctx.Err(); err != nil {
		s.fail(err)
	}
	for {
		blocker := s.advance()
		if s.next == len(s.steps) {
			break
		}
		if blocker == nil {
			s.combineUnlocked()
			continue
		}
		if s.err != nil {
			if err := e.Wait(context.WithoutCancel(ctx), blocker); err != nil {
				s.end()
				return s.err // the engine has closed, and touches no memory any more
			}
		} else if err := e.Wait(ctx, blocker); err != nil {
			s.fail(err)
		}
	}
	s.end()
	e.Flush()
	return s.err
}

// Start starts the schedule, and gives it up. It advances whenever the engine does, and its end
// completes r.
func (s *Schedule) Start(r *core.Request) {
	s.commit()
	s.start(r, &s.nonblocking)
}

// Persist returns a function that is Start, and can be called again after each completion. Ranks
// call Persist in the order of their other collectives, but may start in any order.
func (s *Schedule) Persist() (start func(*core.Request)) {
	s.persistent++
	s.commit()
	s.reusable = true
	s.unstageWhenCollected()
	starts := &sequence{id: persistentForm | s.persistent&numberMask}
	return func(r *core.Request) { s.start(r, &starts) }
}

// begin makes the schedule the next call of a sequence, which lasts as long as its holder.
func (s *Schedule) begin(holder **sequence) {
	q := *holder
	q.calls++
	s.sequence, s.call, s.tag = q, q.calls, q.tag(q.calls, s.signature)
	s.next, s.err = 0, nil
	if s.checked {
		s.runtime.watch(s, holder)
	}
}

func (s *Schedule) end() {
	if s.checked {
		s.runtime.unwatch(s)
	}
}

func (s *Schedule) start(r *core.Request, holder **sequence) {
	e := s.runtime.Engine
	r.Start()
	s.request = r
	s.begin(holder)
	s.Continue(nil)
	e.Flush()
}

// Continue takes a schedule in the background as far as it can go.
func (s *Schedule) Continue(*core.Request) {
	e := s.runtime.Engine
	switch blocker := s.advance(); {
	case blocker != nil:
		e.Then(blocker, s)
	case s.next < len(s.steps):
		e.Defer(func() {
			e.Lock()
			s.combineUnlocked()
			s.Continue(nil)
			e.Flush()
			e.Unlock()
		})
	default:
		s.end()
		s.request.Status.Err = s.err
		e.Complete(s.request)
		if s.reusable {
			s.discardPages()
		} else {
			s.recycle()
		}
	}
}

// advance takes steps until it has to wait for the request that it returns, until the next calls a
// function of the application, or to the end.
func (s *Schedule) advance() (blocker *core.Request) {
	e := s.runtime.Engine
	for ; s.next < len(s.steps); s.next++ {
		step := &s.steps[s.next]
		switch {
		case step.kind == awaiting:
			if blocker := s.collect(step.x, step.y); blocker != nil {
				return blocker
			}
		case s.err != nil:
			s.skipStep(step)
		case step.kind == sending:
			if step.data.Layout != nil || !e.Inject(int(step.peer), s.context, s.tag, step.data.Bytes()) {
				e.Send(step.begin(e), int(step.peer), s.context, s.tag, step.data, step.mode)
			}
		case step.kind == receiving:
			e.Recv(step.begin(e), int(step.peer), s.context, s.tag, s.room(step))
		case step.kind == moving:
			if step.data.Size >= minShared {
				e.Flush() // what was sent travels meanwhile
			}
			s.fail(step.move(step))
		case s.reduction.user:
			e.Flush()
			return nil
		default:
			if step.data.Size > maxCached {
				e.Flush() // what was sent travels meanwhile
			}
			s.fail(s.reduction.Apply(&step.data, &step.a, &step.b))
		}
	}
	return nil
}

// room returns where a step receives. A poisoned message has a byte, and must not seem too long.
func (s *Schedule) room(step *step) Buffer {
	if step.data.Size == 0 {
		return datatype.Of(s.runtime.discard[:])
	}
	return step.data
}

func (s *step) begin(e *core.Engine) *core.Request {
	s.busy = true
	if s.request == nil {
		s.request = e.NewRequest()
	}
	return s.request
}

// collect takes in the transfers among some steps, or returns the first that is still under way.
func (s *Schedule) collect(from, to int) (blocker *core.Request) {
	for i := max(from, s.awaited); i < to; i++ {
		step := &s.steps[i]
		if !step.busy {
			continue
		}
		r := step.request
		if !r.Done() {
			s.awaited = i
			return r
		}
		step.busy = false
		if status := &r.Status; status.Err != nil || status.Cancelled || step.kind == receiving && status.Size != step.data.Size {
			s.stepError(step, status)
		}
		if !s.reusable {
			s.runtime.Engine.Recycle(r)
			step.request = nil
		}
	}
	s.awaited = 0
	return nil
}

// combineUnlocked takes a step that calls the application, which may call xmpi.
func (s *Schedule) combineUnlocked() {
	s.fail(s.applyUnlocked(&s.steps[s.next]))
	s.next++
}

func (s *Schedule) applyUnlocked(step *step) error {
	s.runtime.Engine.Unlock()
	defer s.runtime.Engine.Lock()
	return s.reduction.Apply(&step.data, &step.a, &step.b)
}
