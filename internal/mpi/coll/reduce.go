package coll

// Reduce plans the combining of every rank's data into root's result, which may be its data.
func (p *planner) Reduce(data, result Buffer, r Reduction, root int) {
	p.reduction = r
	p.agreeOn(max(data.Size, result.Size)) // a rank may have only one of them
	switch {
	case p.remote == nil:
		p.reduce(data, result, root)
	case root == Root:
		p.recv(p.remote.JobRank(0), result)
	case root >= 0:
		if sum := p.reduceToFirst(data); p.local.me == 0 {
			p.send(p.remote.JobRank(root), sum)
		}
	}
}

// reduceToFirst reduces within this rank's group, and returns the scratch memory in which its rank
// 0 finds the result.
func (p *planner) reduceToFirst(data Buffer) (sum Buffer) {
	if p.local.me == 0 {
		sum = p.scratch(data.Size)
	}
	p.reduce(data, sum, 0)
	return sum
}

func (p *planner) reduce(data, result Buffer, root int) {
	top, size := root, p.reduction.wholeElements(treeSegment)
	if p.reduction.ordered() { // only a tree from rank 0 has the ranks in order
		top = 0
	}
	var t tree
	if l := p.hosts(); l.oneHost() || l.byHost(p.reduction) {
		t = p.treeByHost(top, 0, fanout(hostFanout, data.Size), fanout(networkFanout, data.Size))
	} else {
		t = p.treeFrom(top, data.Size)
	}
	if top != root && p.local.me == top {
		t.parent = p.local.JobRank(root)
	}
	if top != root && p.local.me == root {
		// A segment of the result cannot come before that of the data has been taken.
		for i := range segments(data.Size, size) {
			p.recv(p.local.JobRank(top), segment(result, i, size))
		}
	}
	p.reduceUp(&t, data, result, size)
}

// reduceUp combines data up a tree, in segments of a size, into the result of the rank with no parent.
// One segment arrives while the one before it is combined.
func (p *planner) reduceUp(t *tree, data, result Buffer, size int) {
	count := segments(data.Size, size)
	size = min(size, data.Size)
	inbox := p.scratch(min(count, 2) * t.count * size)
	slot := func(i, child int) Buffer {
		return inbox.Slice((i%2*t.count+child)*size, min(size, data.Size-i*size))
	}
	expect := func(i int) (first int) {
		first = p.mark()
		for child := range t.count {
			p.recv(t.child(child), slot(i, child))
		}
		return first
	}

	next, sent := expect(0), -1
	for i := range count {
		current := next
		if i+1 < count {
			if sent >= 0 { // from the slot that is used next
				p.awaitRange(sent, sent+1)
			}
			next = expect(i + 1)
		}
		sum := segment(data, i, size)
		for child := range t.count {
			into := slot(i, 0)
			if t.parent == NullRank && child == t.count-1 {
				into = segment(result, i, size)
			}
			p.awaitRange(current+child, current+child+1)
			p.combine(into, sum, slot(i, child))
			sum = into
		}
		switch {
		case t.parent != NullRank:
			sent = p.mark()
			p.send(t.parent, sum)
		case t.count == 0:
			p.copy(segment(result, i, size), sum)
		}
	}
}
