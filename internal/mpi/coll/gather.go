package coll

// Gather plans the collecting of every rank's data in root's blocks. With inPlace, root's own is
// there already.
func (p *planner) Gather(data Buffer, into Blocks, root int, inPlace bool) {
	intra := p.remote == nil
	isRoot := root == Root || intra && root == p.local.me
	if intra && isRoot && inPlace {
		data = into.at(root)
	}
	p.sparse = into.listed
	if intra && !into.listed {
		p.agreeOn(data.Size)
	}
	aggregated := intra && p.leadersAggregate(&into, data.Size)
	if intra && !aggregated && p.relays(&into, data.Size) {
		p.gatherByTree(data, into.whole, root)
		return
	}
	if intra && isRoot && !inPlace {
		p.copy(into.at(root), data)
	}
	switch {
	case aggregated:
		p.gatherByHost(data, into.whole, root)
	case isRoot:
		for from := range p.Peers().Size() {
			if from != root {
				p.recvBlock(p.Peers().JobRank(from), into.at(from))
			}
		}
	case root != NullRank:
		p.sendBlock(p.Peers().JobRank(root), data)
	}
}

// relays reports whether blocks of a size go through a tree, which spares the root n messages.
func (p *planner) relays(blocks *Blocks, size int) bool {
	return !blocks.listed && p.Size() > maxDirect && size <= maxRelayedBlock
}

// subtree returns this rank's place in a tree, and room for the blocks of its subtree.
func (p *planner) subtree(root, block int) (tree, Buffer) {
	t := p.treeFrom(root, block)
	return t, p.scratch(t.size * block)
}

func (p *planner) gatherByTree(data, into Buffer, root int) {
	t, blocks := p.subtree(root, data.Size)
	start, at := p.mark(), data.Size
	p.copy(blocks, data)
	for i := range t.count {
		size := int(t.children[i].size) * data.Size
		p.recv(t.child(i), blocks.Slice(at, size))
		at += size
	}
	p.await(start)
	if t.parent == NullRank {
		p.rotate(into, blocks, (p.Size()-root)*data.Size)
	} else {
		p.send(t.parent, blocks)
	}
}

// Scatter plans the dealing out of root's blocks, one into each rank's buffer. With inPlace, root
// leaves its own where it is.
func (p *planner) Scatter(blocks Blocks, into Buffer, root int, inPlace bool) {
	p.sparse = blocks.listed
	switch {
	case p.remote == nil:
		if !blocks.listed {
			p.agreeOn(max(blocks.each, into.Size)) // the root in place has only the one, and others the other
		}
		p.scatter(blocks, into, root, inPlace)
	case root == Root:
		for to := range p.remote.Size() {
			p.sendBlock(p.remote.JobRank(to), blocks.at(to))
		}
	case root != NullRank:
		p.recvBlock(p.remote.JobRank(root), into)
	}
}

func (p *planner) scatter(blocks Blocks, into Buffer, root int, inPlace bool) {
	all, size, start := p.local, into.Size, p.mark()
	if all.me == root {
		size = blocks.size(root)
	}
	switch aggregated := p.leadersAggregate(&blocks, size); {
	case !aggregated && p.relays(&blocks, size):
		p.scatterByTree(blocks.whole, into, size, root, inPlace)
		return
	case aggregated && all.me == root:
		p.rootTransfers(blocks.whole, size, p.send)
	case aggregated:
		p.scatterByHost(into, root)
	case all.me == root:
		for i := 1; i < all.Size(); i++ {
			to := wrap(root+i, all.Size())
			p.sendBlock(all.JobRank(to), blocks.at(to))
		}
	default:
		p.recvBlock(all.JobRank(root), into)
	}
	if all.me == root && !inPlace {
		p.await(start)
		p.copy(into, blocks.at(root))
	}
}

func (p *planner) scatterByTree(data, into Buffer, block, root int, inPlace bool) {
	t, blocks := p.subtree(root, block)
	if t.parent == NullRank {
		p.rotate(blocks, data, root*block)
	} else {
		p.recvAndWait(t.parent, blocks)
	}
	at := block
	for i := range t.count {
		size := int(t.children[i].size) * block
		p.send(t.child(i), blocks.Slice(at, size))
		at += size
	}
	if !inPlace {
		p.copy(into, blocks.Slice(0, block))
	}
}
