package capi

import "github.com/xmpi-go/xmpi"

// role says which of a rooted collective's arguments mean something on this rank. The rest may be
// anything, and must not be looked at.
func (comm *comm) role(root int) (isRoot, member bool) {
	if comm.IsInter() {
		return root == xmpi.Root, root >= 0
	}
	return root == comm.Rank(), true
}

func (a address) inPlace() bool { return a == address(mpi.IN_PLACE) }

// product fails the call if a count or displacement overflows.
func (c *call) product(a, b int) int {
	if b != 0 && a*b/b != a {
		c.fail(mpi.ERR_COUNT, "%d times %d is too large", a, b)
		return 0
	}
	return a * b
}

// times returns the buffer of n blocks like d, or an empty one if it does not matter.
func (c *call) times(d data, n int, matters bool) xmpi.Buffer {
	switch {
	case !matters:
		return xmpi.Buffer{}
	case d.at.inPlace():
		return xmpi.InPlace
	}
	if n != 1 {
		d.count = c.product(d.count, n)
	}
	if t := types.find(d.handle); t != nil && t.isCommitted && d.at.valid() {
		return xmpi.Memory(d.at.pointer(), d.count, t.Type)
	}
	return c.check(d)
}

// blocks is the arguments of a collective's v or w form, not yet checked.
type blocks struct {
	at             address
	counts, places cells
	handle         int  // of the datatype, or the address of one for each block
	typed          bool // the latter, and then places count bytes
}

func (c *call) blocks(i int, widePlaces, typed bool) blocks {
	return blocks{c.address(i), c.array(i+1, c.large), c.array(i+2, widePlaces), c.args[i+3], typed}
}

// list returns n blocks; nil if they do not matter, or are in place.
func (c *call) list(b blocks, n int, matters bool) []xmpi.Buffer {
	handles := cells{address(b.handle), standard}
	if !matters || b.at.inPlace() || !c.holds(b.counts, n) || !c.holds(b.places, n) || b.typed && !c.holds(handles, n) {
		return nil
	}
	list := make([]xmpi.Buffer, n)
	for i := range list {
		count, handle, unit := b.counts.get(i), b.handle, 1
		if count == 0 { // and its datatype may be null
			continue
		}
		if b.typed {
			handle = handles.get(i)
		}
		t := c.committed(handle)
		if t != nil && !b.typed {
			unit = t.Extent()
		}
		list[i] = c.elements(b.at+address(c.product(b.places.get(i), unit)), count, t)
	}
	return list
}

func (c *call) Barrier(comm *comm) error {
	switch c.form {
	case blocking:
		return comm.Barrier(background)
	case nonblocking:
		return c.started(comm.Ibarrier())
	default:
		return c.started(comm.BarrierInit())
	}
}

func (c *call) Bcast(d data, root int, comm *comm) error {
	if bytes := d.bytes(); bytes != nil && c.form == blocking {
		return xmpi.Bcast(background, comm.Comm, bytes, root)
	}
	isRoot, member := comm.role(root)
	data := c.times(d, 1, isRoot || member)
	if c.runsNow() {
		return comm.Bcast(background, data, root)
	}
	return start2(c, comm.Ibcast, comm.BcastInit, data, root)
}

func (c *call) Gather(send, recv data, root int, comm *comm) error {
	isRoot, member := comm.role(root)
	data, result := c.times(send, 1, member), c.times(recv, comm.RemoteSize(), isRoot)
	c.distinctFromBlock(send, recv, comm, isRoot)
	if c.runsNow() {
		return comm.Gather(background, data, result, root)
	}
	return start3(c, comm.Igather, comm.GatherInit, data, result, root)
}

func (c *call) Gatherv(send data, recv blocks, root int, comm *comm) error {
	isRoot, member := comm.role(root)
	data, result := c.times(send, 1, member), c.list(recv, comm.RemoteSize(), isRoot)
	c.distinctFromListed(send, recv, comm, isRoot)
	if c.runsNow() {
		return comm.Gatherv(background, data, result, root)
	}
	return start3(c, comm.Igatherv, comm.GathervInit, data, result, root)
}

func (c *call) Scatter(send, recv data, root int, comm *comm) error {
	isRoot, member := comm.role(root)
	data, result := c.times(send, comm.RemoteSize(), isRoot), c.times(recv, 1, member)
	c.distinctFromBlock(recv, send, comm, isRoot)
	if c.runsNow() {
		return comm.Scatter(background, data, result, root)
	}
	return start3(c, comm.Iscatter, comm.ScatterInit, data, result, root)
}

func (c *call) Scatterv(send blocks, recv data, root int, comm *comm) error {
	isRoot, member := comm.role(root)
	data, result := c.list(send, comm.RemoteSize(), isRoot), c.times(recv, 1, member)
	c.distinctFromListed(recv, send, comm, isRoot)
	if c.runsNow() {
		return comm.Scatterv(background, data, result, root)
	}
	return start3(c, comm.Iscatterv, comm.ScattervInit, data, result, root)
}

func (c *call) Allgather(send, recv data, comm *comm) error {
	data, result := c.times(send, 1, true), c.times(recv, comm.RemoteSize(), true)
	c.distinctFromBlock(send, recv, comm, true)
	if c.runsNow() {
		return comm.Allgather(background, data, result)
	}
	return start2(c, comm.Iallgather, comm.AllgatherInit, data, result)
}

func (c *call) Allgatherv(send data, recv blocks, comm *comm) error {
	data, result := c.times(send, 1, true), c.list(recv, comm.RemoteSize(), true)
	c.distinctFromListed(send, recv, comm, true)
	if c.runsNow() {
		return comm.Allgatherv(background, data, result)
	}
	return start2(c, comm.Iallgatherv, comm.AllgathervInit, data, result)
}

func (c *call) Alltoall(send, recv data, comm *comm) error {
	data, result := c.times(send, comm.RemoteSize(), true), c.times(recv, comm.RemoteSize(), true)
	c.distinct(send, recv)
	if c.runsNow() {
		return comm.Alltoall(background, data, result)
	}
	return start2(c, comm.Ialltoall, comm.AlltoallInit, data, result)
}

func (c *call) Alltoallv(send, recv blocks, comm *comm) error {
	data, result := c.list(send, comm.RemoteSize(), true), c.list(recv, comm.RemoteSize(), true)
	if send == recv && data != nil && !comm.IsInter() {
		c.refuseAlias(send.contiguous(comm.Rank()))
	}
	if c.runsNow() {
		return comm.Alltoallv(background, data, result)
	}
	return start2(c, comm.Ialltoallv, comm.AlltoallvInit, data, result)
}

func (c *call) NeighborAllgather(send, recv data, comm *comm) error {
	from, to := comm.Neighbors()
	data, result := c.times(send, 1, len(to) > 0), c.times(recv, len(from), true)
	if c.runsNow() {
		return comm.NeighborAllgather(background, data, result)
	}
	return start2(c, comm.IneighborAllgather, comm.NeighborAllgatherInit, data, result)
}

func (c *call) NeighborAllgatherv(send data, recv blocks, comm *comm) error {
	from, to := comm.Neighbors()
	data, result := c.times(send, 1, len(to) > 0), c.list(recv, len(from), true)
	if c.runsNow() {
		return comm.NeighborAllgatherv(background, data, result)
	}
	return start2(c, comm.IneighborAllgatherv, comm.NeighborAllgathervInit, data, result)
}

func (c *call) NeighborAlltoall(send, recv data, comm *comm) error {
	from, to := comm.Neighbors()
	data, result := c.times(send, len(to), true), c.times(recv, len(from), true)
	if c.runsNow() {
		return comm.NeighborAlltoall(background, data, result)
	}
	return start2(c, comm.IneighborAlltoall, comm.NeighborAlltoallInit, data, result)
}

func (c *call) NeighborAlltoallv(send, recv blocks, comm *comm) error {
	from, to := comm.Neighbors()
	data, result := c.list(send, len(to), true), c.list(recv, len(from), true)
	if c.runsNow() {
		return comm.NeighborAlltoallv(background, data, result)
	}
	return start2(c, comm.IneighborAlltoallv, comm.NeighborAlltoallvInit, data, result)
}
