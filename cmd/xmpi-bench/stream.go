package main

import (
	"bytes"
	"time"

	"github.com/xmpi-go/xmpi"
)

func init() {
	register("stream", stream)
	register("persistent", persistent)
	register("vector", vector)
	register("incast", incast)
}

// windowFor returns how many messages are in flight: 64, or fewer where that would exceed 8 MiB.
func windowFor(bytes int) int { return min(max((8<<20)/max(bytes, 1), 2), 64) }

// windows returns the time a message of windows that rank 0 sends to the last rank, which replies
// to each. start starts a window's requests.
func (b *bench) windows(requests []*xmpi.Request, iterations int, start func()) time.Duration {
	b.barrier()
	began := time.Now()
	for i := 0; i < iterations && b.party(); i++ {
		start()
		check(xmpi.WaitAll(ctx, requests))
		if b.rank == 0 {
			b.await(b.last, 3)
		} else {
			b.signal(0, 3)
		}
	}
	return time.Since(began) / time.Duration(len(requests))
}

// slots returns n cleared pieces of the receive arena.
func (b *bench) slots(n, size int) [][]byte {
	clear(b.in[:n*size])
	slots := make([][]byte, n)
	for i := range slots {
		slots[i] = b.in[i*size:][:size]
	}
	return slots
}

func (b *bench) requirePatterns(receiver int, slots [][]byte, what string) {
	for i := 0; i < len(slots) && b.rank == receiver; i++ {
		b.requirePattern(slots[i], what)
	}
}

func stream(b *bench, bytes, iterations int) time.Duration {
	requests := make([]*xmpi.Request, windowFor(bytes))
	slots := b.slots(len(requests), bytes)
	defer b.requirePatterns(b.last, slots, "stream")
	return b.windows(requests, iterations, func() {
		xmpi.Recycle(requests...) // those of the last window, which MPI_Waitall frees in C
		for w := range requests {
			if b.rank == 0 {
				requests[w] = must(xmpi.Isend(b.world, b.out[:bytes], b.last, 2))
			} else {
				requests[w] = must(xmpi.Irecv(b.world, slots[w], 0, 2))
			}
		}
	})
}

// prepared is stream with persistent requests, on buffers that describe makes of memory.
func (b *bench) prepared(slots [][]byte, iterations int, describe func(memory []byte) xmpi.Buffer) time.Duration {
	requests := make([]*xmpi.Request, len(slots))
	for w, slot := range slots {
		if b.rank == 0 {
			requests[w] = must(b.world.SendInit(describe(b.out[:len(slot)]), b.last, 2))
		} else {
			requests[w] = must(b.world.RecvInit(describe(slot), 0, 2))
		}
	}
	return b.windows(requests, iterations, func() { check(xmpi.StartAll(requests)) })
}

func persistent(b *bench, bytes, iterations int) time.Duration {
	slots := b.slots(windowFor(bytes), bytes)
	defer b.requirePatterns(b.last, slots, "persistent")
	return b.prepared(slots, iterations, xmpi.Slice[byte])
}

// vector is persistent with every other 64-byte block of memory, on both sides.
func vector(b *bench, size, iterations int) time.Duration {
	const block = 64
	blocks := size / block
	typ := must(xmpi.Vector(blocks, block, 2*block, must(xmpi.TypeOf[byte]())))
	slots := b.slots(windowFor(size), 2*blocks*block)
	elapsed := b.prepared(slots, iterations, func(memory []byte) xmpi.Buffer { return xmpi.Typed(memory, 1, typ) })
	var gap [block]byte
	for w := 0; w < len(slots) && b.rank == b.last; w++ {
		for at := 0; at < len(slots[w]); at += 2 * block {
			b.require(bytes.Equal(slots[w][at:][:block], b.out[at:][:block]) && bytes.Equal(slots[w][at+block:][:block], gap[:]), "vector")
		}
	}
	return elapsed
}

// incast returns the time a message when every other rank sends one to rank 0 at once.
func incast(b *bench, bytes, iterations int) time.Duration {
	limit("incast", bytes, arena/b.last)
	requests, slots := make([]*xmpi.Request, b.last), b.slots(b.last, bytes)
	defer b.requirePatterns(0, slots, "incast")
	b.barrier()
	start := time.Now()
	for range iterations {
		if b.rank != 0 {
			check(xmpi.Send(ctx, b.world, b.out[:bytes], 0, 6))
			continue
		}
		for i, slot := range slots {
			requests[i] = must(xmpi.Irecv(b.world, slot, i+1, 6))
		}
		check(xmpi.WaitAll(ctx, requests))
	}
	return time.Since(start) / time.Duration(b.last)
}
