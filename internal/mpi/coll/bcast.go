package coll

// Bcast plans the copying of root's data to every rank.
func (p *planner) Bcast(data Buffer, root int) {
	p.agreeOn(data.Size)
	switch {
	case p.remote == nil:
		p.bcast(data, root)
	case root == Root:
		p.send(p.remote.JobRank(0), data)
	case root != NullRank:
		if p.local.me == 0 {
			data = p.readable(data)
			p.recvAndWait(p.remote.JobRank(root), data)
		}
		p.bcast(data, 0)
	}
}

func (p *planner) bcast(data Buffer, root int) {
	l := p.hosts()
	if l.nested && data.Size >= minStriped {
		p.bcastStriped(data, root)
		return
	}
	var t tree
	if l.nested || l.oneHost() {
		t = p.treeByHost(root, 0, p.bcastFanout(data.Size), fanout(networkFanout, data.Size))
	} else {
		t = p.treeFrom(root, data.Size)
	}
	size := treeSegment
	if p.Size() == 2 { // nothing is passed on
		size = data.Size
	}
	if t.parent != NullRank && t.count > 0 {
		data = p.readable(data)
	}
	p.bcastDown(&t, data, size)
}

// bcastFanout is the width of a tree within a host. Through shared memory a child costs its parent no copy.
func (c *Comm) bcastFanout(size int) int {
	if c.runtime.Engine.Memory() != nil {
		return hostFanout
	}
	return fanout(hostFanout, size)
}

// bcastStriped has several ranks of each host take turns to carry segments across the network, since one core
// cannot fill a fast link.
func (p *planner) bcastStriped(data Buffer, root int) {
	if p.local.me != root {
		data = p.readable(data)
	}
	var trees [maxStripes]tree
	stripes := min(maxStripes, p.hosts().widest)
	for stripe := range stripes {
		trees[stripe] = p.treeByHost(root, stripe, p.bcastFanout(data.Size), longFanout)
	}
	p.bcastSegments(trees[:stripes], data, treeSegment)
}

// bcastDown passes data down a tree, in segments of a size.
func (p *planner) bcastDown(t *tree, data Buffer, size int) {
	if data.Size >= minShared || data.Size > size {
		p.bcastSegments([]tree{*t}, data, size)
		return
	}
	if t.parent != NullRank {
		p.recvAndWait(t.parent, data)
	}
	p.sendToChildren(t, data)
}

func (p *planner) sendToChildren(t *tree, data Buffer) {
	for child := t.count - 1; child >= 0; child-- { // the furthest first
		p.send(t.child(child), data)
	}
}

// bcastSegments passes segments down some trees in turn. Receives are posted ahead, as far as slots last.
func (p *planner) bcastSegments(trees []tree, data Buffer, size int) {
	type arrival struct {
		through slot
		step    int
	}
	var ahead [sharedSlots * maxStripes]arrival
	count, posted := segments(data.Size, size), 0
	for i := range count {
		for ; posted < min(count, i+len(ahead)); posted++ {
			t, into, a := &trees[posted%len(trees)], segment(data, posted, size), &ahead[posted%len(ahead)]
			*a = arrival{}
			if p.shares(into.Size, t.localChildren(p.runtime)) {
				// The wait for a slot must not hold up the segments that are due.
				if posted > i && (!p.hasSlot() || posted-i >= len(trees)*sharedSlots/2) {
					break
				}
				a.through = p.takeSlot(into.Size)
				into = a.through.Buffer
			}
			if t.parent != NullRank {
				a.step = p.mark()
				p.recv(t.parent, into)
			}
		}
		t, own, a := &trees[i%len(trees)], segment(data, i, size), &ahead[i%len(ahead)]
		if t.parent != NullRank {
			p.awaitRange(a.step, a.step+1)
		}
		if a.through.use == nil {
			p.sendToChildren(t, own)
			continue
		}
		if t.parent == NullRank {
			p.copy(a.through.Buffer, own)
		}
		start := p.mark()
		p.sendToChildren(t, a.through.Buffer)
		p.releaseSlot(a.through, start)
		if t.parent != NullRank {
			p.copy(own, a.through.Buffer)
		}
	}
}
