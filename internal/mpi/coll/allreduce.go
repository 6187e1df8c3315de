package coll

import "math/bits"

// Every algorithm here either computes each element on one rank, or has all ranks combine the same
// operands in the same order. So all get the same bits.

// Barrier plans a wait for every rank. It also stands for a collective with no root and no data, which
// must find out if another rank has some.
func (p *planner) Barrier() {
	if p.remote == nil {
		p.allreduceShort(Buffer{}, Buffer{})
		return
	}
	t := p.treeByHost(0, 0, hostFanout, networkFanout)
	p.reduceUp(&t, Buffer{}, Buffer{}, 0)
	if t.parent == NullRank {
		p.sendrecv(p.remote.JobRank(0), Buffer{}, Buffer{})
	}
	p.bcastDown(&t, Buffer{}, 0)
}

// Allreduce plans the combining of every rank's data into every rank's result, which may be its
// data. In an intercommunicator, each group gets the other's.
func (p *planner) Allreduce(data, result Buffer, r Reduction) {
	p.reduction, result = r, p.readable(result)
	p.agreeOn(data.Size)
	switch {
	case data.Size == 0:
		p.Barrier()
	case p.remote != nil:
		if sum := p.reduceToFirst(data); p.local.me == 0 {
			p.sendrecv(p.remote.JobRank(0), sum, result)
		}
		p.bcast(result, 0)
	case travelsWhole(data.Size, p.Size()):
		p.allreduceShort(data, result)
	default:
		p.allreduceLong(data, result)
	}
}

// allreduceShort goes through the leader of each host. That takes fewer frames, and where ranks
// share cores each has to run only once.
func (p *planner) allreduceShort(data, result Buffer) {
	if p.Size() <= 2 {
		p.butterfly(p.local, data, result, false)
		return
	}
	l := p.hosts()
	if !l.oneHost() && !l.byHost(p.reduction) {
		p.butterfly(p.local, data, result, false)
		return
	}
	t := l.treeInHost(0, hostFanout)
	p.reduceUp(&t, data, result, data.Size)
	if t.parent == NullRank && !l.oneHost() {
		p.butterfly(l.leaders, result, result, false)
	}
	p.bcastDown(&t, result, data.Size)
}

func (p *planner) allreduceLong(data, result Buffer) {
	switch l := p.hosts(); {
	case !l.byHost(p.reduction):
		p.allreduceAmong(p.local, data, result)
	case l.uniform:
		p.reduceScatterAllgather(l.host, l.across, data, result)
	default:
		t := l.treeInHost(0, longFanout)
		size := p.reduction.wholeElements(treeSegment)
		p.reduceUp(&t, data, result, size)
		if t.parent == NullRank {
			p.allreduceAmong(l.leaders, result, result)
		}
		t = l.treeInHost(0, p.bcastFanout(size))
		p.bcastDown(&t, result, size)
	}
}

// allreduceAmong takes no notice of hosts. It has ended when the next step is taken.
func (p *planner) allreduceAmong(all team, data, result Buffer) {
	start, inUse := p.mark(), p.inUse
	if short := travelsWhole(data.Size, all.Size()); short || all.Size() == 1 || data.Size < minShare*all.Size() {
		p.butterfly(all, data, result, !short)
	} else {
		p.reduceScatterAllgather(all, team{}, data, result)
	}
	p.await(start)
	p.inUse = inUse
}

// butterfly is an allreduce in log n exchanges: of the whole vector, or with halve of ever smaller
// parts and back. Where n is no power of two, some ranks first hand their data to a neighbour.
func (p *planner) butterfly(all team, data, result Buffer, halve bool) {
	n := all.Size()
	if n == 1 {
		p.copy(result, data)
		return
	}
	w := butterflyRanks{all: all, size: 1 << (bits.Len(uint(n)) - 1)}
	w.pairs = n - w.size
	paired := all.me < 2*w.pairs
	if paired && all.me%2 == 1 {
		p.sendrecv(all.JobRank(all.me-1), data, result)
		return
	}
	inbox := p.scratch(data.Size)
	w.me = all.me - w.pairs
	if paired {
		p.recvAndWait(all.JobRank(all.me+1), inbox)
		p.combine(result, data, inbox)
		w.me, data = all.me/2, result
	}
	if halve {
		p.halve(&w, 1, data, result, inbox)
	} else {
		for bit := 1; bit < w.size; bit *= 2 {
			p.sendrecv(w.partner(bit), data, inbox)
			p.combineWith(result, data, inbox, w.me&bit != 0)
			data = result
		}
	}
	if paired {
		p.send(all.JobRank(all.me+1), result)
	}
}

// butterflyRanks numbers the ranks that take part in a butterfly: the first of each pair, and all the
// rest.
type butterflyRanks struct {
	all             team
	size, pairs, me int
}

func (w *butterflyRanks) partner(bit int) int {
	i := w.me ^ bit
	return w.all.JobRank(i + min(i, w.pairs))
}

func (p *planner) halve(w *butterflyRanks, bit int, data, result, inbox Buffer) {
	if bit == w.size {
		return
	}
	r, mine := p.reduction, min(w.me&bit, 1)
	kept := r.share(result, mine, 2)
	inbox = inbox.Slice(0, kept.Size)
	p.sendrecv(w.partner(bit), r.share(data, 1-mine, 2), inbox)
	p.combineWith(kept, r.share(data, mine, 2), inbox, mine == 1)
	p.halve(w, 2*bit, kept, kept, inbox)
	p.sendrecv(w.partner(bit), kept, r.share(result, 1-mine, 2))
}
