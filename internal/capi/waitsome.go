package capi

import "github.com/xmpi-go/xmpi"

func (c *call) Waitany(n int, handles, index cells, s status) error {
	_, err := c.any(n, handles, index, s, waiting)
	return err
}

func (c *call) Testany(n int, handles, index, flag cells, s status) error {
	done, err := c.any(n, handles, index, s, testing)
	flag.set(0, fromBool(done))
	return err
}

func (c *call) RequestGetStatusAny(n int, handles, index, flag cells, s status) error {
	done, err := c.any(n, handles, index, s, peeking)
	flag.set(0, fromBool(done))
	return err
}

func (c *call) any(n int, handles, index cells, s status, how completion) (done bool, err error) {
	b, pooled := c.batch(n, handles, nil)
	defer pooled.release()
	if c.err != nil {
		return false, c.err
	}
	var first xmpi.Completion
	done = how == waiting
	if done {
		first, err = xmpi.WaitAny(background, b)
	} else {
		first, done, err = xmpi.TestAny(b)
	}
	index.set(0, defined(first.Index))
	if first.Index != xmpi.Undefined {
		return !stillPending(first.Err), c.reportOne(c.request(handles.get(first.Index)), handles, first.Index, &first.Status, s, how)
	}
	if done {
		s.setEmpty()
	}
	return done, err
}

func (c *call) Waitsome(n int, handles, count, indices cells, statuses status) error {
	return c.some(n, handles, count, indices, statuses, waiting)
}

func (c *call) Testsome(n int, handles, count, indices cells, statuses status) error {
	return c.some(n, handles, count, indices, statuses, testing)
}

func (c *call) RequestGetStatusSome(n int, handles, count, indices cells, statuses status) error {
	return c.some(n, handles, count, indices, statuses, peeking)
}

func (c *call) some(n int, handles, count, indices cells, statuses status, how completion) (err error) {
	b, pooled := c.batch(n, handles, nil)
	defer pooled.release()
	if !c.holds(indices, n) {
		return nil
	}
	var found []xmpi.Completion
	done := how == waiting
	if done {
		found, err = xmpi.WaitSome(background, b)
	} else {
		found, done, err = xmpi.TestSome(b)
	}
	count.set(0, len(found))
	if len(found) == 0 {
		if done {
			count.set(0, mpi.UNDEFINED)
		}
		return err
	}
	o := outcomes{statuses: statuses}
	for i := range found {
		f := &found[i]
		indices.set(i, f.Index)
		o.add(c.name, c.reportOne(c.request(handles.get(f.Index)), handles, f.Index, &f.Status, statuses.nth(i), how))
	}
	return o.err()
}
