package xmpi

import (
	"context"
	"math"

	"github.com/xmpi-go/xmpi/core"
)

// Request is an operation under way. It stays valid once complete, and any number of goroutines
// may wait for it. A nil Request is complete.
type Request struct {
	// operation is &released once it has succeeded and been reported. So a request that the program
	// drops is a fifth of the garbage.
	*operation
	session            *Session
	unit               int   // of a receive: the bytes in an element; or recycled
	waiters            int32 // goroutines that wait for the operation, and may have given up the lock
	source, tag, bytes int32 // its status, once it is released
}

// operation is what a request needs while it is under way.
type operation struct {
	core     core.Request
	receiver *Comm // of a receive, whose status names a message
	more     *requestExtras
}

// released is complete, and never written.
var released operation

// requestExtras is what few requests need.
type requestExtras struct {
	start    func(*core.Request) // of a persistent request; runs under the engine's lock
	inactive bool                // persistent, and not started since it was last reported
	cancel   func()              // replaces the engine's; runs without the lock
	status   *Status             // of a request of the application's own
	reported bool                // its error has been returned to someone
	freed    bool

	observed  bool // its continuation is set
	done      chan struct{}
	callbacks []func(Status)
}

// requestWith returns a request that keeps its operation. It needs no lock.
func (s *Session) requestWith(more requestExtras) *Request {
	return &Request{operation: &operation{more: &more}, session: s}
}

func (r *Request) extras() *requestExtras {
	if r.more == nil {
		r.more = new(requestExtras)
	}
	return r.more
}

// Wait waits for the request, and returns its status and the error in it. If ctx ends first it
// returns the context's error, and the request goes on.
func (r *Request) Wait(ctx context.Context) (Status, error) {
	if r == nil {
		return emptyStatus(&core.Status{}), nil
	}
	e := r.session.engine
	e.Lock()
	defer e.Unlock()
	if err := r.wait(ctx); err != nil {
		return Status{}, err
	}
	status := r.report()
	return status, status.Err
}

// wait returns when the request is not underWay.
func (r *Request) wait(ctx context.Context) error {
	if r.core.Done() {
		r.session.engine.Flush()
		return nil
	}
	var until core.Condition = &r.core
	if r.keepsPending() {
		until = (*interruptible)(r)
	}
	r.waiters++
	err := r.session.engine.Wait(ctx, until)
	r.waiters--
	return err
}

type interruptible Request

func (r *interruptible) Done() bool { return !underWay((*Request)(r)) }

// Test is Wait without the wait. It reports whether the request is complete.
func (r *Request) Test() (Status, bool, error) {
	if r == nil {
		return emptyStatus(&core.Status{}), true, nil
	}
	e := r.session.engine
	e.Lock()
	defer e.Unlock()
	if done, err := test(e, &r.core); !done && (err != nil || underWay(r)) {
		return Status{}, false, err
	}
	status := r.report()
	return status, r.core.Done(), status.Err
}

// test reports whether a condition holds, at the latest after one round of progress.
func test(e *core.Engine, condition core.Condition) (bool, error) {
	e.Flush()
	if condition.Done() {
		return true, nil
	}
	err := e.Progress()
	return condition.Done(), err
}

// Status returns the status of a complete request, as after WaitAll. It makes no progress, and
// reports false while the request is under way; the status then holds ErrPending, if that applies.
func (r *Request) Status() (Status, bool) {
	if r == nil {
		return emptyStatus(&core.Status{}), true
	}
	e := r.session.engine
	e.Lock()
	defer e.Unlock()
	if !r.core.Done() {
		return Status{Err: r.interrupted()}, false
	}
	return r.status(), true
}

func (r *Request) status() Status {
	switch {
	case r.operation == &released:
		return Status{Source: int(r.source), Tag: int(r.tag), Count: elements(int(r.bytes), r.unit), Bytes: int(r.bytes)}
	case r.receiver != nil:
		return r.receiver.status(&r.core.Status, r.unit)
	case r.more != nil && r.more.status != nil:
		return *r.more.status
	default:
		return emptyStatus(&r.core.Status)
	}
}

// report returns the status of a request that is not underWay. If it is complete, a persistent one
// then has no more news.
func (r *Request) report() Status {
	if !r.core.Done() {
		return Status{Source: AnySource, Tag: AnyTag, Err: r.interrupted()}
	}
	r.retire()
	return r.status()
}

func (r *Request) retire() {
	switch {
	case r.persistent():
		r.more.inactive = true
	case r.core.Status.Err != nil:
		r.extras().reported = true
	case r.operation != &released && r.reusable() && !r.core.Status.Cancelled && r.core.Status.Size <= math.MaxInt32:
		r.release()
	}
}

// Cancel tries to cancel the request. It must still be waited for, and Status.Cancelled then tells
// whether it was. A receive can be cancelled until it is matched, and so can a send that is waiting
// to be matched.
func (r *Request) Cancel() {
	if r == nil {
		return
	}
	var cancel func()
	e := r.session.engine
	e.Lock()
	switch {
	case r.core.Done():
	case r.more != nil && r.more.cancel != nil:
		cancel = r.more.cancel
	default:
		e.Cancel(&r.core)
	}
	e.Unlock()
	if cancel != nil {
		cancel()
	}
}
