// Command halo lets heat spread around a ring, of which each rank holds a piece. The ranks exchange
// their edge cells while they update their inner ones, and check the result against the exact one.
//
//	xmpi-run -n 4 halo
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"

	"github.com/xmpi-go/xmpi"
)

const (
	cells       = 1000 // a rank
	steps       = 500
	diffusivity = 0.25
	waves       = 7 // around the ring

	leftwards, rightwards = 0, 1 // tags
)

func main() {
	world, err := xmpi.Init()
	if err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(run(context.Background(), world), xmpi.Finalize()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, world *xmpi.Comm) error {
	angle := 2 * math.Pi * waves / float64(cells*world.Size())
	initial := func(i int) float64 { return math.Sin(angle * float64(world.Rank()*cells+i)) }

	// Cells 0 and cells+1 are the halo: copies of the neighbours' edges.
	heat, next := make([]float64, cells+2), make([]float64, cells+2)
	for i := 1; i <= cells; i++ {
		heat[i] = initial(i)
	}
	for range steps {
		if err := step(ctx, world, heat, next); err != nil {
			return err
		}
		heat, next = next, heat
	}

	// A sine wave keeps its shape, and fades by the same factor at each step.
	faded := math.Pow(1-2*diffusivity*(1-math.Cos(angle)), steps)
	for i := 1; i <= cells; i++ {
		if want := faded * initial(i); math.Abs(heat[i]-want) > 1e-9 {
			return fmt.Errorf("rank %d, cell %d: %g, want %g", world.Rank(), i, heat[i], want)
		}
	}
	if world.Rank() == 0 {
		fmt.Printf("%d cells, %d steps: the wave faded to %.6f\n", cells*world.Size(), steps, faded)
	}
	return nil
}

func step(ctx context.Context, world *xmpi.Comm, heat, next []float64) error {
	left, right := (world.Rank()+world.Size()-1)%world.Size(), (world.Rank()+1)%world.Size()
	var requests [4]*xmpi.Request
	var errs [4]error
	requests[0], errs[0] = xmpi.Irecv(world, heat[:1], left, rightwards)
	requests[1], errs[1] = xmpi.Irecv(world, heat[cells+1:], right, leftwards)
	requests[2], errs[2] = xmpi.Isend(world, heat[1:2], left, leftwards)
	requests[3], errs[3] = xmpi.Isend(world, heat[cells:cells+1], right, rightwards)

	update := func(i int) { next[i] = heat[i] + diffusivity*(heat[i-1]-2*heat[i]+heat[i+1]) }
	for i := 2; i < cells; i++ {
		update(i)
	}
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	if err := xmpi.WaitAll(ctx, requests[:]); err != nil {
		return err
	}
	update(1)
	update(cells)
	return nil
}
