// Command spawn starts four workers, which are this program again, and has them work out π.
//
//	xmpi-run -n 1 spawn
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/xmpi-go/xmpi"
)

const workers = 4

func main() {
	world, err := xmpi.Init()
	if err != nil {
		log.Fatal(err)
	}
	if manager := xmpi.Parent(); manager != nil {
		err = work(context.Background(), manager)
	} else {
		err = manage(context.Background(), world)
	}
	if err != nil {
		log.Fatal(err)
	}
	if err := xmpi.Finalize(); err != nil {
		log.Fatal(err)
	}
}

func manage(ctx context.Context, world *xmpi.Comm) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	start := time.Now()
	children, err := world.Spawn(ctx, 0, xmpi.Command{Program: self, Ranks: workers})
	if err != nil {
		return err
	}
	took, root := time.Since(start), xmpi.NullRank
	if world.Rank() == 0 {
		root = xmpi.Root
	}
	pi := []float64{0}
	if err := xmpi.Bcast(ctx, children, []int{1_000_000}, root); err != nil {
		return err
	}
	if err := xmpi.Reduce(ctx, children, nil, pi, xmpi.Sum, root); err != nil {
		return err
	}
	if world.Rank() == 0 {
		fmt.Printf("π is %.9f, by %d workers that started in %v\n", pi[0], children.RemoteSize(), took.Round(time.Millisecond))
	}
	return children.Disconnect(ctx)
}

// work integrates its share of 4/(1+x²) from 0 to 1.
func work(ctx context.Context, manager *xmpi.Comm) error {
	intervals := []int{0}
	if err := xmpi.Bcast(ctx, manager, intervals, 0); err != nil {
		return err
	}
	sum, width := 0.0, 1/float64(intervals[0])
	for i := manager.Rank(); i < intervals[0]; i += manager.Size() {
		x := (float64(i) + 0.5) * width
		sum += 4 / (1 + x*x) * width
	}
	if err := xmpi.Reduce(ctx, manager, []float64{sum}, nil, xmpi.Sum, 0); err != nil {
		return err
	}
	return manager.Disconnect(ctx)
}
