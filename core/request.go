package core

import (
	"github.com/xmpi-go/xmpi/core/internal/match"
	"github.com/xmpi-go/xmpi/core/internal/progress"
	"github.com/xmpi-go/xmpi/core/internal/rndv"
	"github.com/xmpi-go/xmpi/internal/mpi/group"
	"github.com/xmpi-go/xmpi/internal/pool"
)

// Status is the outcome of a request.
type Status struct {
	Source    int // of a received message
	Tag       int
	Size      int // bytes stored
	Cancelled bool
	Err       error
}

// Request is one operation. Its memory is the caller's, so layers above embed it and allocate
// nothing more. It must stay in place until it is Done and its continuation has run, and may then
// be used again.
type Request struct {
	// Status is valid once the request is Done.
	Status Status
	// Among may be set before a receive from Any, to the ranks whose failure ends it. With nil,
	// that of no rank does.
	Among *group.Group

	// node is queued while a receive is unmatched. Of a send that waits, it has the envelope.
	node   match.Node[Request]
	buffer Buffer
	send   *rndv.Send // while a send may still be cancelled
	then   Continuation

	completion progress.Completion
	stage      Stage // zero unless it is under way and traced
	operation  Operation
	traceID    uint32
}

// Continuation is what a layer above does next when a request completes. It runs under the lock,
// between the engine's own steps, and may start operations but not wait.
type Continuation interface{ Continue(*Request) }

// matchObserver is the Continuation of a send that also wants to hear, once or more, that its
// receiver has begun to fetch it.
type matchObserver interface{ Matched() }

// Done reports whether the request has completed. The zero Request has.
func (r *Request) Done() bool { return r.completion.Done() }

// Reusable reports whether the request is Done and its continuation has run.
func (r *Request) Reusable() bool { return r.Done() && r.then == nil }

// Unmatched reports whether the request is a receive that no message has matched yet.
func (r *Request) Unmatched() bool { return r.node.Queued() }

// Start marks a request as under way, for operations that a layer above ends with Complete.
func (r *Request) Start() {
	r.Status = Status{}
	r.completion.Start()
}

// fail keeps the first error of a request.
func (r *Request) fail(err error) {
	if r.Status.Err == nil {
		r.Status.Err = err
	}
}

// store puts some of a message into a receive's buffer, leaving out what does not fit.
func (r *Request) store(offset int, data []byte) {
	if n := min(len(data), r.buffer.Size-offset); n > 0 {
		r.fail(r.buffer.Unpack(offset, data[:n]))
	}
}

// requests completes an engine's requests, and runs their continuations. It is the rndv.Client.
type requests struct {
	loop   *progress.Loop
	tracer *tracer
	ready  pool.Queue[*Request] // complete, with a continuation to run
	pool   pool.Of[Request]
}

func (s *requests) complete(r *Request) {
	s.tracer.reached(r, StageCompleted)
	r.buffer, r.send = Buffer{}, nil
	s.loop.Complete(&r.completion)
	if r.then != nil {
		s.schedule(r)
	}
}

func (s *requests) schedule(r *Request) {
	s.ready.Push(r)
	s.loop.Unsettle()
}

func (s *requests) finish(r *Request, err error) {
	r.fail(err)
	s.complete(r)
}

func (s *requests) runContinuations() {
	for s.ready.Len() > 0 {
		r := s.ready.Pop()
		next := r.then
		r.then = nil
		next.Continue(r)
	}
}

func (*requests) Buffer(owner any) *Buffer { return &owner.(*Request).buffer }

func (*requests) Failed(owner any, err error) { owner.(*Request).fail(err) }

func (s *requests) Finished(owner any) { s.complete(owner.(*Request)) }

func (s *requests) Matched(owner any, moving bool) {
	r := owner.(*Request)
	r.send = nil
	s.tracer.reached(r, StageMatched)
	if moving {
		s.tracer.reached(r, StageTransferring)
	}
	if observer, ok := r.then.(matchObserver); ok {
		observer.Matched()
	}
}

// Continue recycles a detached request.
func (s *requests) Continue(r *Request) { s.pool.Put(r) }

// Complete ends a request with the Status that it holds.
func (e *Engine) Complete(r *Request) { e.requests.complete(r) }

// Then runs next once, when r completes, or shortly if it has. A request has one continuation at
// a time.
func (e *Engine) Then(r *Request, next Continuation) {
	r.then = next
	e.loop.Hurry()
	if r.Done() {
		e.requests.schedule(r)
	}
}

// follow is Then, but runs next at once if r is complete. That keeps a burst open, which a
// continuation that is due would end.
func (e *Engine) follow(r *Request, next Continuation) {
	if r.Done() {
		next.Continue(r)
	} else {
		r.then = next
	}
}

// Soon runs a function as a continuation: under the lock, but outside any handler.
func (e *Engine) Soon(run func()) { e.Then(new(Request), continuationFunc(run)) }

type continuationFunc func()

func (f continuationFunc) Continue(*Request) { f() }

// NewRequest returns a request from a pool.
func (e *Engine) NewRequest() *Request { return e.requests.pool.Get() }

// Recycle takes back a request from NewRequest. One that is under way is detached: nobody may look
// at it again, and it is taken back when it completes.
func (e *Engine) Recycle(r *Request) {
	if r.Done() {
		e.requests.pool.Put(r)
	} else {
		r.then = &e.requests
	}
}
