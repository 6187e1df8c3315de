package capi

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/xmpi-go/xmpi"
)

// completion says how a call treats requests.
type completion uint8

const (
	waiting completion = iota
	testing
	peeking // as testing, but the requests stay as they are
)

// stillPending reports whether an error leaves its request under way.
func stillPending(err error) bool { return err != nil && errors.Is(err, xmpi.ErrPending) }

// report hands over the outcome of a request, element i of handles, that is complete or stillPending.
func (c *call) report(r *request, handles cells, i int, outcome *xmpi.Status, s status, how completion) error {
	err, owner := outcome.Err, r.owner
	if stillPending(err) {
		c.owner = cmp.Or(c.owner, owner)
		return failure{mpi.MPIX_ERR_PROC_FAILED_PENDING, err.Error()}
	}
	s.set(outcome)
	extras := r.extras()
	if extras.into != nil && err == nil {
		err = extras.into.checkReceived(outcome)
	}
	if extras.hooks != nil {
		err = cmp.Or(extras.hooks.completed(s), err)
	}
	switch {
	case how == peeking:
		if extras.persistent != nil { // Go has reported it and would not again, so another stands in
			r.Request = completeRequest(owner.instance, *outcome)
		}
	case extras.persistent != nil:
		if r.Request != extras.persistent { // another thread may be reading it, in MPI_Parrived
			r.Request = extras.persistent
		}
		r.more.inactive = true
	default:
		if freed := r.discard(handles, i); err == nil {
			err = freed
		}
	}
	if err != nil && c.owner == nil {
		c.owner = owner
	}
	return err
}

func (c *call) Wait(handle cells, s status) error {
	r := c.request(handle.get(0))
	if !r.pending() {
		s.setEmpty()
		return nil
	}
	outcome, err := r.Wait(background)
	outcome.Err = err
	return c.reportOne(r, handle, 0, &outcome, s, waiting)
}

// reportOne is report that also recycles the request.
func (c *call) reportOne(r *request, handles cells, i int, outcome *xmpi.Status, s status, how completion) error {
	inner, spent := r.Request, how != peeking && !stillPending(outcome.Err)
	err := c.report(r, handles, i, outcome, s, how)
	if spent {
		recycle(inner)
	}
	return err
}

func (c *call) Test(handle, flag cells, s status) error {
	return c.test(c.request(handle.get(0)), handle, flag, s, testing)
}

func (c *call) RequestGetStatus(handle int, flag cells, s status) error {
	return c.test(c.request(handle), cells{}, flag, s, peeking)
}

func (c *call) test(r *request, handle, flag cells, s status, how completion) error {
	if !r.pending() {
		flag.set(0, 1)
		s.setEmpty()
		return nil
	}
	outcome, done, err := r.Test()
	flag.set(0, fromBool(done))
	if !done && !stillPending(err) {
		return err
	}
	return c.reportOne(r, handle, 0, &outcome, s, how)
}

// batch is the Go requests of an array of handles, with nil for those that are not pending.
type batch []*xmpi.Request

var batches = sync.Pool{New: func() any { return new(batch) }}

// batch fills room, which is all nil, or else memory from the pool, which the caller releases.
func (c *call) batch(n int, handles cells, room batch) (b batch, pooled *batch) {
	switch {
	case !c.holds(handles, n):
		return nil, nil
	case n <= len(room):
		b = room[:n]
	default:
		pooled = batches.Get().(*batch)
		*pooled = slices.Grow((*pooled)[:0], n)[:n]
		b = *pooled
	}
	for i := range b {
		handle := handles.get(i)
		if r := requests.find(handle); r.pending() {
			b[i] = r.Request
		} else {
			c.request(handle) // for its error
		}
	}
	return b, pooled
}

func (b *batch) release() {
	if b != nil {
		clear(*b)
		batches.Put(b)
	}
}

// outcomes gathers the errors of a call that fills several statuses.
type outcomes struct {
	statuses status
	n        int
	first    error
}

// add notes the error of the next status. Programs written for MPICH read it even if none has failed.
func (o *outcomes) add(function string, err error) {
	code := 0
	if err != nil {
		o.first, code = cmp.Or(o.first, err), encode(function, err)
	}
	o.statuses.nth(o.n).setError(code)
	o.n++
}

func (o *outcomes) err() error {
	if o.first == nil {
		return nil
	}
	return failure{mpi.ERR_IN_STATUS, o.first.Error()}
}

func (c *call) Waitall(n int, handles cells, statuses status) error {
	var room [12]*xmpi.Request
	b, pooled := c.batch(n, handles, room[:])
	defer pooled.release()
	if c.err != nil {
		return c.err
	}
	return c.reportAll(b, handles, statuses, waiting, xmpi.WaitAll(background, b))
}

func (c *call) Testall(n int, handles, flag cells, statuses status) error {
	return c.testAll(n, handles, flag, statuses, testing)
}

func (c *call) RequestGetStatusAll(n int, handles, flag cells, statuses status) error {
	return c.testAll(n, handles, flag, statuses, peeking)
}

func (c *call) testAll(n int, handles, flag cells, statuses status, how completion) error {
	b, pooled := c.batch(n, handles, nil)
	defer pooled.release()
	if c.err != nil {
		return c.err
	}
	done, err := xmpi.TestAll(b)
	flag.set(0, fromBool(done))
	if !done && !stillPending(err) {
		return err
	}
	return c.reportAll(b, handles, statuses, how, err)
}

// reportAll follows WaitAll or TestAll, which returned joined.
func (c *call) reportAll(b batch, handles cells, statuses status, how completion, joined error) error {
	silent := joined == nil && !statuses.wanted() && how != peeking
	if silent && discardPlain(handles, len(b)) { // as in any stream of messages
		recycle(b...)
		return nil
	}
	o := outcomes{statuses: statuses}
	var outcome xmpi.Status
	for i, inner := range b {
		r := c.request(handles.get(i))
		if !r.pending() {
			statuses.nth(i).setEmpty()
			o.add(c.name, nil)
			continue
		}
		if !silent || r.extras().into != nil {
			var done bool
			outcome, done = inner.Status()
			if !done {
				if !stillPending(joined) {
					return joined // of the call, not of a request
				}
				b[i], outcome.Err = nil, cmp.Or(outcome.Err, xmpi.ErrPending)
			}
		}
		o.add(c.name, c.report(r, handles, i, &outcome, statuses.nth(i), how))
	}
	if how != peeking {
		recycle(b...)
	}
	return o.err()
}
