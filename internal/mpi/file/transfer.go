package file

import (
	"errors"
	"io"

	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/internal/pool"
)

// readAt reads fewer bytes than asked, with no error, only at the end of the file.
func (d *descriptor) readAt(into []byte, at int) (int, error) {
	n, err := d.file.ReadAt(into, int64(at))
	if errors.Is(err, io.EOF) {
		return n, nil
	}
	return n, asIO(err)
}

// writeAt writes all the bytes, or fails.
func (d *descriptor) writeAt(data []byte, at int) (int, error) {
	defer d.dirty.Store(true)
	n, err := d.file.WriteAt(data, int64(at))
	return n, asIO(err)
}

// transfer moves bytes between memory and a section of the file, with no help from other ranks.
type transfer struct {
	*descriptor
	way    direction
	atomic bool
	// Sieving moves a stretch of the file with its gaps in one call, through a buffer of this size.
	sieve      choice
	bufferSize int
}

// callCost returns the bytes that can be moved in the time that one more system call takes.
func (t transfer) callCost() int {
	switch {
	case t.system != local:
		return 64 << 10
	case t.way == writing:
		return 4 << 10
	default:
		return 2 << 10
	}
}

// sieves reports whether so many runs, from lo up to hi, are better moved with their gaps.
func (t transfer) sieves(lo, hi, runs int) bool {
	return runs > 1 && (t.sieve == enable || t.sieve == automatic && (hi-lo)/runs < t.callCost())
}

// run returns how many bytes it moved. Without an error, that is fewer than all only at the end of the file.
func (t transfer) run(s datatype.Section, data datatype.Buffer) (done int, err error) {
	if s.Size() == 0 {
		return 0, nil
	}
	lo, hi := s.Bounds()
	err = t.locked(t.atomic, t.way, lo, hi, func() error {
		for done < s.Size() {
			part := t.nextPart(s, done, data.Layout == nil)
			n, err := t.move(part, data.Slice(done, part.Size()))
			done += n
			if err != nil || n < part.Size() {
				return err
			}
		}
		return nil
	})
	return done, err
}

// nextPart returns as much from an offset on as the buffer has room for.
func (t transfer) nextPart(s datatype.Section, offset int, contiguous bool) datatype.Section {
	n := s.Size() - offset
	switch {
	case s.Runs() > 1 && t.sieve != disable && s.Monotony() == datatype.Ascending:
		_, hi := s.Bounds()
		start := s.Displacement(offset)
		n = s.Before(start+min(t.bufferSize, hi-start)) - offset
	case !contiguous:
		n = min(n, t.bufferSize)
	}
	return s.Slice(offset, n)
}

func (t transfer) move(part datatype.Section, data datatype.Buffer) (n int, err error) {
	lo, hi := part.Bounds()
	err = t.locked(!t.atomic && t.needsLock(t.way), t.way, lo, hi, func() (err error) {
		switch {
		case hi-lo <= t.bufferSize && part.Monotony() == datatype.Ascending && t.sieves(lo, hi, part.Runs()):
			n, err = t.moveWithGaps(part, data)
		case data.Layout == nil:
			n, err = t.moveRuns(part, data.Bytes())
		default:
			n, err = t.moveStaged(part, data)
		}
		return err
	})
	return n, err
}

func (t transfer) moveWithGaps(part datatype.Section, data datatype.Buffer) (int, error) {
	lo, hi := part.Bounds()
	stage := pool.Stage(hi - lo)
	defer pool.Unstage(stage)
	n, err := t.readAt(stage, lo)
	if err != nil {
		return 0, err
	}
	if t.way == reading {
		part = part.Slice(0, part.Before(lo+n))
		return part.Size(), datatype.Copy(data, part.In(stage, lo))
	}
	clear(stage[n:])
	if err := datatype.Copy(part.In(stage, lo), data); err != nil {
		return 0, err
	}
	n, err = t.writeAt(stage, lo)
	return part.Before(lo + n), err
}

func (t transfer) moveStaged(part datatype.Section, data datatype.Buffer) (int, error) {
	stage := pool.Stage(part.Size())
	defer pool.Unstage(stage)
	if t.way == writing {
		if err := data.Pack(0, stage); err != nil {
			return 0, err
		}
		return t.moveRuns(part, stage)
	}
	n, err := t.moveRuns(part, stage)
	if err == nil && n > 0 {
		err = data.Unpack(0, stage[:n])
	}
	return n, err
}

// moveRuns makes one call for each run, or for several that touch.
func (t transfer) moveRuns(part datatype.Section, memory []byte) (done int, err error) {
	call := t.readAt
	if t.way == writing {
		call = t.writeAt
	}
	start, pending := 0, 0
	flush := func() bool {
		var n int
		n, err = call(memory[done:done+pending], start)
		done += n
		return err == nil && n == pending
	}
	whole := part.Walk(func(disp, stride, size, count int) bool {
		for ; count > 0; count, disp = count-1, disp+stride {
			if disp != start+pending {
				if !flush() {
					return false
				}
				start, pending = disp, 0
			}
			pending += size
		}
		return true
	})
	if whole {
		flush()
	}
	return done, err
}
