package main

import (
	"time"

	"github.com/xmpi-go/xmpi"
)

func init() {
	register("backlog", backlog)
	register("unexpected", unexpected)
}

const firstTag = 10

// backlog is matching under depth: 4096 receives are posted, and the sends arrive in reverse.
func backlog(b *bench, bytes, iterations int) time.Duration {
	requests := make([]*xmpi.Request, 4096)
	limit("backlog", bytes, arena/len(requests))
	start := time.Now()
	for i := 0; i < iterations && b.party(); i++ {
		if b.rank == b.last {
			for k := range requests {
				requests[k] = must(xmpi.Irecv(b.world, b.in[k*bytes:][:bytes], 0, firstTag+k))
			}
			b.signal(0, 4)
			check(xmpi.WaitAll(ctx, requests))
			b.signal(0, 4)
		} else {
			b.await(b.last, 4)
			for k := len(requests) - 1; k >= 0; k-- {
				requests[k] = must(xmpi.Isend(b.world, b.out[k*bytes:][:bytes], b.last, firstTag+k))
			}
			check(xmpi.WaitAll(ctx, requests))
			b.await(b.last, 4)
		}
	}
	elapsed := time.Since(start)
	if b.rank == b.last {
		b.requirePattern(b.in[:len(requests)*bytes], "backlog")
	}
	return elapsed / time.Duration(len(requests))
}

// unexpected is the other depth: 200,000 messages with distinct tags wait, and are received in
// reverse. Its time is that of all of them.
func unexpected(b *bench, bytes, iterations int) time.Duration {
	requests := make([]*xmpi.Request, 200_000)
	limit("unexpected", bytes, arena/len(requests))
	all := b.in[:len(requests)*bytes]
	clear(all)
	start := time.Now()
	for i := 0; i < iterations && b.party(); i++ {
		if b.rank == b.last {
			for k := len(requests) - 1; k >= 0; k-- {
				must(xmpi.Recv(ctx, b.world, all[k*bytes:][:bytes], 0, firstTag+k))
			}
			b.signal(0, 4)
		} else {
			for k := range requests {
				requests[k] = must(xmpi.Isend(b.world, b.out[k*bytes:][:bytes], b.last, firstTag+k))
			}
			check(xmpi.WaitAll(ctx, requests))
			b.await(b.last, 4)
		}
	}
	elapsed := time.Since(start)
	if b.rank == b.last {
		b.requirePattern(all, "unexpected")
	}
	return elapsed
}
