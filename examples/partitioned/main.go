// Command partitioned passes a block around a ring in partitions. Goroutines fill one each, which leaves
// while the others still compute, and the next rank checks each of its own larger ones as it arrives.
//
//	xmpi-run -n 4 partitioned
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"runtime"
	"sync"

	"github.com/xmpi-go/xmpi"
)

const (
	cells               = 1 << 16
	producers, checkers = 8, 2
	steps               = 10
)

func main() {
	world, err := xmpi.Init()
	if err != nil {
		log.Fatal(err)
	}
	if err := run(context.Background(), world); err != nil {
		log.Fatal(err)
	}
	if err := xmpi.Finalize(); err != nil {
		log.Fatal(err)
	}
}

func cell(rank, step, i int) int { return (rank*steps+step)*cells + i }

func run(ctx context.Context, world *xmpi.Comm) error {
	next, previous := (world.Rank()+1)%world.Size(), (world.Rank()+world.Size()-1)%world.Size()
	out, in := make([]int, cells), make([]int, cells)
	send, sendErr := world.PsendInit(xmpi.Slice(out), producers, next, 0)
	recv, recvErr := world.PrecvInit(xmpi.Slice(in), checkers, previous, 0)
	if err := errors.Join(sendErr, recvErr); err != nil {
		return err
	}
	both := []*xmpi.Request{recv.Request, send.Request}
	for step := range steps {
		if err := xmpi.StartAll(both); err != nil {
			return err
		}
		var workers sync.WaitGroup
		var errs [producers + checkers]error
		for p := range producers {
			workers.Go(func() {
				for i := p * cells / producers; i < (p+1)*cells/producers; i++ {
					out[i] = cell(world.Rank(), step, i)
				}
				errs[p] = send.Pready(p)
			})
		}
		for p := range checkers {
			workers.Go(func() { errs[producers+p] = check(recv, in, p, previous, step) })
		}
		workers.Wait()
		if err := errors.Join(append(errs[:], xmpi.WaitAll(ctx, both))...); err != nil {
			return err
		}
	}
	if world.Rank() == 0 {
		fmt.Printf("%d steps, each sent in %d partitions and checked in %d\n", steps, producers, checkers)
	}
	return nil
}

func check(recv *xmpi.PartitionedRecv, in []int, partition, from, step int) error {
	for {
		arrived, err := recv.Parrived(partition)
		if err != nil {
			return err
		}
		if arrived {
			break
		}
		runtime.Gosched() // or other work
	}
	for i := partition * cells / checkers; i < (partition+1)*cells/checkers; i++ {
		if want := cell(from, step, i); in[i] != want {
			return fmt.Errorf("step %d, cell %d: %d, want %d", step, i, in[i], want)
		}
	}
	return nil
}
