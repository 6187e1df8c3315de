package coll

// In a long reduction each rank combines one share of the vector, for which every other sends it
// an operand. That moves the least bytes for any number of ranks, and can keep the operands in order.
// The vector goes slab by slab, so that scratch memory stays small and in cache, and one slab
// travels while the one before it is combined.

// pieceSize returns the most that one of n ranks combines of a slab.
func (r Reduction) pieceSize(n int) int {
	return r.wholeElements(min(max(slabSize/n, minPiece), maxPiece))
}

// operands is the pieces that arrive for one share of one slab.
type operands struct {
	inbox    Buffer // room for all but this rank's
	received int    // the step that receives the first
	reduced  int    // the rank whose piece is combined with this rank's own as it arrives, or NullRank
}

func (o *operands) piece(all team, rank, size int) (Buffer, int) {
	i := rank
	if rank > all.me {
		i--
	}
	return o.inbox.Slice(i*size, size), o.received + i
}

// exchangeOperands sends each other rank its share of a slab, and receives their operands for this
// rank's, whose total goes to result.
func (p *planner) exchangeOperands(all team, o *operands, share func(rank int) Buffer, result Buffer) {
	n, size := all.Size(), share(all.me).Size
	for i := 1; i < n; i++ {
		if to := wrap(all.me+i, n); share(to).Size > 0 {
			p.send(all.JobRank(to), share(to))
		}
	}
	// The rank before this one sends its piece first. Only one piece can be reduced as it arrives:
	// the order of two would differ from run to run, and so would the bits of a floating-point sum.
	var reducing Buffer
	o.reduced = NullRank
	if from := wrap(all.me-1, n); p.suitsRecvReduce(all.JobRank(from), share(all.me), result) {
		o.reduced, reducing = from, p.recvReduce(share(all.me), result)
	}
	o.received = p.mark()
	for from := range n {
		if from != all.me && size > 0 {
			piece, _ := o.piece(all, from, size)
			if from == o.reduced {
				piece = reducing
			}
			p.recv(all.JobRank(from), piece)
		}
	}
}

// reduceOperands combines the operands of an exchange, and this rank's own, into result. There are at
// least two.
func (p *planner) reduceOperands(all team, o *operands, own, result Buffer) {
	if own.Size == 0 {
		return
	}
	if o.reduced != NullRank {
		for i := 1; i < all.Size(); i++ {
			rank := wrap(all.me-i, all.Size())
			operand, step := o.piece(all, rank, own.Size)
			p.awaitRange(step, step+1)
			if rank != o.reduced {
				p.combine(result, result, operand)
			}
		}
		return
	}
	var sum Buffer
	for rank := range all.Size() {
		operand := own
		if rank != all.me {
			var step int
			operand, step = o.piece(all, rank, own.Size)
			p.awaitRange(step, step+1)
		}
		if rank > 0 {
			into := o.inbox.Slice(0, own.Size)
			if rank == all.Size()-1 {
				into = result
			}
			p.combine(into, sum, operand)
			operand = into
		}
		sum = operand
	}
}

// inboxes returns the room for the two slabs that are under way.
func (p *planner) inboxes(n, piece, slabs int) (o [2]operands) {
	for i := range min(slabs, 2) {
		o[i].inbox = p.scratch((n - 1) * piece)
	}
	return o
}

// reduceScatterAllgather is an allreduce among two ranks or more. If there is a further team, each
// share is also reduced among that before it is handed round.
func (p *planner) reduceScatterAllgather(all, further team, data, result Buffer) {
	r, n := p.reduction, all.Size()
	slabs := segments(data.Size, n*r.pieceSize(n))
	share := func(vector Buffer, slab, rank int) Buffer { return r.share(r.share(vector, slab, slabs), rank, n) }
	inboxes := p.inboxes(n, r.wholeElements(data.Size/(n*slabs))+r.kernel.ElementSize(), slabs)
	exchange := func(slab int) {
		p.exchangeOperands(all, &inboxes[slab%2], func(rank int) Buffer { return share(data, slab, rank) }, share(result, slab, all.me))
	}
	exchange(0)
	for slab := range slabs {
		if slab+1 < slabs {
			exchange(slab + 1)
		}
		// In place this overwrites what exchange sends, but only once the peer has had all of it.
		for from := range n {
			if theirs := share(result, slab, from); from != all.me && theirs.Size > 0 {
				p.recv(all.JobRank(from), theirs)
			}
		}
		mine := share(result, slab, all.me)
		if mine.Size == 0 {
			continue
		}
		p.reduceOperands(all, &inboxes[slab%2], share(data, slab, all.me), mine)
		if further.Group != nil {
			p.allreduceAmong(further, mine, mine)
		}
		p.sendToOthers(all, mine)
	}
}

// ReduceScatter plans a reduction of which each rank gets one block. data holds the blocks one
// after another, and blocks gives only their sizes. With inPlace, result is the start of data.
func (p *planner) ReduceScatter(data, result Buffer, blocks Blocks, r Reduction, inPlace bool) {
	p.reduction, p.sparse = r, blocks.listed
	if p.remote == nil {
		p.agreeOnBlocks(&blocks)
	} else { // each group has blocks of its own
		p.agreeOn(data.Size)
	}
	n := p.Size()
	switch {
	case data.Size == 0:
		p.Barrier()
	case p.remote == nil && n == 1:
		p.copy(result, data)
	case p.remote == nil && data.Size <= maxShortTree && p.hosts().byHost(r): // only leaders use the network
		sum := p.scratch(data.Size)
		p.allreduceShort(data, sum)
		p.await(0)
		blocks = p.cutLike(sum, blocks)
		p.copy(result, blocks.at(p.local.me))
	case p.remote != nil || n > maxDirect && data.Size < minShare*n:
		sum := p.reduceToFirst(data)
		if p.remote != nil && p.local.me == 0 {
			ours := sum
			sum = p.scratch(data.Size)
			p.sendrecv(p.remote.JobRank(0), ours, sum)
		}
		if p.local.me == 0 {
			blocks = p.cutLike(sum, blocks)
		}
		p.scatter(blocks, result, 0, false)
	case inPlace && result.Size > 0:
		sum := p.scratch(result.Size)
		p.reduceBlocks(p.cutLike(data, blocks), sum)
		p.await(0)
		p.copy(result, sum)
	default:
		p.reduceBlocks(p.cutLike(data, blocks), result)
	}
}

func (p *planner) reduceBlocks(blocks Blocks, result Buffer) {
	n, piece, slabs := p.Size(), p.reduction.pieceSize(p.Size()), 1
	for rank := range n {
		slabs = max(slabs, segments(blocks.size(rank), piece))
	}
	inboxes := p.inboxes(n, min(piece, result.Size), slabs)
	exchange := func(slab int) {
		share := func(rank int) Buffer { return segment(blocks.at(rank), slab, piece) }
		p.exchangeOperands(p.local, &inboxes[slab%2], share, segment(result, slab, piece))
	}
	exchange(0)
	for slab := range slabs {
		if slab+1 < slabs {
			exchange(slab + 1)
		}
		p.reduceOperands(p.local, &inboxes[slab%2], segment(blocks.at(p.local.me), slab, piece), segment(result, slab, piece))
	}
}
