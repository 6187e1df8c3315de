package file

import (
	"fmt"
	"math"
	"sort"

	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
)

// View is the bytes of a file that a rank sees: those of Filetype, repeated from a Displacement in
// bytes. Offsets count elements of Etype among them.
type View struct {
	Displacement    int
	Etype, Filetype *datatype.Type
}

// DisplacementCurrent stands for the place of the shared pointer.
const DisplacementCurrent = -1

var byteView = View{0, datatype.Byte.Type(), datatype.Byte.Type()}

func (v View) check(mode Mode) error {
	switch {
	case v.Displacement == DisplacementCurrent && !mode.has(Sequential):
		return fmt.Errorf("%w: only a sequential file's view can start at the current displacement", datatype.ErrArgument)
	case v.Displacement < DisplacementCurrent:
		return fmt.Errorf("%w: the displacement is negative", datatype.ErrArgument)
	case v.Filetype.Size()%v.unit() != 0 || v.Etype.Size() == 0 && v.Filetype.Size() > 0:
		return fmt.Errorf("%w: a filetype of %d bytes is not made of etypes of %d", ErrView, v.Filetype.Size(), v.Etype.Size())
	}
	if err := checkOrder("filetype", v.Filetype, mode); err != nil {
		return err
	}
	return checkOrder("etype", v.Etype, mode)
}

func checkOrder(name string, t *datatype.Type, mode Mode) error {
	switch {
	case t.TrueLB() < 0:
		return fmt.Errorf("%w: the %s has a negative displacement", ErrView, name)
	case t.Monotony() == datatype.Unordered:
		return fmt.Errorf("%w: the %s's displacements decrease", ErrView, name)
	case t.Monotony() == datatype.Overlapping && !mode.has(ReadOnly):
		return fmt.Errorf("%w: the %s's blocks overlap, and the file is open for writing", ErrView, name)
	}
	return nil
}

// unit returns the bytes that an offset of one stands for.
func (v View) unit() int { return max(v.Etype.Size(), 1) }

// section returns where n bytes lie from an offset on. An empty view has none.
func (v View) section(offset, n int) (datatype.Section, error) {
	switch {
	case offset < 0:
		return datatype.Section{}, fmt.Errorf("%w: offset %d is negative", datatype.ErrArgument, offset)
	case offset > math.MaxInt/v.unit():
		return datatype.Section{}, fmt.Errorf("%w: offset %d is past any file", datatype.ErrOverflow, offset)
	case v.Filetype.Size() == 0:
		return datatype.Section{}, nil
	}
	s, err := v.Filetype.Section(v.Displacement, offset*v.unit(), n)
	if lo, _ := s.Bounds(); lo < 0 {
		return datatype.Section{}, fmt.Errorf("%w: the filetype's extent leads before the start of the file", ErrView)
	}
	return s, err
}

// ByteOffset returns where in the file an offset lies.
func (v View) ByteOffset(offset int) (int, error) {
	s, err := v.section(offset, 1)
	if s.Size() == 0 {
		return v.Displacement, err
	}
	return s.Displacement(0), nil
}

// end returns the offset of the first etype that starts at or past the end of a file.
func (v View) end(size int) int {
	if v.Filetype.Size() == 0 {
		return 0
	}
	return sort.Search(math.MaxInt/v.unit(), func(offset int) bool {
		at, err := v.ByteOffset(offset)
		return err != nil || at >= size
	})
}
