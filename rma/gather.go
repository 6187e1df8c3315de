package rma

import (
	"context"
	"fmt"
	"slices"
	"sort"

	"github.com/xmpi-go/xmpi/internal/mpi/coll"
	"github.com/xmpi-go/xmpi/internal/mpi/reduce"
)

// runs holds a number for each rank of a window, as the runs of ranks that have the same.
type runs []run

type run struct{ first, value int }

func (r runs) of(rank int) int {
	return r[sort.Search(len(r), func(i int) bool { return r[i].first > rank })-1].value
}

// find returns the first run whose number has a property.
func (r runs) find(property func(int) bool) (_ run, found bool) {
	if i := slices.IndexFunc(r, func(x run) bool { return property(x.value) }); i >= 0 {
		return r[i], true
	}
	return run{}, false
}

// gather tells every rank the number of every other. If they are all the same, as is usual, that takes
// only an allreduce.
func gather(ctx context.Context, team *coll.Comm, mine int) (runs, error) {
	most := []int{mine, ^mine}
	if err := coll.Allreduce(ctx, team, most, reduce.Max); err != nil || most[0] == ^most[1] {
		return runs{{0, mine}}, err
	}
	all, err := coll.Allgather(ctx, team, mine)
	var r runs
	for rank, value := range all {
		if rank == 0 || value != all[rank-1] {
			r = append(r, run{rank, value})
		}
	}
	return r, err
}

// gatherOrFail is gather, unless some rank has failed to get its memory.
func gatherOrFail(ctx context.Context, team *coll.Comm, mine int, failure error) (runs, error) {
	const failed = -1 << 63
	if failure != nil {
		mine = failed
	}
	all, err := gather(ctx, team, mine)
	if failure != nil {
		return nil, fmt.Errorf("%w: %w", ErrMemory, failure)
	}
	if r, found := all.find(func(value int) bool { return value == failed }); found {
		return nil, fmt.Errorf("%w: rank %d could not get its part", ErrMemory, r.first)
	}
	return all, err
}
