package capi

import "os"

// MPI forbids a collective to be given one buffer as both data and result, where Go takes that as in
// place. These checks refuse nothing that MPICH lets through, and its variable turns them off.
var allowAliases = os.Getenv("MPIR_CVAR_COLL_ALIAS_CHECK") == "0"

// distinct fails the call if what a rank gives and what it gets are the same elements.
func (c *call) distinct(send, recv data) {
	if send == recv {
		c.refuseAlias(send)
	}
}

func (c *call) refuseAlias(d data) {
	if t := types.find(d.handle); t != nil && t.Size() > 0 && d.count > 0 && d.at.valid() && !allowAliases {
		c.fail(mpi.ERR_BUFFER, "both buffers are at %#x: pass MPI_IN_PLACE, or set MPIR_CVAR_COLL_ALIAS_CHECK=0", int(d.at))
	}
}

// distinctOperands is distinct for a reduction.
func (c *call) distinctOperands(send, recv address, count int, t *dtype) {
	if send == recv {
		c.refuseAlias(data{send, count, t.handle})
	}
}

// distinctFromBlock is distinct for a buffer and this rank's block of another, if that matters here.
func (c *call) distinctFromBlock(own, all data, comm *comm, matters bool) {
	if t := types.find(all.handle); matters && t != nil && t.contiguous > 0 && !comm.IsInter() {
		all.at += address(comm.Rank() * all.count * t.contiguous)
		c.distinct(own, all)
	}
}

// distinctFromListed is distinctFromBlock for a v form. It follows list, which has checked the arrays.
func (c *call) distinctFromListed(own data, all blocks, comm *comm, matters bool) {
	if matters && c.err == nil && !all.at.inPlace() && !comm.IsInter() {
		c.distinct(own, all.contiguous(comm.Rank()))
	}
}

// contiguous returns a block, or no elements if it is scattered.
func (b blocks) contiguous(i int) data {
	handle := b.handle
	if b.typed {
		handle = cells{address(b.handle), standard}.get(i)
	}
	t := types.find(handle)
	switch {
	case t == nil || t.contiguous == 0:
		return data{}
	case b.typed:
		return data{b.at + address(b.places.get(i)), b.counts.get(i), handle}
	default:
		return data{b.at + address(b.places.get(i)*t.contiguous), b.counts.get(i), handle}
	}
}
