package model

import (
	"slices"

	"github.com/xmpi-go/xmpi"
)

func total(counts []int) (sum int) {
	for _, count := range counts {
		sum += count
	}
	return sum
}

// role returns how this rank names a root, which in an intercommunicator is on side 0; and whether it is that
// root, and one of those that the root deals with.
func (x *Trial) role(root int) (named int, isRoot, member bool) {
	x.root = root
	isRoot, member = x.side == 0 && x.Comm.Rank() == root, !x.Comm.IsInter() || x.side == 1
	switch {
	case member:
		return root, isRoot, member
	case isRoot:
		return xmpi.Root, isRoot, member
	}
	return xmpi.NullRank, isRoot, member
}

func only(holds bool, values []uint64) []uint64 {
	if holds {
		return values
	}
	return nil
}

// Bcast tries a broadcast.
func (x *Trial) Bcast(root int) {
	named, isRoot, member := x.role(root)
	want := only(isRoot || member, x.block(0, root, 0, x.Count))
	result := x.vector(blank(len(want)))
	if isRoot {
		result = x.vector(want)
	}
	x.check(Describe(x.Comm, "Bcast", result.whole(), named), result, want)
}

// Rooted tries the collectives with a root.
func (x *Trial) Rooted(root int) {
	x.Bcast(root)
	c, me := x.Comm, x.Comm.Rank()
	named, isRoot, member := x.role(root)
	inPlace := isRoot && x.inPlace()

	want := only(isRoot, x.reduced(c.RemoteSize(), x.Count))
	mine := only(member, x.block(x.side, me, 0, x.Count))
	data, result := x.operands(mine, len(want), inPlace)
	x.check(Describe(c, "Reduce", data, result.whole(), x.op(), named), result, want)

	all, counts := x.each(func(peer int) []uint64 { return x.block(x.otherSide(), peer, 0, x.size(peer, root)) })
	all, mine = only(isRoot, all), only(member, x.block(x.side, me, 0, x.size(me, root)))
	lists := func(v vector) []xmpi.Buffer {
		if !isRoot {
			return nil
		}
		return v.parts(counts)
	}
	data, result = x.gathering(mine, counts, len(all), inPlace)
	if x.uneven() {
		x.check(Describe(c, "Gatherv", data, lists(result), named), result, all)
	} else {
		x.check(Describe(c, "Gather", data, result.whole(), named), result, all)
	}

	dealt, result := x.vector(all), x.vector(blank(len(mine)))
	into := result.whole()
	if inPlace {
		into, mine = xmpi.InPlace, blank(len(mine))
	}
	if x.uneven() {
		x.check(Describe(c, "Scatterv", lists(dealt), into, named), result, mine)
	} else {
		x.check(Describe(c, "Scatter", dealt.whole(), into, named), result, mine)
	}
}

func (x *Trial) operands(mine []uint64, results int, inPlace bool) (data xmpi.Buffer, result vector) {
	if inPlace {
		return xmpi.InPlace, x.vector(mine)
	}
	return x.vector(mine).whole(), x.vector(blank(results))
}

func (x *Trial) gathering(mine []uint64, counts []int, results int, inPlace bool) (data xmpi.Buffer, result vector) {
	if !inPlace {
		return x.operands(mine, results, false)
	}
	start := blank(results)
	copy(start[total(counts[:x.Comm.Rank()]):], mine)
	return xmpi.InPlace, x.vector(start)
}

func (x *Trial) Unrooted() {
	x.ok(x.Comm.Barrier(background), "Barrier")
	x.Allgather()
	x.Alltoall()
	x.Allreduce()
	x.ReduceScatter()
	if !x.Comm.IsInter() {
		x.Scans()
	}
}

func (x *Trial) Allgather() {
	c := x.Comm
	all, counts := x.each(func(peer int) []uint64 { return x.block(x.otherSide(), peer, 0, x.size(peer, 0)) })
	data, result := x.gathering(x.block(x.side, c.Rank(), 0, x.size(c.Rank(), 0)), counts, len(all), x.inPlace())
	if x.uneven() {
		x.check(Describe(c, "Allgatherv", data, result.parts(counts)), result, all)
	} else {
		x.check(Describe(c, "Allgather", data, result.whole()), result, all)
	}
}

func (x *Trial) Alltoall() {
	c, me := x.Comm, x.Comm.Rank()
	mine, counts := x.each(func(peer int) []uint64 { return x.block(x.side, me, peer, x.size(me, peer)) })
	want, _ := x.each(func(peer int) []uint64 { return x.block(x.otherSide(), peer, me, x.size(me, peer)) })
	data, result := x.operands(mine, len(want), x.inPlace())
	switch {
	case !x.uneven():
		x.check(Describe(c, "Alltoall", data, result.whole()), result, want)
	case x.inPlace():
		x.check(Describe(c, "Alltoallv", []xmpi.Buffer(nil), result.parts(counts)), result, want)
	default:
		x.check(Describe(c, "Alltoallv", x.vector(mine).parts(counts), result.parts(counts)), result, want)
	}
}

func (x *Trial) Allreduce() {
	data, result := x.operands(x.block(x.side, x.Comm.Rank(), 0, x.Count), x.Count, x.inPlace())
	x.check(Describe(x.Comm, "Allreduce", data, result.whole(), x.op()), result, x.reduced(x.Comm.RemoteSize(), x.Count))
}

func (x *Trial) ReduceScatter() {
	c, me := x.Comm, x.Comm.Rank()
	counts := make([]int, c.Size())
	for rank := range counts {
		counts[rank] = x.size(rank, 0)
		if c.IsInter() { // both sides have the same total
			counts[rank] = x.Count * c.RemoteSize()
		}
	}
	mine := x.block(x.side, me, 0, total(counts))
	want := x.reduced(c.RemoteSize(), len(mine))[total(counts[:me]):][:counts[me]]
	data, result := x.operands(mine, len(want), x.inPlace())
	if x.inPlace() {
		want = slices.Concat(want, mine[len(want):])
	}
	if x.uneven() {
		x.check(Describe(c, "ReduceScatterv", data, result.whole(), counts, x.op()), result, want)
	} else {
		x.check(Describe(c, "ReduceScatter", data, result.whole(), x.op()), result, want)
	}
}

func (x *Trial) Scans() {
	c, me := x.Comm, x.Comm.Rank()
	mine := x.block(x.side, me, 0, x.Count)
	data, result := x.operands(mine, x.Count, x.inPlace())
	x.check(Describe(c, "Scan", data, result.whole(), x.op()), result, x.reduced(me+1, x.Count))

	want := x.reduced(me, x.Count)
	data, result = x.operands(mine, x.Count, x.inPlace())
	if me == 0 && !x.inPlace() {
		want = blank(x.Count)
	}
	x.check(Describe(c, "Exscan", data, result.whole(), x.op()), result, want)
}
