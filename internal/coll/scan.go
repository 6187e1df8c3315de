package coll

// Scan plans the combining of the data of ranks 0 to i into the result of each rank i, which may be
// its data. With exclusive it is of ranks 0 to i-1, and rank 0's result is left alone.
func (s *Schedule) Scan(data, result Buffer, r Reduction, exclusive bool) {
	if s.reduction = r; data.Size == 0 {
		return
	}
	if s.local.me > 0 {
		result = s.readable(result)
	}
	// Data only flows to higher ranks, so lower ones run ahead and the segments form a pipeline.
	size, inUse := r.whole(treeSegment), s.inUse
	for i := range segments(data.Size, size) {
		s.scanSegment(segment(data, i, size), segment(result, i, size), exclusive)
		s.inUse = inUse
	}
}

// scanSegment doubles, each round, the run of ranks up to this one that sum covers.
func (s *Schedule) scanSegment(data, result Buffer, exclusive bool) {
	all, sum, inbox, running := s.local, data, s.scratch(data.Size), result
	if exclusive {
		running = s.scratch(data.Size)
	}
	for distance := 1; distance < all.Size(); distance *= 2 {
		start, hears := s.mark(), all.me >= distance
		if all.me+distance < all.Size() {
			s.send(all.JobRank(all.me+distance), sum)
		}
		if hears {
			s.recv(all.JobRank(all.me-distance), inbox)
		}
		if s.await(start); !hears {
			continue
		}
		if !exclusive || all.me+2*distance < all.Size() {
			s.combine(running, inbox, sum)
			sum = running
		}
		switch {
		case exclusive && distance == 1:
			s.copy(result, inbox)
		case exclusive:
			s.combine(result, inbox, result)
		}
	}
	if !exclusive && all.me == 0 {
		s.copy(result, data)
	}
}
