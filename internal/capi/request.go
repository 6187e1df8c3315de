package capi

import (
	"sync"

	"github.com/xmpi-go/xmpi"
)

// request is the place of a request handle. A program may have millions.
type request struct {
	*xmpi.Request
	owner *object
	more  *requestExtras // nil for a plain send or receive
}

// requestExtras is what few requests need.
type requestExtras struct {
	hooks      hooks
	persistent *xmpi.Request // what Start starts, or nil
	inactive   bool          // persistent, and not started since it was last reported
	into       *dtype        // of a receive, if it is scattered
}

func (r *request) extras() (extras requestExtras) {
	if r.more != nil {
		extras = *r.more
	}
	return extras
}

func (r *request) setHooks(h hooks) {
	old := r.extras()
	r.more = &requestExtras{hooks: h, persistent: old.persistent, inactive: old.inactive}
}

// hooks is what C adds to a request's life.
type hooks interface {
	// completed runs when a call finds the request complete, and may change its status.
	completed(s status) error
	// freed runs when the program is done with the handle, and sees to forgetRequest.
	freed(handle int) error
}

// requests are on every hot path, so they lie in their slots, and are locked only among threads.
var requests = struct {
	slots[request]
	mutex sync.Mutex
	// spent have been reported, and wait to be recycled together, since that takes the engine's lock.
	spent []*xmpi.Request
}{slots: slots[request]{prefix: requestPrefix}}

// newRequest returns the handle and place of a request that belongs to the call's object.
func (c *call) newRequest(r *xmpi.Request) (handle int, place *request) {
	if threaded {
		requests.mutex.Lock()
		handle, place = requests.take()
		requests.mutex.Unlock()
	} else {
		handle, place = requests.take()
	}
	place.Request, place.owner = r, c.owner
	if c.form == persistent {
		place.more = &requestExtras{persistent: r, inactive: true}
	}
	return handle, place
}

func completeRequest(s *xmpi.Session, outcome xmpi.Status) *xmpi.Request {
	r, complete := s.NewRequest(nil)
	complete(outcome)
	return r
}

// started ends a nonblocking or persistent form, whose last argument takes the request.
func (c *call) started(r *xmpi.Request, err error) error {
	if err == nil {
		handle, _ := c.newRequest(r)
		c.array(c.arity-1, standard).set(0, handle)
	}
	return err
}

// request returns the request of a handle; nil for MPI_REQUEST_NULL, or after an error.
func (c *call) request(handle int) *request {
	if r := requests.find(handle); r != nil && r.Request != nil {
		return r
	}
	c.checkNullRequest(handle)
	return nil
}

func (c *call) checkNullRequest(handle int) {
	if handle != mpi.REQUEST_NULL {
		c.fail(mpi.ERR_REQUEST, "%#x is no request, or was freed", uint32(handle))
	}
}

// realRequest is request where MPI_REQUEST_NULL will not do.
func (c *call) realRequest(handle int) *request {
	r := c.request(handle)
	if r == nil {
		c.fail(mpi.ERR_REQUEST, "the request is the null handle")
	} else {
		c.owner = r.owner
	}
	return r
}

// pending reports whether the request has an outcome to come, or one that it has not reported.
func (r *request) pending() bool {
	return r != nil && r.Request != nil && (r.more == nil || !r.more.inactive)
}

// discard frees the request whose handle is element i of handles, which becomes null.
func (r *request) discard(handles cells, i int) error {
	handle := handles.get(i)
	handles.set(i, mpi.REQUEST_NULL)
	if hooks := r.extras().hooks; hooks != nil {
		return hooks.freed(handle)
	}
	forgetRequest(handle)
	return nil
}

// discardPlain is discard for the first n handles. It stops, and reports false, at one that is neither null
// nor a plain send or receive.
func discardPlain(handles cells, n int) bool {
	if threaded {
		requests.mutex.Lock()
		defer requests.mutex.Unlock()
	}
	for i := range n {
		handle := handles.get(i)
		if r := requests.find(handle); r.pending() && r.more == nil {
			requests.giveBack(handle, r)
			handles.set(i, mpi.REQUEST_NULL)
		} else if handle != mpi.REQUEST_NULL {
			return false
		}
	}
	return true
}

func forgetRequest(handle int) {
	if threaded {
		requests.mutex.Lock()
		defer requests.mutex.Unlock()
	}
	requests.give(handle)
}

// maxSpent is few enough to be still in the cache when they are used again.
const maxSpent = 32

// recycle lets later operations reuse requests that have been reported.
func recycle(spent ...*xmpi.Request) {
	if threaded || len(spent) >= maxSpent {
		xmpi.Recycle(spent...)
		return
	}
	for _, r := range spent {
		if r != nil {
			requests.spent = append(requests.spent, r)
		}
	}
	if len(requests.spent) >= maxSpent {
		xmpi.Recycle(requests.spent...)
		requests.spent = requests.spent[:0]
	}
}

func (c *call) RequestFree(handle cells) error {
	r := c.realRequest(handle.get(0))
	if r == nil {
		return nil
	}
	r.Free()
	return r.discard(handle, 0)
}

func (c *call) Cancel(handle cells) error {
	r := c.realRequest(handle.get(0))
	if r == nil {
		return nil
	}
	if g, ok := r.extras().hooks.(*grequest); ok {
		return g.cancel()
	}
	r.Cancel()
	return nil
}

func (c *call) Start(handle cells) error { return c.Startall(1, handle) }

func (c *call) Startall(n int, handles cells) error {
	if !c.holds(handles, n) {
		return nil
	}
	for i := range n {
		r := c.realRequest(handles.get(i))
		if r == nil {
			return nil
		}
		if r.pending() {
			return failf(mpi.ERR_REQUEST, "only a persistent request that is inactive can be started")
		}
		if err := r.Start(); err != nil {
			return err
		}
		r.more.inactive = false
	}
	return nil
}
