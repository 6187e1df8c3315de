// Command checkpoint saves a matrix that the ranks hold in blocks, and loads it again as cyclic rows.
// The file is the plain matrix whatever the number of ranks, followed by a line from each.
//
//	xmpi-run -n 4 checkpoint FILE
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/xmpi-go/xmpi"
)

const side = 600

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: checkpoint FILE")
	}
	world, err := xmpi.Init()
	if err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(run(context.Background(), world, os.Args[1]), xmpi.Finalize()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, world *xmpi.Comm, path string) error {
	file, err := world.OpenFile(ctx, path, xmpi.ModeReadWrite|xmpi.ModeCreate|xmpi.ModeExclusive, nil)
	if err != nil {
		return err
	}
	if err = save(ctx, world, file); err == nil {
		err = load(ctx, world, file)
	}
	// Close says whether the data has reached the disk.
	if err := errors.Join(err, file.Close(ctx)); err != nil {
		return err
	}
	if world.Rank() == 0 {
		fmt.Printf("saved and loaded %d numbers on %d ranks\n", side*side, world.Size())
	}
	return nil
}

func element(row, column int) float64 { return float64(row*side + column) }

// save writes this rank's block of columns, and then its line.
func save(ctx context.Context, world *xmpi.Comm, file *xmpi.File) error {
	left, right := side*world.Rank()/world.Size(), side*(world.Rank()+1)/world.Size()
	var block []float64
	for row := range side {
		for column := left; column < right; column++ {
			block = append(block, element(row, column))
		}
	}
	err := see(ctx, file, func(number *xmpi.Type) (*xmpi.Type, error) {
		return xmpi.Subarray([]int{side, side}, []int{side, right - left}, []int{0, left}, xmpi.OrderC, number)
	})
	if err != nil {
		return err
	}
	if _, err := file.WriteAll(ctx, xmpi.Offset(0), xmpi.Slice(block)); err != nil {
		return err
	}
	_, err = file.Append(ctx, fmt.Appendf(nil, "rank %d had columns %d to %d\n", world.Rank(), left, right-1))
	return err
}

// load reads every so many rows, and checks them.
func load(ctx context.Context, world *xmpi.Comm, file *xmpi.File) error {
	rank, ranks := world.Rank(), world.Size()
	err := see(ctx, file, func(number *xmpi.Type) (*xmpi.Type, error) {
		how := []xmpi.Distribution{xmpi.DistributeCyclic, xmpi.DistributeNone}
		return xmpi.Darray(ranks, rank, []int{side, side}, how, []int{1, xmpi.DefaultBlock}, []int{ranks, 1}, xmpi.OrderC, number)
	})
	if err != nil {
		return err
	}
	rows := make([]float64, (side-rank+ranks-1)/ranks*side)
	if _, err := file.ReadAll(ctx, xmpi.Offset(0), xmpi.Slice(rows)); err != nil {
		return err
	}
	for i, got := range rows {
		if row, column := rank+i/side*ranks, i%side; got != element(row, column) {
			return fmt.Errorf("row %d has %v in column %d", row, got, column)
		}
	}
	return nil
}

// see makes a part of the matrix this rank's view.
func see(ctx context.Context, file *xmpi.File, part func(number *xmpi.Type) (*xmpi.Type, error)) error {
	number, err := xmpi.TypeOf[float64]()
	if err != nil {
		return err
	}
	filetype, err := part(number)
	if err != nil {
		return err
	}
	return file.SetView(ctx, xmpi.View{Etype: number, Filetype: filetype})
}
