package capi

import (
	"bytes"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/xmpi-go/xmpi"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
)

// fortran is what is known of the program's Fortran compiler: gfortran's defaults, until the program
// says otherwise. It may say each part once.
var fortran struct {
	sync.Mutex
	infoSet, booleansSet bool
	unsupported          []string               // keys of the optional types that the compiler lacks
	truth                atomic.Pointer[[]byte] // .TRUE., unless it is one
}

// sizedType is a datatype whose size the compiler decides, with those that are two of it.
type sizedType struct {
	key                   string
	kinds                 map[int]datatype.Kind // by size
	handle, complex, pair int
}

func sizedTypes() []sizedType {
	integers := map[int]datatype.Kind{1: datatype.Int8, 2: datatype.Int16, 4: datatype.Int32, 8: datatype.Int64, 16: datatype.Int128}
	reals := map[int]datatype.Kind{4: datatype.Float32, 8: datatype.Float64, 16: datatype.Float128}
	return []sizedType{
		{"mpi_logical_size", integers, mpi.LOGICAL, absent, absent},
		{"mpi_integer_size", integers, mpi.INTEGER, absent, mpi.TWO_INTEGER},
		{"mpi_real_size", reals, mpi.REAL, mpi.COMPLEX, mpi.TWO_REAL},
		{"mpi_double_precision_size", reals, mpi.DOUBLE_PRECISION, mpi.DOUBLE_COMPLEX, mpi.TWO_DOUBLE_PRECISION},
	}
}

// become gives the datatypes another kind. Those that were made from them stay as they are.
func (s sizedType) become(kind datatype.Kind) {
	pair, _ := datatype.Contiguous(2, kind.Type()) // for the sizes that MPI_MINLOC has no kernel for
	for k := range datatype.NumKinds {
		if value, index := k.Pair(); value == kind && index == kind {
			pair = k.Type()
		}
	}
	complexKind := map[datatype.Kind]datatype.Kind{
		datatype.Float32: datatype.Complex64, datatype.Float64: datatype.Complex128, datatype.Float128: datatype.Complex256,
	}[kind]
	for handle, layout := range map[int]*xmpi.Type{s.handle: kind.Type(), s.complex: complexKind.Type(), s.pair: pair} {
		if handle != absent {
			t := types.find(handle)
			t.Type = layout
			t.commit()
		}
	}
}

// optionalTypes returns the keys that say whether the compiler has each.
func optionalTypes() (keys []string) {
	for _, family := range []struct {
		name string
		unit int
	}{{"logical", 1}, {"integer", 1}, {"real", 2}, {"complex", 4}} {
		for size := family.unit; size <= max(16, 8*family.unit); size *= 2 {
			keys = append(keys, "mpi_"+family.name+strconv.Itoa(size)+"_supported")
		}
	}
	return append(keys, "mpi_double_complex_supported")
}

func (*call) AbiGetFortranInfo() (int, error) {
	fortran.Lock()
	defer fortran.Unlock()
	i := new(info)
	for _, s := range sizedTypes() {
		i.set(s.key, strconv.Itoa(types.find(s.handle).Size()))
	}
	for _, key := range optionalTypes() {
		i.set(key, strconv.FormatBool(!slices.Contains(fortran.unsupported, key)))
	}
	return infos.add(i), nil
}

// AbiSetFortranInfo changes nothing if it fails, nor what a missing key stands for.
func (*call) AbiSetFortranInfo(i *info) error {
	fortran.Lock()
	defer fortran.Unlock()
	if fortran.infoSet {
		return failf(mpi.ERR_ABI, "Fortran's types have been set before")
	}
	var changes []func()
	for _, s := range sizedTypes() {
		text, given := i.get(s.key)
		size, _ := strconv.Atoi(text)
		switch kind, known := s.kinds[size]; {
		case !given || size == types.find(s.handle).Size():
		case !known:
			return failf(mpi.ERR_ABI, "%s is %q, and no such type has that size", s.key, text)
		case !standard:
			return failf(mpi.ERR_ABI, "%s is %d, but only the standard ABI lets it change: MPICH's has it in the handle", s.key, size)
		default:
			changes = append(changes, func() { s.become(kind) })
		}
	}
	var unsupported []string
	for _, key := range optionalTypes() {
		switch text, given := i.get(key); {
		case text == "false":
			unsupported = append(unsupported, key)
		case given && text != "true":
			return failf(mpi.ERR_ABI, "%s is %q, not true or false", key, text)
		}
	}
	for _, change := range changes {
		change()
	}
	fortran.infoSet, fortran.unsupported = true, unsupported
	return nil
}

// booleans checks the arguments for .TRUE. and .FALSE., and returns their memory.
func (c *call) booleans(size int, truth, falsehood address) (_, _ []byte) {
	c.choose(mpi.ERR_ARG, "size of a LOGICAL", size, 1, 2, 4, 8, 16)
	if !c.holds(cells{at: truth}, size) || !c.holds(cells{at: falsehood}, size) {
		return nil, nil
	}
	return slice[byte](truth, size), slice[byte](falsehood, size)
}

// widen stores a little-endian integer, with its sign, in another size.
func widen(to, from []byte) {
	sign := byte(int8(from[len(from)-1]) >> 7)
	for i := copy(to, from); i < len(to); i++ {
		to[i] = sign
	}
}

func (c *call) AbiGetFortranBooleans(size int, truthAt, falsehoodAt address) (bool, error) {
	truth, falsehood := c.booleans(size, truthAt, falsehoodAt)
	clear(falsehood)
	if set := fortran.truth.Load(); set != nil {
		widen(truth, *set)
	} else {
		widen(truth, []byte{1})
	}
	return true, nil
}

func (c *call) AbiSetFortranBooleans(size int, truthAt, falsehoodAt address) error {
	truth, falsehood := c.booleans(size, truthAt, falsehoodAt)
	fortran.Lock()
	defer fortran.Unlock()
	one := make([]byte, len(truth))
	widen(one, []byte{1})
	switch zero := make([]byte, len(truth)); {
	case c.err != nil:
		return c.err
	case fortran.booleansSet:
		return failf(mpi.ERR_ABI, "Fortran's truth values have been set before")
	case !bytes.Equal(falsehood, zero) || truth[0] == 0:
		return failf(mpi.ERR_ABI, ".FALSE. must be zero, and the lowest byte of .TRUE. must not")
	case bytes.Equal(truth, one):
	case !standard:
		return failf(mpi.ERR_ABI, "only the standard ABI lets .TRUE. change: MPICH's Fortran library has it as 1")
	default:
		fortran.truth.Store(new(bytes.Clone(truth)))
	}
	fortran.booleansSet = true
	return nil
}

// onLogicals returns the operation that gives Fortran's truth values on a datatype. The logical ones
// give zero and one. With a .FALSE. of zero, the bitwise ones keep any .TRUE.
func onLogicals(o *xmpi.Op, datatype int) *xmpi.Op {
	if fortran.truth.Load() == nil {
		return o
	}
	return bitwiseIfLogical(o, datatype)
}

func bitwiseIfLogical(o *xmpi.Op, datatype int) *xmpi.Op {
	switch {
	case !types.find(datatype).isLogical():
		return o
	case o == xmpi.LogicalAnd:
		return xmpi.BitAnd
	case o == xmpi.LogicalOr:
		return xmpi.BitOr
	case o == xmpi.LogicalXor:
		return xmpi.BitXor
	default:
		return o
	}
}

// isLogical reports whether a type, which may be nil, begins with one of Fortran's LOGICALs.
func (t *dtype) isLogical() bool {
	if t == nil {
		return false
	}
	if i := slices.IndexFunc(t.types, func(part *dtype) bool { return part.Size() > 0 }); i >= 0 {
		return t.types[i].isLogical()
	}
	return slices.Contains([]int{mpi.LOGICAL, mpi.LOGICAL1, mpi.LOGICAL2, mpi.LOGICAL4, mpi.LOGICAL8, mpi.LOGICAL16}, t.handle)
}
