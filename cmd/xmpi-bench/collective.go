package main

import (
	"bytes"
	"time"

	"github.com/xmpi-go/xmpi"
)

func init() {
	register("allreduce", allreduce)
	register("alltoall", alltoall)
}

func allreduce(b *bench, bytes, iterations int) time.Duration {
	mine, sum := b.numbers(bytes / 8)
	ranks := b.world.Size()
	b.barrier()
	start := time.Now()
	for range iterations {
		check(xmpi.Allreduce(ctx, b.world, mine, sum, xmpi.Sum))
	}
	elapsed := time.Since(start)
	for k := range sum {
		b.require(sum[k] == float64(k*ranks+ranks*(ranks-1)/2), "allreduce")
	}
	return elapsed
}

func alltoall(b *bench, block, iterations int) time.Duration {
	ranks := b.world.Size()
	limit("alltoall", block, arena/ranks)
	out, in := b.out[:block*ranks], b.in[:block*ranks]
	clear(in)
	b.barrier()
	start := time.Now()
	for range iterations {
		check(xmpi.Alltoall(ctx, b.world, out, in))
	}
	elapsed := time.Since(start)
	for from := range ranks {
		b.require(bytes.Equal(in[from*block:][:block], out[b.rank*block:][:block]), "alltoall")
	}
	return elapsed
}
