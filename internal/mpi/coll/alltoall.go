package coll

// Alltoall plans the sending of each rank's jth block to rank j, where it becomes the block of the
// sender's number. With inPlace, the blocks to send are those of into.
func (p *planner) Alltoall(data, into Blocks, inPlace bool) {
	p.sparse = into.listed
	if p.remote != nil {
		p.exchange(team{p.remote, p.local.me % p.remote.Size()}, 0, data.at, into.at)
		return
	}
	if inPlace {
		data = into
	}
	p.agreeOn(data.each)
	switch n, block := p.Size(), data.each; {
	case !data.listed && block == 0:
		p.Barrier()
	case !data.listed && n > 2 && p.leadersRelay(block):
		p.alltoallByHost(data.whole, into.whole)
	case inPlace && !bruckSuits(&data, n):
		p.alltoallInPlace(&into)
	default:
		p.alltoallAmong(p.local, &data, &into)
	}
}

func bruckSuits(data *Blocks, n int) bool {
	return !data.listed && n > 2*maxDirect && data.each <= maxRelayedBlock
}

func (p *planner) alltoallAmong(all team, data, into *Blocks) {
	if bruckSuits(data, all.Size()) {
		p.bruck(all, data.whole, into.whole)
		return
	}
	p.exchange(all, 1, data.at, into.at)
	p.copy(into.at(all.me), data.at(all.me))
}

// exchange sends a block to each rank, and receives one from each, all at once: receivers pace the
// long ones. It starts skip ranks after this one, so that not all ranks turn to the same first.
func (p *planner) exchange(all team, skip int, data, into func(rank int) Buffer) {
	n := all.Size()
	for i := skip; i < n; i++ {
		to := wrap(all.me+i, n)
		if block := data(to); n > 2 && block.Size >= minPaced {
			p.sendPaced(all.JobRank(to), block)
		} else {
			p.sendBlock(all.JobRank(to), block)
		}
	}
	p.recvFromEach(all, skip, into)
}

func (p *planner) recvFromEach(all team, skip int, into func(rank int) Buffer) {
	for i, n := skip, all.Size(); i < n; i++ {
		from := wrap(all.me-i, n)
		p.recvBlock(all.JobRank(from), into(from))
	}
}

// alltoallInPlace swaps blocks in pairs, and stages no more than maxRelayed bytes or one block.
func (p *planner) alltoallInPlace(blocks *Blocks) {
	all, total, largest := p.local, 0, 0
	for peer := range all.Size() {
		if peer != all.me {
			total, largest = total+blocks.size(peer), max(largest, blocks.size(peer))
		}
	}
	stage, start, staged := p.scratch(max(min(total, maxRelayed), largest)), p.mark(), 0
	for round := range all.Size() {
		peer := wrap(round-all.me, all.Size()) // whose peer in this round is this rank
		block := blocks.at(peer)
		if peer == all.me || block.Size == 0 {
			continue
		}
		if staged+block.Size > stage.Size {
			p.await(start)
			start, staged = p.mark(), 0
		}
		copied := stage.Slice(staged, block.Size)
		staged += block.Size
		p.copy(copied, block)
		p.send(all.JobRank(peer), copied)
		p.recv(all.JobRank(peer), block)
	}
}

func (p *planner) leadersRelay(block int) bool {
	l := p.hosts()
	return l.nested && l.uniform && l.blocked && block <= maxLeaderBlock && block*p.Size()*l.host.Size() <= maxRelayed
}

// alltoallByHost has the leaders exchange all that their hosts have for each other.
func (p *planner) alltoallByHost(data, into Buffer) {
	l := p.hosts()
	if l.host.me != 0 {
		p.sendrecv(l.host.JobRank(0), data, into)
		return
	}
	ranks, hosts, start := l.host.Size(), l.leaders.Size(), p.mark()
	a, b := p.scratch(ranks*data.Size), p.scratch(ranks*data.Size)
	rows := Even(a, ranks)
	p.copy(rows.at(0), data)
	for i := 1; i < ranks; i++ {
		p.recv(l.host.JobRank(i), rows.at(i))
	}
	p.await(start)
	p.rearrange(transpose, b, a, ranks, hosts) // by receiving host, then by sender
	out, in := Even(b, hosts), Even(a, hosts)
	p.alltoallAmong(l.leaders, &out, &in)
	p.await(start)
	p.rearrange(transpose, b, a, p.Size(), ranks) // by receiver, then by sender
	rows = Even(b, ranks)
	for i := 1; i < ranks; i++ {
		p.send(l.host.JobRank(i), rows.at(i))
	}
	p.copy(into, rows.at(0))
}

// transpose turns x rows of y cells into y rows of x.
func transpose(s *step) error {
	dst, src, cell := s.data.Bytes(), s.a.Bytes(), s.a.Size/(s.x*s.y)
	for row := range s.x {
		for column := range s.y {
			copy(dst[(column*s.x+row)*cell:][:cell], src[(row*s.y+column)*cell:])
		}
	}
	return nil
}

// bruck is an alltoall in log n rounds. A block that has i ranks to go lies in place i, and moves
// on in the round of each bit of i.
func (p *planner) bruck(all team, data, into Buffer) {
	n := all.Size()
	block := data.Size / n
	places, out, in := p.scratch(data.Size), p.scratch(n/2*block), p.scratch(n/2*block)
	p.rotate(places, data, all.me*block)
	for bit := 1; bit < n; bit *= 2 {
		size := (n/(2*bit)*bit + max(n%(2*bit)-bit, 0)) * block
		p.rearrange(pickRuns, out, places, bit*block, 0)
		start := p.mark()
		p.send(all.JobRank(wrap(all.me+bit, n)), out.Slice(0, size))
		p.recv(all.JobRank(wrap(all.me-bit, n)), in.Slice(0, size))
		p.await(start)
		p.rearrange(placeRuns, places, in, bit*block, 0)
	}
	p.rearrange(unwind, into, places, block, all.me)
}

// pickRuns packs every second run of x bytes.
func pickRuns(s *step) error {
	packed, places := s.data.Bytes(), s.a.Bytes()
	for at := s.x; at < len(places); at += 2 * s.x {
		packed = packed[copy(packed, places[at:min(at+s.x, len(places))]):]
	}
	return nil
}

// placeRuns undoes pickRuns.
func placeRuns(s *step) error {
	places, packed := s.data.Bytes(), s.a.Bytes()
	for at := s.x; at < len(places); at += 2 * s.x {
		packed = packed[copy(places[at:min(at+s.x, len(places))], packed):]
	}
	return nil
}

// unwind stores the block of x bytes in place i as that of rank y-i, from whom it came.
func unwind(s *step) error {
	places := s.a.Bytes()
	n := len(places) / s.x
	for i := range n {
		if err := s.data.Unpack(wrap(s.y-i, n)*s.x, places[i*s.x:][:s.x]); err != nil {
			return err
		}
	}
	return nil
}
