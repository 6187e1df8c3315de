package file

import (
	"fmt"
	"math/bits"
	"os"
)

// Mode is MPI's access mode: a set of flags.
type Mode uint

// The flags. The root package describes them.
const (
	ReadOnly Mode = 1 << iota
	WriteOnly
	ReadWrite
	Create
	Exclusive
	DeleteOnClose
	UniqueOpen
	Sequential
	Append

	allModes = Append<<1 - 1
)

func (m Mode) has(flags Mode) bool { return m&flags != 0 }

func (m Mode) check() error {
	switch {
	case m&^allModes != 0:
		return fmt.Errorf("%w: it has an unknown flag", ErrMode)
	case bits.OnesCount(uint(m&(ReadOnly|WriteOnly|ReadWrite))) != 1:
		return fmt.Errorf("%w: it needs exactly one of read-only, write-only and read-write", ErrMode)
	case m.has(ReadOnly) && m.has(Create|Exclusive):
		return fmt.Errorf("%w: a read-only file cannot be created", ErrMode)
	case m.has(ReadWrite) && m.has(Sequential):
		return fmt.Errorf("%w: a sequential file is either read or written", ErrMode)
	}
	return nil
}

func (m Mode) creationFlags() int {
	switch {
	case !m.has(Create):
		return 0
	case m.has(Exclusive):
		return os.O_CREATE | os.O_EXCL
	default:
		return os.O_CREATE
	}
}
