// Command survive counts primes, loses a rank halfway, replaces it, and still gets the right answer.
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

// progress is all that a replacement needs to know.
type progress struct{ Ranks, Step, Total int }

func run(ctx context.Context, world *xmpi.Comm) (err error) {
	comm, at, doomed := world, progress{Ranks: world.Size()}, world.Rank() == 1
	if survivors := xmpi.Parent(); survivors != nil {
		doomed = false
		if comm, at, err = unite(ctx, survivors, true, at); err != nil {
			return err
		}
	}
	for at.Step < steps {
		if at.Step == steps/2 && doomed {
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		}
		found, err := count(ctx, comm, at.Step)
		done, err := confirm(ctx, comm, err)
		if err != nil {
			return err
		}
		if done {
			at.Total, at.Step = at.Total+found, at.Step+1
		} else if comm, err = repair(ctx, comm, at); err != nil { // All then repeat the step.
			return err
		}
	}
	if at.Total != want {
		return fmt.Errorf("counted %d primes, not %d", at.Total, want)
	}
	if comm.Rank() == 0 {
		fmt.Printf("%d primes below %d, with %d of %d ranks at work\n", at.Total, steps*perStep, comm.Size(), at.Ranks)
	}
	return nil
}

// repair returns a communicator of the survivors, and of a new rank for each dead one.
func repair(ctx context.Context, broken *xmpi.Comm, at progress) (*xmpi.Comm, error) {
	survivors, err := broken.Shrink(ctx)
	if err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	replacements, err := survivors.Spawn(ctx, 0, xmpi.Command{Program: self, Ranks: at.Ranks - survivors.Size()})
	if err != nil {
		return nil, err
	}
	comm, _, err := unite(ctx, replacements, false, at)
	return comm, err
}

// unite merges the survivors and the replacements, who come last and learn how far the work has got.
func unite(ctx context.Context, inter *xmpi.Comm, replacement bool, at progress) (*xmpi.Comm, progress, error) {
	comm, err := inter.Merge(ctx, replacement)
	if err != nil {
		return nil, at, err
	}
	state := []progress{at}
	err = xmpi.Bcast(ctx, comm, state, 0)
	return comm, state[0], err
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
