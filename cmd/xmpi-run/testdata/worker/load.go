package main

import (
	"bytes"
	"fmt"
	"log"
	"slices"
	"time"

	"github.com/xmpi-go/xmpi"
)

var sizes = []int{8, 20_000, 0, 1400, 100, 5000, 70_000, 600_000}

// load mixes messages, collectives and one-sided operations, and checks every result.
func load(world *xmpi.Comm) {
	if world.Rank() == 1 {
		for start := time.Now(); time.Since(start) < *compute; {
		}
	}
	for round := 0; ; {
		// Communicators and windows come and go too.
		comm := must(world.Dup())
		window := must(comm.AllocateWindow(ctx, 8+slices.Max(sizes), 1))
		for range 2 * len(sizes) {
			check(pass(comm, round))
			check(collect(comm, round))
			access(comm, window, round)
			rest(comm)
			round++
			if stopping(comm) {
				return
			}
		}
		check(window.Free(ctx))
		check(comm.Free())
	}
}

func stopping(comm *xmpi.Comm) bool {
	stopped := []bool{len(stop) > 0}
	check(xmpi.Allreduce(ctx, comm, stopped, stopped, xmpi.LogicalOr))
	return stopped[0]
}

func message(rank, round int) []byte {
	length := sizes[round%len(sizes)]
	word := fmt.Appendf(nil, "%d of %d;", round, rank)
	return bytes.Repeat(word, length/len(word)+1)[:length]
}

func verify(ok bool, what string, round int) {
	if !ok {
		log.Fatalf("wrong %s in round %d", what, round)
	}
}

// pass sends a message to each other rank.
func pass(comm *xmpi.Comm, round int) error {
	rank, ranks := comm.Rank(), comm.Size()
	for step := 1; step < ranks; step++ {
		from := (rank + ranks - step) % ranks
		want := message(from, round)
		got := make([]byte, len(want))
		if _, err := xmpi.Sendrecv(ctx, comm, message(rank, round), (rank+step)%ranks, 0, got, from, 0); err != nil {
			return err
		}
		verify(bytes.Equal(want, got), "message", round)
	}
	return nil
}

func collect(comm *xmpi.Comm, round int) error {
	ranks, root := comm.Size(), round%comm.Size()
	sums := slices.Repeat([]int{round + comm.Rank()}, 1+round%4*1000)
	if err := xmpi.Allreduce(ctx, comm, sums, sums, xmpi.Sum); err != nil {
		return err
	}
	verify(slices.Min(sums) == ranks*round+ranks*(ranks-1)/2 && slices.Max(sums) == sums[0], "sum", round)
	text := message(comm.Rank(), round+1)
	if err := xmpi.Bcast(ctx, comm, text, root); err != nil {
		return err
	}
	verify(bytes.Equal(text, message(root, round+1)), "broadcast", round)
	return nil
}

// access writes to the next rank's window, reads that back, and counts its visits there.
func access(comm *xmpi.Comm, window *xmpi.Window, round int) {
	next, text := (comm.Rank()+1)%comm.Size(), message(comm.Rank(), round)
	got, visits := make([]byte, len(text)), []int64{0}
	check(window.Lock(ctx, xmpi.LockExclusive, next, 0))
	check(window.Put(xmpi.Slice(text), xmpi.At(next, 8)))
	check(window.FetchAndOp(xmpi.Slice([]int64{1}), xmpi.Slice(visits), next, 0, xmpi.Sum))
	check(window.Flush(ctx, next))
	check(window.Get(xmpi.Slice(got), xmpi.At(next, 8)))
	check(window.Unlock(ctx, next))
	verify(bytes.Equal(text, got) && int(visits[0]) == round%(2*len(sizes)), "window", round)
}

// puts makes no traffic but the first rank's requests to the last one's BPF program.
func puts(world *xmpi.Comm) {
	window, last := must(world.AllocateWindow(ctx, 8, 1)), world.Size()-1
	check(window.LockAll(ctx, 0))
	for world.Rank() == 0 {
		check(window.Put(xmpi.Slice([]byte{1}), xmpi.At(last, 0)))
		check(window.Flush(ctx, last))
		rest(world)
	}
	<-stop
}
