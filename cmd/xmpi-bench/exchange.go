package main

import (
	"sync"
	"time"

	"github.com/xmpi-go/xmpi"
)

func init() {
	register("bistream", bistream)
	register("anysource", anySource)
	register("unposted", unposted)
	register("threads", threads)
}

// bistream is stream in both directions at once. Its time is that of a message each way.
func bistream(b *bench, bytes, iterations int) time.Duration {
	slots, other := b.slots(windowFor(bytes), bytes), b.last-b.rank
	requests := make([]*xmpi.Request, 2*len(slots))
	defer b.requirePatterns(0, slots, "bistream")
	defer b.requirePatterns(b.last, slots, "bistream")
	return 2 * b.windows(requests, iterations, func() {
		xmpi.Recycle(requests...)
		for w, slot := range slots {
			requests[w] = must(xmpi.Irecv(b.world, slot, other, 2))
		}
		for w := range slots {
			requests[len(slots)+w] = must(xmpi.Isend(b.world, b.out[:bytes], other, 2))
		}
	})
}

// unposted is stream with every receive posted after its message has come.
func unposted(b *bench, bytes, iterations int) time.Duration {
	const sentTag = 4
	requests := make([]*xmpi.Request, windowFor(bytes))
	slots := b.slots(len(requests), bytes)
	defer b.requirePatterns(b.last, slots, "unposted")
	return b.windows(requests, iterations, func() {
		xmpi.Recycle(requests...)
		if b.rank == 0 {
			for w := range requests {
				requests[w] = must(xmpi.Isend(b.world, b.out[:bytes], b.last, 2))
			}
			b.signal(b.last, sentTag)
			return
		}
		b.await(0, sentTag)
		for w, slot := range slots {
			requests[w] = must(xmpi.Irecv(b.world, slot, 0, 2))
		}
	})
}

// bounce is one round trip of pingpong, into in.
func (b *bench) bounce(in []byte, from, tag int) {
	switch b.rank {
	case 0:
		check(xmpi.Send(ctx, b.world, b.out[:len(in)], b.last, tag))
		must(xmpi.Recv(ctx, b.world, in, from, tag))
	case b.last:
		must(xmpi.Recv(ctx, b.world, in, from, tag))
		check(xmpi.Send(ctx, b.world, in, 0, tag))
	}
}

// anySource is pingpong with receives that name no source.
func anySource(b *bench, bytes, iterations int) time.Duration {
	slots := b.slots(1, bytes)
	defer b.requirePatterns(0, slots, "anysource")
	start := time.Now()
	for range iterations {
		b.bounce(slots[0], xmpi.AnySource, 1)
	}
	return time.Since(start) / 2
}

// threads is eight pingpongs at once, each with a goroutine on either side. Its time is that of all
// their messages, divided among them.
func threads(b *bench, bytes, iterations int) time.Duration {
	const count = 8
	limit("threads", bytes, arena/count)
	slots := b.slots(count, bytes)
	defer b.requirePatterns(0, slots, "threads")
	var all sync.WaitGroup
	start := time.Now()
	for i, slot := range slots {
		all.Go(func() {
			for range iterations {
				b.bounce(slot, b.last-b.rank, firstTag+i)
			}
		})
	}
	all.Wait()
	return time.Since(start) / (2 * count)
}
