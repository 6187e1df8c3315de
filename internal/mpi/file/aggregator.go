package file

import (
	"cmp"
	"context"
	"io"
	"math"
	"slices"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/internal/pool"
)

// aggregatorWindows is how many an aggregator has: while one is read or written, the other's messages travel.
const aggregatorWindows = 2

// aggregator moves one domain between the file and the ranks. After an error it leaves the file alone, but still
// exchanges every message that the ranks wait for.
type aggregator struct {
	team     *team
	transfer transfer
	domains  domains
	shares   []share
	err      error
}

// window is the part of a domain that is in memory.
type window struct {
	lo       int
	memory   []byte // from pool.Stage; nil if the window is not in use
	parts    []share
	requests []core.Request
	covered  coverage
}

func (w *window) hi() int { return w.lo + len(w.memory) }

func (a *aggregator) run(ctx context.Context) error {
	var previous, current window
	for a.advance(&current) || previous.memory != nil {
		if current.memory != nil {
			a.begin(&current)
		}
		if previous.memory != nil {
			a.finish(ctx, &previous)
		}
		previous, current = current, previous
	}
	return a.err
}

// advance makes w the next window in which some rank has data, and reports whether there is one.
func (a *aggregator) advance(w *window) bool {
	a.shares = slices.DeleteFunc(a.shares, func(s share) bool { return s.finished() })
	if len(a.shares) == 0 {
		return false
	}
	w.lo, w.parts = math.MaxInt, w.parts[:0]
	for i := range a.shares {
		w.lo = min(w.lo, a.shares[i].next())
	}
	end, last := a.domains.windowEnd(w.lo), 0
	for i := range a.shares {
		if s := &a.shares[i]; s.next() < end {
			part := s.take(end)
			_, hi := part.section.Bounds()
			w.parts, last = append(w.parts, part), max(last, hi)
		}
	}
	w.memory = pool.Stage(last - w.lo)
	return true
}

// begin starts a window's messages.
func (a *aggregator) begin(w *window) {
	write := a.transfer.way == writing
	if !write {
		a.read(w)
	}
	messages := make([]message, 0, len(w.parts))
	for _, part := range w.parts {
		if part.rank != a.team.Rank() {
			messages = append(messages, message{peer: part.rank, tag: dataTag, data: part.section.In(w.memory, w.lo), receive: write})
		}
	}
	if own := w.parts[0]; own.rank == a.team.Rank() && write {
		a.err = cmp.Or(a.err, datatype.Copy(own.section.In(w.memory, w.lo), own.data))
	}
	w.requests = a.team.start(messages)
	if own := w.parts[0]; own.rank == a.team.Rank() && !write {
		a.err = cmp.Or(a.err, datatype.Copy(own.data, own.section.In(w.memory, w.lo)))
	}
}

// finish waits for a window's messages, and gives up its memory.
func (a *aggregator) finish(ctx context.Context, w *window) {
	a.err = cmp.Or(a.err, a.team.await(ctx, w.requests))
	if a.transfer.way == writing && a.err == nil {
		a.err = a.transfer.locked(a.transfer.needsLock(writing), writing, w.lo, w.hi(), func() error { return a.write(w) })
	}
	pool.Unstage(w.memory)
	w.memory = nil
}

func (a *aggregator) read(w *window) {
	t := a.transfer
	read := func(lo, hi int) error {
		n, err := t.readAt(w.memory[lo:hi], w.lo+lo)
		if err == nil && n < hi-lo { // it has been truncated since the ranks agreed on its size
			err = pathError("read", t.file.Name(), io.ErrUnexpectedEOF)
		}
		return err
	}
	if a.err == nil {
		a.err = t.locked(t.needsLock(reading), reading, w.lo, w.hi(), func() error {
			runs := 0
			for _, part := range w.parts {
				runs += part.section.Runs()
			}
			if t.sieves(w.lo, w.hi(), runs) {
				return read(0, len(w.memory))
			}
			return w.cover().eachRun(read)
		})
	}
	if a.err != nil {
		clear(w.memory)
	}
}

// write writes the bytes that the ranks gave, and changes no others.
func (a *aggregator) write(w *window) error {
	t, covered := a.transfer, w.cover()
	write := func(lo, hi int) error {
		_, err := t.writeAt(w.memory[lo:hi], w.lo+lo)
		return err
	}
	switch {
	case covered.full(len(w.memory)):
		return write(0, len(w.memory))
	case !t.sieves(w.lo, w.hi(), covered.runs()):
		return covered.eachRun(write)
	}
	merged := pool.Stage(len(w.memory))
	defer pool.Unstage(merged)
	n, err := t.readAt(merged, w.lo)
	if err != nil {
		return err
	}
	clear(merged[n:])
	_ = covered.eachRun(func(lo, hi int) error {
		copy(merged[lo:hi], w.memory[lo:hi])
		return nil
	})
	_, err = t.writeAt(merged, w.lo)
	return err
}

// cover returns which of the window's bytes some rank names. Their number would not tell: ranks may overlap.
func (w *window) cover() coverage {
	w.covered = w.covered.reset(len(w.memory))
	for _, part := range w.parts {
		part.section.Walk(func(disp, stride, size, count int) bool {
			w.covered.addSeries(disp-w.lo, stride, size, count)
			return true
		})
	}
	return w.covered
}
