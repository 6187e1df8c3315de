package capi

import "github.com/xmpi-go/xmpi"

// reduced ends the start of a collective that applies an operation to a datatype.
func (c *call) reduced(o *op, t *dtype, err error) error {
	if !c.ok(err) || o.predefined != nil {
		return nil
	}
	o.hold()
	t.hold()
	c.request(c.array(c.arity-1, standard).get(0)).setHooks(reducing{o, t})
	return nil
}

// vector returns an operand or result, or an empty buffer if it does not matter.
func (c *call) vector(at address, count int, t *dtype, matters bool) xmpi.Buffer {
	return c.times(data{at, count, t.handle}, 1, matters)
}

func (c *call) Reduce(send, recv address, count int, t *dtype, o *op, root int, comm *comm) error {
	isRoot, member := comm.role(root)
	data, result, operation := c.vector(send, count, t, member), c.vector(recv, count, t, isRoot), o.on(t.handle)
	if isRoot && member {
		c.distinctOperands(send, recv, count, t)
	}
	if c.runsNow() {
		return comm.Reduce(background, data, result, operation, root)
	}
	return c.reduced(o, t, start4(c, comm.Ireduce, comm.ReduceInit, data, result, operation, root))
}

func (c *call) Allreduce(send, recv address, count int, t *dtype, o *op, comm *comm) error {
	if c.form == blocking && send != recv {
		if done, err := allreduceSlices(send, recv, count, t, onLogicals(o.predefined, t.handle), comm); done {
			return err
		}
	}
	data, result, operation := c.vector(send, count, t, true), c.vector(recv, count, t, true), o.on(t.handle)
	c.distinctOperands(send, recv, count, t)
	if c.runsNow() {
		return comm.Allreduce(background, data, result, operation)
	}
	return c.reduced(o, t, start3(c, comm.Iallreduce, comm.AllreduceInit, data, result, operation))
}

func (c *call) Scan(send, recv address, count int, t *dtype, o *op, comm *comm) error {
	data, result, operation := c.vector(send, count, t, true), c.vector(recv, count, t, true), o.on(t.handle)
	c.distinctOperands(send, recv, count, t)
	if c.runsNow() {
		return comm.Scan(background, data, result, operation)
	}
	return c.reduced(o, t, start3(c, comm.Iscan, comm.ScanInit, data, result, operation))
}

func (c *call) Exscan(send, recv address, count int, t *dtype, o *op, comm *comm) error {
	result := c.vector(recv, count, t, comm.Rank() > 0 || send.inPlace())
	data, operation := c.vector(send, count, t, true), o.on(t.handle)
	c.distinctOperands(send, recv, count, t)
	if c.runsNow() {
		return comm.Exscan(background, data, result, operation)
	}
	return c.reduced(o, t, start3(c, comm.Iexscan, comm.ExscanInit, data, result, operation))
}

// toScatter returns the buffers of a reduce-scatter, of whose elements this rank gets some.
func (c *call) toScatter(send, recv address, all, some int, t *dtype) (data, result xmpi.Buffer) {
	if send.inPlace() {
		some = all
	}
	c.distinctOperands(send, recv, all, t)
	return c.vector(send, all, t, true), c.vector(recv, some, t, true)
}

func (c *call) ReduceScatterBlock(send, recv address, count int, t *dtype, o *op, comm *comm) error {
	data, result := c.toScatter(send, recv, c.product(count, comm.Size()), count, t)
	operation := o.on(t.handle)
	if c.runsNow() {
		return comm.ReduceScatter(background, data, result, operation)
	}
	return c.reduced(o, t, start3(c, comm.IreduceScatter, comm.ReduceScatterInit, data, result, operation))
}

func (c *call) ReduceScatter(send, recv address, countArray cells, t *dtype, o *op, comm *comm) error {
	counts, all := c.load(countArray, comm.Size()), 0
	if c.err != nil {
		return c.err
	}
	for _, count := range counts {
		all += count // ReduceScatterv refuses a sum that has overflowed
	}
	data, result := c.toScatter(send, recv, all, counts[comm.Rank()], t)
	operation := o.on(t.handle)
	if c.runsNow() {
		return comm.ReduceScatterv(background, data, result, counts, operation)
	}
	return c.reduced(o, t, start4(c, comm.IreduceScatterv, comm.ReduceScattervInit, data, result, counts, operation))
}

func (c *call) ReduceLocal(inAt, inoutAt address, count int, t *dtype, o *op) error {
	in, inout := c.vector(inAt, count, t, true), c.vector(inoutAt, count, t, true)
	c.distinctOperands(inAt, inoutAt, count, t)
	if c.err != nil {
		return c.err
	}
	return xmpi.ReduceLocal(in, inout, o.on(t.handle))
}
