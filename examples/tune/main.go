// Command tune times a ring of messages under several eager limits, which it sets through a control
// variable while it runs. At the end, rank 0 prints its performance variables.
//
//	xmpi-run -n 2 tune
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/xmpi-go/xmpi"
)

const size, steps = 48 << 10, 100

func main() {
	world, err := xmpi.Init()
	if err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(run(context.Background(), world), xmpi.Finalize()); err != nil {
		log.Fatal(err)
	}
	for _, v := range xmpi.PerformanceVariables() {
		if value := v.Read(); value != 0 && world.Rank() == 0 {
			fmt.Println(v.Name, value)
		}
	}
}

func run(ctx context.Context, world *xmpi.Comm) error {
	next, previous := (world.Rank()+1)%world.Size(), (world.Rank()+world.Size()-1)%world.Size()
	out, in := make([]byte, size), make([]byte, size)
	eager := xmpi.LookupControlVariable("eager")
	for _, limit := range []int{xmpi.Automatic, size / 2, size} {
		if err := errors.Join(eager.Write(limit), world.Barrier(ctx)); err != nil {
			return err
		}
		start := time.Now()
		for range steps {
			if _, err := xmpi.Sendrecv(ctx, world, out, next, 0, in, previous, 0); err != nil {
				return err
			}
		}
		if world.Rank() == 0 {
			fmt.Printf("eager=%d: %v a step\n", limit, time.Since(start)/steps)
		}
	}
	return nil
}
