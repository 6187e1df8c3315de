package coll

// tree is one rank's place in a tree, in ranks of the job. Each subtree is a run of consecutive
// ranks that starts with its own root, so a walk visits ranks in order.
type tree struct {
	parent   int // NullRank at the root
	size     int // of this rank's subtree
	count    int
	children [maxLevels*hostFanout + networkFanout]struct{ rank, size int32 }
}

// branch adds this rank's edges in a tree over a team, whose ranks count on from root.
func (t *tree) branch(all team, root, fanout int) {
	n := all.Size()
	me, first, end := wrap(all.me-root, n), 0, n
	t.parent = NullRank
	for first != me {
		t.parent = all.JobRank(wrap(first+root, n))
		width := segments(end-first-1, fanout)
		first += 1 + (me-first-1)/width*width
		end = min(first+width, end)
	}
	t.size = end - first
	for child, width := first+1, segments(end-first-1, fanout); child < end; child += width {
		added := &t.children[t.count]
		added.rank, added.size = int32(all.JobRank(wrap(child+root, n))), int32(min(width, end-child))
		t.count++
	}
}

func (t *tree) child(i int) int { return int(t.children[i].rank) }

// wrap returns i modulo n, for i from -n to 2n-1.
func wrap(i, n int) int {
	switch {
	case i < 0:
		return i + n
	case i >= n:
		return i - n
	}
	return i
}

// fanout returns the width of a tree for a message of some size, given that for a short one.
func fanout(short, size int) int {
	if size > maxShortTree {
		return longFanout
	}
	return short
}

// localChildren counts those on this rank's host.
func (t *tree) localChildren(p *Runtime) (count int) {
	for i := range t.count {
		if p.isLocal(t.child(i)) {
			count++
		}
	}
	return count
}

// treeFrom returns the tree for a message of some size that takes no notice of where ranks lie.
func (c *Comm) treeFrom(root, size int) (t tree) {
	width := networkFanout
	if c.hosts().oneHost() {
		width = hostFanout
	}
	t.branch(c.local, root, fanout(width, size))
	return t
}

// treeInHost returns a tree over this rank's host from the rank in some position. It enters each NUMA node
// and each cache once.
func (l *layout) treeInHost(root, fanout int) (t tree) {
	t.parent = NullRank
	for i := 0; i < len(l.levels) && t.parent == NullRank; i++ {
		level := &l.levels[i]
		top := level.domainOf(root)
		t.branch(level.team, max(top, 0), fanout)
		if top >= 0 && t.parent == level.JobRank(top) { // root leads each domain that it is in
			t.parent = l.host.JobRank(root)
		}
	}
	return t
}

// treeByHost returns a tree that enters each host once. In stripe 0 it leaves root's host by root, and enters
// the others by their first ranks. In each further stripe it does so by the next ranks.
func (c *Comm) treeByHost(root, stripe, inside, between int) tree {
	l := c.hosts()
	rootHost, top, carrier := l.hostOf.Of(root), stripe%l.host.Size(), stripe
	if rootHost == l.leaders.me {
		top = l.host.Member(c.local.JobRank(root))
		carrier += top
	}
	t := l.treeInHost(top, inside)
	if l.oneHost() || l.host.me != carrier%l.host.Size() {
		return t
	}
	carriers, parent := l.column(c.local, stripe), t.parent
	t.branch(carriers, rootHost, between)
	switch {
	case t.parent == NullRank:
		t.parent = parent
	case t.parent == carriers.JobRank(rootHost):
		t.parent = c.local.JobRank(l.rankAt(rootHost, l.order.Member(root)-l.start(rootHost)+stripe))
	}
	return t
}
