// Command survive counts primes, loses a rank halfway, and still gets the right answer.
//
//	xmpi-run --keep-going -n 4 survive
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math/big"
	"os"
	"syscall"

	"github.com/xmpi-go/xmpi"
)

const (
	steps   = 10
	perStep = 10_000
	want    = 9592 // primes below 100,000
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

func run(ctx context.Context, world *xmpi.Comm) error {
	comm, total := world, 0
	for step := 0; step < steps; {
		if step == steps/2 && world.Rank() == 1 {
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		}
		found, err := count(ctx, comm, step)
		done, err := confirm(ctx, comm, err)
		if err != nil {
			return err
		}
		if done {
			total, step = total+found, step+1
		} else if comm, err = comm.Shrink(ctx); err != nil { // The survivors repeat the step.
			return err
		}
	}
	if total != want {
		return fmt.Errorf("counted %d primes, not %d", total, want)
	}
	if comm.Rank() == 0 {
		fmt.Printf("%d primes below %d, with %d of %d ranks left\n", total, steps*perStep, comm.Size(), world.Size())
	}
	return nil
}

// count deals one step's numbers to however many ranks there are.
func count(ctx context.Context, comm *xmpi.Comm, step int) (int, error) {
	found := []int{0}
	for n := step*perStep + comm.Rank(); n < (step+1)*perStep; n += comm.Size() {
		if big.NewInt(int64(n)).ProbablyPrime(0) { // exact below 2^64
			found[0]++
		}
	}
	err := xmpi.Allreduce(ctx, comm, found, found, xmpi.Sum)
	return found[0], err
}

// confirm reports whether a step succeeded everywhere. A failure can end a collective on some
// ranks and not on others, so they must agree on it.
func confirm(ctx context.Context, comm *xmpi.Comm, outcome error) (bool, error) {
	succeeded := uint32(1)
	if errors.Is(outcome, xmpi.ErrFailed) || errors.Is(outcome, xmpi.ErrRevoked) {
		succeeded, outcome = 0, comm.Revoke() // Others may be waiting for this rank.
	}
	if outcome != nil {
		return false, outcome
	}
	succeeded, err := comm.Agree(ctx, succeeded)
	if errors.Is(err, xmpi.ErrFailed) {
		return false, nil
	}
	return succeeded == 1, err
}
