package capi

import (
	"strings"

	"github.com/xmpi-go/xmpi"
)

func (c *call) CommDup(comm *comm) (int, error) { return c.CommDupWithInfo(comm, nil) }

func (c *call) CommDupWithInfo(comm *comm, hints *info) (int, error) {
	handle, _ := c.newCommWith(hints)(comm.Dup())
	if dup := comms.find(handle); dup != nil && !c.ok(comm.copyAttributes(&dup.object)) {
		_ = dup.clearAttributes() // the first error says more
		dup.setHandler(nil)
		comms.remove(handle)
	}
	return handle, nil
}

func (c *call) CommIdup(comm *comm) (dup, request int, err error) {
	return c.CommIdupWithInfo(comm, nil)
}

// CommIdupWithInfo completes at once, since a duplicate takes no message.
func (c *call) CommIdupWithInfo(comm *comm, hints *info) (dup, request int, err error) {
	dup, _ = c.CommDupWithInfo(comm, hints)
	if c.err == nil {
		request, _ = c.newRequest(completeRequest(comm.Session(), xmpi.Status{Source: xmpi.AnySource, Tag: xmpi.AnyTag}))
	}
	return dup, request, nil
}

func (c *call) CommCreate(comm *comm, g xmpi.Group) (int, error) {
	return c.newComm(comm.Create(background, g))
}

func (c *call) CommCreateGroup(comm *comm, g xmpi.Group, tag int) (int, error) {
	return c.newComm(comm.CreateGroup(background, g, tag))
}

func (c *call) CommSplit(comm *comm, color, key int) (int, error) {
	if color == mpi.UNDEFINED {
		color = xmpi.Undefined
	} else if color < 0 {
		return 0, failf(mpi.ERR_ARG, "the color %d is negative", color)
	}
	return c.newComm(comm.Split(background, color, key))
}

// CommSplitType knows one level of hardware, the host.
func (c *call) CommSplitType(comm *comm, kind, key int, hints *info) (int, error) {
	resource, _ := hints.get("mpi_hw_resource_type")
	set, _ := hints.get("mpi_pset_name")
	color := xmpi.Undefined
	switch guided := kind == mpi.COMM_TYPE_HW_GUIDED || kind == mpi.COMM_TYPE_RESOURCE_GUIDED; {
	case kind == mpi.COMM_TYPE_SHARED, kind == mpi.COMM_TYPE_HW_UNGUIDED, guided && resource == "mpi_shared_memory":
		color = comm.Host()
	case kind == mpi.COMM_TYPE_RESOURCE_GUIDED && strings.EqualFold(set, worldSet):
		color = 0
	case kind == mpi.COMM_TYPE_RESOURCE_GUIDED && strings.EqualFold(set, selfSet):
		color = comm.Rank()
	case !guided && kind != mpi.UNDEFINED:
		return 0, failf(mpi.ERR_ARG, "%d is no type of split", kind)
	}
	part, err := comm.Split(background, color, key)
	if part != nil && kind == mpi.COMM_TYPE_HW_UNGUIDED {
		if part.Size() == comm.Size() { // it asks for a strict subset
			return mpi.COMM_NULL, part.Free()
		}
		if hints != nil {
			hints.set("mpi_hw_resource_type", "mpi_shared_memory")
		}
	}
	return c.newCommWith(hints)(part, err)
}

func (c *call) IntercommCreate(comm *comm, leader, bridgeHandle, remoteLeader, tag int) (int, error) {
	var bridge *xmpi.Comm
	if found := comms.find(bridgeHandle); found != nil {
		bridge = found.Comm
	}
	return c.newComm(comm.NewIntercomm(background, leader, bridge, remoteLeader, tag))
}

func (c *call) IntercommMerge(comm *comm, high bool) (int, error) {
	return c.newComm(comm.Merge(background, high))
}

func (c *call) CommCreateFromGroup(g xmpi.Group, name string, hints *info, _ *errhandler) (int, error) {
	if g.Size() == 0 {
		return mpi.COMM_NULL, nil
	}
	return c.newCommWith(hints)(g.Session().NewComm(background, g, name))
}

func (c *call) IntercommCreateFromGroups(local xmpi.Group, leader int, remote xmpi.Group, remoteLeader int, name string, hints *info, _ *errhandler) (int, error) {
	if local.Size() == 0 {
		return mpi.COMM_NULL, nil
	}
	return c.newCommWith(hints)(local.Session().NewIntercomm(background, local, leader, remote, remoteLeader, name))
}
