package capi

import "github.com/xmpi-go/xmpi"

// comm is a communicator.
type comm struct {
	*xmpi.Comm
	object
	hints *info
}

var comms = newTable[comm](commPrefix, "communicator", &mpi.ERR_COMM, &mpi.COMM_NULL)

func (c *call) comm(i int) *comm { return c.commOf(c.args[i]) }

func (c *call) commOf(handle int) *comm {
	comm := comms.get(c, handle)
	if comm != nil && c.owner == nil {
		c.owner = &comm.object
	}
	return comm
}

func wrapComm(inner *xmpi.Comm, hints *info) *comm {
	defaults := &info{pairs: []pair{
		{"mpi_assert_no_any_tag", "false"}, {"mpi_assert_no_any_source", "false"}, {"mpi_assert_exact_length", "false"},
		{"mpi_assert_allow_overtaking", "false"}, {"mpi_assert_strict_persistent_collective_ordering", "false"}, memoryKinds,
	}}
	comm := &comm{Comm: inner, hints: defaults.adopt(hints)}
	comm.prefix, comm.instance = commPrefix, inner.Session()
	return comm
}

func defineComm(handle int, name string, inner *xmpi.Comm) {
	comm := wrapComm(inner, nil)
	comm.handle, comm.name = handle, name
	comms.define(handle, comm)
}

// newComm gives a communicator a handle, and the error handler of the call's object.
func (c *call) newComm(inner *xmpi.Comm, err error) (int, error) {
	if !c.ok(err) || inner == nil {
		return mpi.COMM_NULL, nil
	}
	comm := wrapComm(inner, nil)
	comm.setHandler(c.owner.handler())
	comm.handle = comms.add(comm)
	return comm.handle, nil
}

// newCommWith is newComm for a call that takes hints.
func (c *call) newCommWith(hints *info) func(*xmpi.Comm, error) (int, error) {
	return func(inner *xmpi.Comm, err error) (int, error) {
		handle, err := c.newComm(inner, err)
		if comm := comms.find(handle); comm != nil {
			comm.hints.adopt(hints)
		}
		return handle, err
	}
}

func (c *call) CommFree(cell cells) error {
	return c.freeComm(cell, (*xmpi.Comm).Free)
}

func (c *call) CommDisconnect(cell cells) error {
	return c.freeComm(cell, func(inner *xmpi.Comm) error { return inner.Disconnect(background) })
}

func (c *call) freeComm(cell cells, free func(*xmpi.Comm) error) error {
	// An attribute's callback may still use the communicator, or refuse.
	if comm := c.commOf(cell.get(0)); comm == nil || !comms.isPredefined(comm.handle) && !c.ok(comm.clearAttributes()) {
		return nil
	}
	handle, comm := comms.release(c, cell)
	if comm == nil {
		return nil
	}
	comms.remove(handle)
	attached.Delete(comm.Comm)
	return c.retire(&comm.object, free(comm.Comm))
}

func (*call) CommRank(comm *comm) (int, error)       { return comm.Rank(), nil }
func (*call) CommSize(comm *comm) (int, error)       { return comm.Size(), nil }
func (*call) CommTestInter(comm *comm) (bool, error) { return comm.IsInter(), nil }
func (*call) CommCompare(a, b *comm) (int, error)    { return fromComparison(a.Compare(b.Comm)), nil }
func (c *call) CommGroup(comm *comm) (int, error)    { return c.newGroup(comm.Group(), nil) }
func (*call) CommGetInfo(comm *comm) (int, error)    { return infos.add(comm.hints.clone()), nil }

func (*call) CommSetInfo(comm *comm, hints *info) error {
	comm.hints.adopt(hints)
	return nil
}

func (comm *comm) checkInter() error {
	if !comm.IsInter() {
		return failf(mpi.ERR_COMM, "it is no intercommunicator")
	}
	return nil
}

func (*call) CommRemoteSize(comm *comm) (int, error) { return comm.RemoteSize(), comm.checkInter() }

func (c *call) CommRemoteGroup(comm *comm) (int, error) {
	return c.newGroup(comm.RemoteGroup(), comm.checkInter())
}
