package xmpi

import (
	"context"

	"github.com/xmpi-go/xmpi/internal/mpi/coll"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
)

// These are the everyday collectives for slices. Each calls the method of Comm of the same name. To
// reduce or exchange in place, give one slice as both data and result.

// Bcast copies root's data to every rank.
func Bcast[T any](ctx context.Context, c *Comm, data []T, root int) error {
	memory := datatype.Of(data)
	if datatype.Check[T]() == nil && uint(root) < uint(c.Size()) && c.coll.CachesPlan(memory.Size, coll.Reduction{}) {
		return c.runCached(ctx, memory.Bytes(), memory.Bytes(), coll.Reduction{}, root)
	}
	return c.Bcast(ctx, Slice(data), root)
}

// Gather collects every rank's data, one after another, in root's result.
func Gather[T any](ctx context.Context, c *Comm, data, result []T, root int) error {
	return c.Gather(ctx, Slice(data), Slice(result), root)
}

// Scatter deals out root's data, an equal block into each rank's result.
func Scatter[T any](ctx context.Context, c *Comm, data, result []T, root int) error {
	return c.Scatter(ctx, Slice(data), Slice(result), root)
}

// Allgather collects every rank's data, one after another, in every rank's result.
func Allgather[T any](ctx context.Context, c *Comm, data, result []T) error {
	return c.Allgather(ctx, Slice(data), Slice(result))
}

// Alltoall sends block j of rank i's data to block i of rank j's result.
func Alltoall[T any](ctx context.Context, c *Comm, data, result []T) error {
	return c.Alltoall(ctx, Slice(data), Slice(result))
}

// Reduce combines every rank's data into root's result.
func Reduce[T any](ctx context.Context, c *Comm, data, result []T, op *Op, root int) error {
	return c.Reduce(ctx, Slice(data), Slice(result), op, root)
}

// Allreduce combines every rank's data into every rank's result.
func Allreduce[T any](ctx context.Context, c *Comm, data, result []T, op *Op) error {
	in, out := datatype.Of(data), datatype.Of(result)
	typ, _ := datatype.For[T]() // an error is left to the general case
	if r, err := coll.NewReduction(op, typ); err == nil && in.Size == out.Size && c.coll.CachesPlan(in.Size, r) && (in.Base == out.Base || !overlap(&in, &out)) {
		return c.runCached(ctx, in.Bytes(), out.Bytes(), r, coll.NullRank)
	}
	return c.Allreduce(ctx, Slice(data), Slice(result), op)
}

// ReduceScatter combines every rank's data, and deals the outcome out in equal blocks.
func ReduceScatter[T any](ctx context.Context, c *Comm, data, result []T, op *Op) error {
	return c.ReduceScatter(ctx, Slice(data), Slice(result), op)
}

// Scan combines the data of ranks 0 to i into the result of each rank i.
func Scan[T any](ctx context.Context, c *Comm, data, result []T, op *Op) error {
	return c.Scan(ctx, Slice(data), Slice(result), op)
}

// Exscan is Scan of ranks 0 to i-1. Rank 0's result is left alone.
func Exscan[T any](ctx context.Context, c *Comm, data, result []T, op *Op) error {
	return c.Exscan(ctx, Slice(data), Slice(result), op)
}

// Blocks cuts a slice into consecutive blocks with so many elements each, for the collectives that
// end in v. If the counts do not add up to its length, the call that is given the blocks says so.
func Blocks[T any](elements []T, counts []int) []Buffer {
	blocks, err := make([]Buffer, len(counts)), checkCounts(counts, len(elements))
	for i, count := range counts {
		blocks[i].err = err
		if err == nil {
			blocks[i], elements = Slice(elements[:count]), elements[count:]
		}
	}
	return blocks
}
