package coll

import "github.com/xmpi-go/xmpi/internal/mpi/group"

// Allgather plans the collecting of every rank's data in every rank's blocks. With inPlace, each
// rank's own is there already. In an intercommunicator, each group gets the other's.
func (p *planner) Allgather(data Buffer, into Blocks, inPlace bool) {
	p.sparse = into.listed
	if p.remote != nil {
		p.exchange(team{p.remote, p.local.me % p.remote.Size()}, 0, func(int) Buffer { return data }, into.at)
		return
	}
	if !inPlace {
		into.whole = p.readable(into.whole)
		if into.listed { // the others are read only by whoever forwards them
			into.list[p.local.me] = p.readable(into.list[p.local.me])
		}
		p.copy(into.at(p.local.me), data)
	}
	p.agreeOnBlocks(&into)
	n, own, total := p.Size(), into.at(p.local.me), p.size
	switch l := p.hosts(); {
	case total == 0:
		p.Barrier()
	case l.nested && (total <= maxPacked || l.blocked && !into.listed):
		packed := p.pack(&into, total, !l.blocked)
		p.allgatherByHost(&packed)
		p.unpack(&into, &packed)
	case l.nested:
		p.allgatherForwarded(&into)
	case n > maxDirect && total <= maxDisseminated*n:
		packed := p.pack(&into, total, false)
		p.disseminate(p.local, packed.all, packed.offset)
		p.unpack(&into, &packed)
	default:
		p.sendToOthers(p.local, own)
		p.recvFromEach(p.local, 1, into.at)
	}
}

// allgatherByHost moves each block to each host once.
func (p *planner) allgatherByHost(packed *packing) {
	l := p.hosts()
	first, start := l.start(l.leaders.me), p.mark()
	if l.host.me != 0 {
		p.sendBlock(l.host.JobRank(0), packed.block(first+l.host.me))
	} else {
		for i := 1; i < l.host.Size(); i++ {
			p.recvBlock(l.host.JobRank(i), packed.block(first+i))
		}
		p.await(start)
		p.disseminate(l.leaders, packed.all, func(host int) int { return packed.offset(l.start(host)) })
	}
	t := l.treeInHost(0, p.bcastFanout(packed.all.Size))
	p.bcastDown(&t, packed.all, treeSegment)
}

// allgatherForwarded moves each block to each host once too, but from and to where it lies. A host's ranks
// take turns to receive the others' blocks, and forward them to the rest.
func (p *planner) allgatherForwarded(blocks *Blocks) {
	l := p.hosts()
	here, hosts := l.leaders.me, l.leaders.Size()
	own := blocks.at(p.local.me)
	for i := 1; i < hosts; i++ {
		p.sendBlock(p.local.JobRank(l.rankAt(wrap(here+i, hosts), here+l.host.me)), own)
	}
	p.recvFromEach(l.host, 1, func(position int) Buffer { return blocks.at(l.rankAt(here, position)) })
	var toForward []int // the steps that receive them
	for i := 1; i < hosts; i++ {
		host := wrap(here-i, hosts)
		for position := range l.sizeOf(host) {
			owner := l.rankAt(host, position)
			switch block, via := blocks.at(owner), l.rankAt(here, host+position); {
			case via != p.local.me:
				p.recvBlock(p.local.JobRank(via), block)
			case block.Size > 0:
				toForward = append(toForward, p.mark())
				p.recv(p.local.JobRank(owner), p.readable(block))
			}
		}
	}
	p.sendToOthers(l.host, own)
	for _, step := range toForward {
		p.awaitRange(step, step+1)
		p.sendToOthers(l.host, p.steps[step].data)
	}
}

// packing is all the blocks of an allgather in one buffer.
type packing struct {
	all     Buffer
	each    int          // the size of a block, if all is the caller's own buffer
	offsets []int        // otherwise where each block starts, and last where they end
	order   *group.Group // whose they are; nil for rank order
}

func (packed *packing) offset(i int) int {
	if packed.offsets == nil {
		return i * packed.each
	}
	return packed.offsets[i]
}

func (packed *packing) block(i int) Buffer {
	return packed.all.Slice(packed.offset(i), packed.offset(i+1)-packed.offset(i))
}

func (packed *packing) rank(i int) int {
	if packed.order == nil {
		return i
	}
	return packed.order.JobRank(i)
}

// pack returns a packing that holds this rank's block.
func (p *planner) pack(blocks *Blocks, total int, byHost bool) packing {
	if !blocks.listed && !byHost {
		return packing{all: blocks.whole, each: blocks.each}
	}
	packed := packing{all: p.scratch(total), offsets: append(p.runtime.offsets[:0], 0)}
	if byHost {
		packed.order = p.hosts().order
	}
	for i := range p.Size() {
		packed.offsets = append(packed.offsets, packed.offsets[i]+blocks.size(packed.rank(i)))
		if packed.rank(i) == p.local.me {
			p.copy(packed.block(i), blocks.at(p.local.me))
		}
	}
	p.runtime.offsets = packed.offsets
	return packed
}

func (p *planner) unpack(blocks *Blocks, packed *packing) {
	if packed.offsets == nil {
		return
	}
	p.await(0)
	for i := range p.Size() {
		if rank := packed.rank(i); rank != p.local.me {
			p.copy(blocks.at(rank), packed.block(i))
		}
	}
}

// disseminate is an allgather in log n rounds: each doubles the run of blocks that a rank has,
// which starts with its own and wraps round.
func (p *planner) disseminate(all team, ring Buffer, offset func(int) int) {
	n := all.Size()
	bytes := func(first, count int) int {
		if first+count > n {
			return ring.Size - offset(first) + offset(first+count-n)
		}
		return offset(first+count) - offset(first)
	}
	for have := 1; have < n; have *= 2 {
		start, count, from := p.mark(), min(have, n-have), wrap(all.me+have, n)
		p.sendRun(all.JobRank(wrap(all.me-have, n)), ring, offset(all.me), bytes(all.me, count))
		p.recvRun(all.JobRank(from), ring, offset(from), bytes(from, count))
		p.await(start)
	}
}
