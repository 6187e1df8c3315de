package xmpi

import (
	"fmt"

	"github.com/xmpi-go/xmpi/core"
)

// persistent returns an inactive request. Each Start calls start, under the engine's lock.
func (s *Session) persistent(start func(*core.Request)) *Request {
	return s.requestWith(requestExtras{start: start, inactive: true})
}

func (r *Request) persistent() bool { return r.more != nil && r.more.start != nil }

// active reports whether the request has an outcome to come, or one that it has not reported.
func (r *Request) active() bool { return r != nil && (r.more == nil || !r.more.inactive) }

// Start starts a persistent request, which must not be under way.
func (r *Request) Start() error { return StartAll([]*Request{r}) }

// StartAll starts persistent requests, in order. If one cannot be started, none after it is.
func StartAll(requests []*Request) error {
	s, err := sessionOf(requests)
	if s == nil {
		if err == nil && len(requests) > 0 {
			err = errNotPersistent
		}
		return err
	}
	if err := s.usable(); err != nil {
		return err
	}
	s.engine.Lock()
	defer s.engine.Unlock()
	for _, r := range requests {
		if err := r.restart(); err != nil {
			return err
		}
	}
	return nil
}

var errNotPersistent = fmt.Errorf("%w: only a persistent request can be started", ErrRequest)

func (r *Request) restart() error {
	switch {
	case r == nil || !r.persistent():
		return errNotPersistent
	case !r.core.Reusable():
		return fmt.Errorf("%w: it is under way already", ErrRequest)
	case r.more.freed:
		return fmt.Errorf("%w: it was freed", ErrRequest)
	}
	r.more.inactive = false
	r.more.start(&r.core)
	if r.more.observed {
		r.session.engine.Then(&r.core, (*observer)(r))
	}
	return nil
}

// NewRequest returns a request for work of the application's own, which can be waited for beside
// any other, and the function that completes it; only the first call of that counts. Cancel calls
// cancel, which may be nil, and which should lead to completion.
func (s *Session) NewRequest(cancel func()) (r *Request, complete func(Status)) {
	if cancel == nil {
		cancel = func() {}
	}
	r = s.requestWith(requestExtras{cancel: cancel})
	r.core.Start()
	return r, func(status Status) {
		s.engine.Lock()
		defer s.engine.Unlock()
		if !r.core.Done() {
			r.more.status, r.core.Status.Err = &status, status.Err
			s.engine.Complete(&r.core)
		}
	}
}
