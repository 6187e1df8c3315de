package coll

// Short blocks cross the network in one message for each host, which its leader makes up or takes
// apart. Ranks of the root's own host deal with the root.

func (p *planner) leadersAggregate(blocks *Blocks, size int) bool {
	l := p.hosts()
	return l.nested && l.blocked && !blocks.listed && size <= maxLeaderBlock &&
		(l.leaders.Size() <= maxDirect || size > maxRelayedBlock)
}

// rootTransfers calls transfer for each message between the root and another rank.
func (p *planner) rootTransfers(whole Buffer, size int, transfer func(peer int, data Buffer)) {
	l := p.hosts()
	for i := 1; i < l.leaders.Size(); i++ {
		host := wrap(l.leaders.me+i, l.leaders.Size())
		transfer(l.leaders.JobRank(host), whole.Slice(l.start(host)*size, l.sizeOf(host)*size))
	}
	for rank := l.start(l.leaders.me); rank < l.start(l.leaders.me+1); rank++ {
		if rank != p.local.me {
			transfer(p.local.JobRank(rank), whole.Slice(rank*size, size))
		}
	}
}

// aggregator returns whom this rank's block travels to or from, and false if it is to aggregate others'.
func (p *planner) aggregator(root int) (peer int, direct bool) {
	switch l := p.hosts(); {
	case l.hostOf.Of(root) == l.leaders.me || l.host.Size() == 1:
		return p.local.JobRank(root), true
	case l.host.me != 0:
		return l.host.JobRank(0), true
	default:
		return p.local.JobRank(root), false
	}
}

func (p *planner) gatherByHost(data, into Buffer, root int) {
	if p.local.me == root {
		p.rootTransfers(into, data.Size, p.recv)
		return
	}
	peer, direct := p.aggregator(root)
	if !direct {
		host, start := p.hosts().host, p.mark()
		aggregate := p.scratch(host.Size() * data.Size)
		for i := 1; i < host.Size(); i++ {
			p.recv(host.JobRank(i), aggregate.Slice(i*data.Size, data.Size))
		}
		p.copy(aggregate, data)
		p.await(start)
		data = aggregate
	}
	p.send(peer, data)
}

// scatterByHost is for every rank but the root.
func (p *planner) scatterByHost(into Buffer, root int) {
	peer, direct := p.aggregator(root)
	if direct {
		p.recv(peer, into)
		return
	}
	host := p.hosts().host
	aggregate := p.scratch(host.Size() * into.Size)
	p.recvAndWait(peer, aggregate)
	for i := 1; i < host.Size(); i++ {
		p.send(host.JobRank(i), aggregate.Slice(i*into.Size, into.Size))
	}
	p.copy(into, aggregate.Slice(0, into.Size))
}
