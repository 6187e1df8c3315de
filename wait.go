package xmpi

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/xmpi-go/xmpi/core"
)

// sessionOf returns the session of the requests; nil if all are nil.
func sessionOf(requests []*Request) (s *Session, err error) {
	for _, r := range requests {
		if r == nil || r.session == s {
			continue
		}
		if s != nil {
			return nil, fmt.Errorf("%w: requests of different sessions cannot be used together", ErrRequest)
		}
		s = r.session
	}
	return s, nil
}

// WaitAll waits for all the requests, and returns their errors joined. Each one's Status has the
// rest. If ctx ends first it returns the context's error, and the requests go on.
func WaitAll(ctx context.Context, requests []*Request) error {
	s, err := sessionOf(requests)
	if s == nil {
		return err
	}
	s.engine.Lock()
	defer s.engine.Unlock()
	s.engine.Flush()
	for again := true; again; {
		for _, r := range requests {
			if underWay(r) {
				if err := r.wait(ctx); err != nil {
					return err
				}
			}
		}
		// A receive that a failure had interrupted may have been matched since.
		again = len(s.engine.Failures()) > 0 && !allOf(requests).Done()
	}
	return reportAll(requests)
}

// TestAll is WaitAll without the wait. It reports whether all the requests are complete.
func TestAll(requests []*Request) (bool, error) {
	s, err := sessionOf(requests)
	if s == nil {
		return err == nil, err
	}
	s.engine.Lock()
	defer s.engine.Unlock()
	if done, err := test(s.engine, allOf(requests)); !done {
		return false, err
	}
	err = reportAll(requests)
	return err == nil || !errors.Is(err, ErrPending), err
}

func reportAll(requests []*Request) error {
	var errs []error
	for _, r := range requests {
		switch {
		case !r.active():
		case !r.core.Done():
			errs = append(errs, r.interrupted())
		default:
			r.retire()
			if r.core.Status.Err != nil {
				errs = append(errs, r.core.Status.Err)
			}
		}
	}
	return errors.Join(errs...)
}

// Completion is one request of several that has completed.
type Completion struct {
	Index int // in the slice
	Status
}

// WaitAny waits for one of the requests, and returns it with the error in its status. So that it is
// not returned again, its place in the slice becomes nil, unless it is persistent or the error is
// ErrPending. When none is left to wait for, Index is Undefined.
func WaitAny(ctx context.Context, requests []*Request) (Completion, error) {
	done, _, err := some(requests, 1, func(e *core.Engine) (bool, error) { return true, e.Wait(ctx, anyOf(requests)) })
	return only(done), err
}

// TestAny is WaitAny without the wait. It reports whether WaitAny would have returned.
func TestAny(requests []*Request) (Completion, bool, error) {
	done, ok, err := some(requests, 1, func(e *core.Engine) (bool, error) { return test(e, anyOf(requests)) })
	return only(done), ok, err
}

// WaitSome is WaitAny for all the requests that are complete once one is, with their errors joined.
// It returns none when none is left to wait for.
func WaitSome(ctx context.Context, requests []*Request) ([]Completion, error) {
	done, _, err := some(requests, len(requests), func(e *core.Engine) (bool, error) {
		// Progress first, or a request that is always complete would hide the others.
		_ = e.Progress() // Wait fails for the same reason, if it has to wait
		return true, e.Wait(ctx, anyOf(requests))
	})
	return done, err
}

// TestSome is WaitSome without the wait. It reports whether WaitSome would have returned.
func TestSome(requests []*Request) ([]Completion, bool, error) {
	return some(requests, len(requests), func(e *core.Engine) (bool, error) {
		if err := e.Progress(); !anyOf(requests).Done() {
			return false, err
		}
		return true, nil
	})
}

func only(done []Completion) Completion {
	if len(done) == 0 {
		return Completion{Undefined, emptyStatus(&core.Status{})}
	}
	return done[0]
}

// some reports at most limit complete requests, if await finds that anyOf them holds.
func some(requests []*Request, limit int, await func(*core.Engine) (bool, error)) (done []Completion, ok bool, err error) {
	s, err := sessionOf(requests)
	if s == nil {
		return nil, err == nil, err
	}
	s.engine.Lock()
	defer s.engine.Unlock()
	if ok, err := await(s.engine); !ok || err != nil {
		return nil, false, err
	}
	var errs []error
	for i, r := range requests {
		if !finished(r) {
			continue
		}
		if !r.persistent() && r.core.Done() {
			requests[i] = nil
		}
		status := r.report()
		done, errs = append(done, Completion{i, status}), append(errs, status.Err)
		if len(done) == limit {
			break
		}
	}
	return done, true, errors.Join(errs...)
}

// underWay reports whether the request is worth waiting for.
func underWay(r *Request) bool { return r != nil && !r.core.Done() && r.interrupted() == nil }
func finished(r *Request) bool { return r.active() && !underWay(r) }

type allOf []*Request

func (a allOf) Done() bool { return !slices.ContainsFunc(a, underWay) }

// anyOf also holds when there is nothing to wait for.
type anyOf []*Request

func (a anyOf) Done() bool { return slices.ContainsFunc(a, finished) || allOf(a).Done() }
