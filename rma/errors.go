package rma

import (
	"errors"
	"fmt"

	"github.com/xmpi-go/xmpi/core"
)

// Errors wrap these, or those of core, datatype and reduce.
var (
	ErrEpoch  = errors.New("xmpi: wrong use of a window's epochs")
	ErrRange  = fmt.Errorf("xmpi: %w of a window", core.ErrBounds)
	ErrAssert = errors.New("xmpi: invalid assertion")
	ErrFlavor = errors.New("xmpi: wrong kind of window")
	ErrAttach = errors.New("xmpi: memory cannot be attached or detached")
	ErrMemory = errors.New("xmpi: no memory for the window")
	ErrFreed  = errors.New("xmpi: the window has been freed")
)

func epochError(rule string) error { return fmt.Errorf("%w: %s", ErrEpoch, rule) }

func (w *Window) badRank(rank int) error {
	return fmt.Errorf("%w: target %d is not from 0 to %d", core.ErrRank, rank, w.ranks-1)
}

// Assert is a set of promises that let a synchronisation save work.
type Assert uint

// The assertions, with MPI's meanings.
const (
	NoCheck Assert = 1 << iota
	NoStore
	NoPut
	NoPrecede
	NoSucceed
)

// checkSync checks what every synchronisation must.
func (w *Window) checkSync(asserts, allowed Assert, call string) error {
	switch {
	case w.usable() != nil:
		return w.usable()
	case asserts&^allowed != 0:
		return fmt.Errorf("%w: %s does not take %#x", ErrAssert, call, uint(asserts&^allowed))
	}
	return nil
}
