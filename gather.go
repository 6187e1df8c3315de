package xmpi

// Where a collective takes one Buffer for all ranks, that is their equal blocks one after another.
// The forms that end in v take one Buffer for each rank, of any size and type and anywhere; they are
// MPI's v and w forms. The list must not change until Run, Start or Init returns.

// Bcast copies root's data to every rank.
func (c *Comm) Bcast(data Buffer, root int) (k Collective) {
	k.begin(c, bcast)
	if isRoot, member := k.rooted(root); isRoot || member {
		k.data = k.one(&data)
	}
	return k
}

// Gather collects every rank's data in root's result. The root's data may be InPlace.
func (c *Comm) Gather(data, result Buffer, root int) (k Collective) {
	k.begin(c, gather)
	k.gather(&data, &result, nil, root)
	return k
}

// Gatherv is Gather with a Buffer for each rank.
func (c *Comm) Gatherv(data Buffer, results []Buffer, root int) (k Collective) {
	k.begin(c, gather)
	k.listed = true
	k.gather(&data, nil, results, root)
	return k
}

func (k *Collective) gather(data, result *Buffer, results []Buffer, root int) {
	isRoot, member := k.rooted(root)
	if member {
		k.data = k.oneOrInPlace(data, isRoot)
	}
	if isRoot {
		k.collect(result, results)
	}
}

// collect takes the blocks that a rank's data is gathered in.
func (k *Collective) collect(result *Buffer, results []Buffer) {
	if n := k.comm.peers.Size(); k.listed {
		k.results = k.list(results, n)
	} else {
		k.result = k.even(result, n)
	}
	if room, matters := k.ownBlock(&k.result, k.results); matters {
		k.check(sameSize(k.data.Size, room))
	}
}

// Scatter deals out root's data, one block into each rank's result. The root's may be InPlace.
func (c *Comm) Scatter(data, result Buffer, root int) (k Collective) {
	k.begin(c, scatter)
	k.scatter(&data, nil, &result, root)
	return k
}

// Scatterv is Scatter with a Buffer for each rank.
func (c *Comm) Scatterv(data []Buffer, result Buffer, root int) (k Collective) {
	k.begin(c, scatter)
	k.listed = true
	k.scatter(nil, data, &result, root)
	return k
}

func (k *Collective) scatter(data *Buffer, datas []Buffer, result *Buffer, root int) {
	isRoot, member := k.rooted(root)
	if member {
		k.result = k.oneOrInPlace(result, isRoot)
	}
	if !isRoot {
		return
	}
	if n := k.comm.peers.Size(); k.listed {
		k.datas = k.list(datas, n)
	} else {
		k.data = k.even(data, n)
	}
	if sent, matters := k.ownBlock(&k.data, k.datas); matters {
		k.check(sameSize(sent, k.result.Size))
	}
}

// Allgather collects every rank's data in every rank's result. data may be InPlace.
func (c *Comm) Allgather(data, result Buffer) (k Collective) {
	k.begin(c, allgather)
	k.data = k.oneOrInPlace(&data, true)
	k.collect(&result, nil)
	return k
}

// Allgatherv is Allgather with a Buffer for each rank.
func (c *Comm) Allgatherv(data Buffer, results []Buffer) (k Collective) {
	k.begin(c, allgather)
	k.listed, k.data = true, k.oneOrInPlace(&data, true)
	k.collect(nil, results)
	return k
}

// Alltoall sends block j of rank i's data to block i of rank j's result. data may be InPlace.
func (c *Comm) Alltoall(data, result Buffer) (k Collective) {
	k.begin(c, alltoall)
	k.result = k.even(&result, c.peers.Size())
	if k.oneOrInPlace(&data, true); !k.inPlace {
		k.data = k.even(&data, c.peers.Size())
		if !c.IsInter() {
			k.check(sameSize(k.data.Size, k.result.Size))
		}
		k.separate()
	}
	return k
}

// Alltoallv is Alltoall with a Buffer for each rank. With data that is nil, or is the results
// themselves, it is in place.
func (c *Comm) Alltoallv(data, results []Buffer) (k Collective) {
	k.begin(c, alltoall)
	k.listed, k.results = true, k.list(results, c.peers.Size())
	if k.inPlace = data == nil && !c.IsInter(); !k.inPlace {
		k.datas = k.list(data, c.peers.Size())
	}
	if sent, matters := k.ownBlock(nil, k.datas); matters {
		k.check(sameSize(sent, results[c.rank].Size()))
		k.separateLists()
	}
	return k
}
