// Command cg solves Poisson's equation on a square by conjugate gradients. Each rank holds a tile of
// the grid and swaps its edges with its neighbours. The answer is known, and is checked.
//
//	xmpi-run -n 4 cg
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"slices"

	"github.com/xmpi-go/xmpi"
)

const (
	tolerance     = 1e-11 // of the residual, relative to the first
	maxIterations = 100_000
	maxError      = 1e-6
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
	g, err := newGrid(world)
	if err != nil {
		return err
	}
	exact, b := make([]float64, side*side), make([]float64, side*side)
	for i := range exact {
		row, column := float64(g.coords[0]*side+i/side), float64(g.coords[1]*side+i%side)
		exact[i] = math.Sin(row*column/300) + math.Cos(row/7)
	}
	if err := g.laplace(ctx, b, exact); err != nil {
		return err
	}
	x, iterations, err := solve(ctx, g, b)
	if err != nil {
		return err
	}

	worst := []float64{0}
	for i := range x {
		worst[0] = max(worst[0], math.Abs(x[i]-exact[i]))
	}
	if err := xmpi.Allreduce(ctx, world, worst, worst, xmpi.Max); err != nil {
		return err
	}
	if !(worst[0] < maxError) {
		return fmt.Errorf("the solution is off by %g after %d iterations", worst[0], iterations)
	}
	if world.Rank() == 0 {
		fmt.Printf("solved for %d unknowns in %d iterations, to within %.1e\n", len(x)*world.Size(), iterations, worst[0])
	}
	return nil
}

// solve returns the x whose Laplacian is b. All ranks stop together, because they get the same bits
// from Allreduce.
func solve(ctx context.Context, g *grid, b []float64) (x []float64, iterations int, err error) {
	x = make([]float64, len(b))
	residual, direction, image := slices.Clone(b), slices.Clone(b), make([]float64, len(b))
	norm, err := g.dot(ctx, residual, residual)
	if err != nil {
		return nil, 0, err
	}
	for goal := norm * tolerance * tolerance; norm > goal && iterations < maxIterations; iterations++ {
		if err := g.laplace(ctx, image, direction); err != nil {
			return nil, 0, err
		}
		curvature, err := g.dot(ctx, direction, image)
		if err != nil {
			return nil, 0, err
		}
		step, previous := norm/curvature, norm
		for i := range x {
			x[i] += step * direction[i]
			residual[i] -= step * image[i]
		}
		if norm, err = g.dot(ctx, residual, residual); err != nil {
			return nil, 0, err
		}
		for i := range direction {
			direction[i] = residual[i] + norm/previous*direction[i]
		}
	}
	return x, iterations, nil
}
