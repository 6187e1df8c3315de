package capi

import (
	"fmt"
	"math"
	"sync"

	"github.com/xmpi-go/xmpi"
	"github.com/xmpi-go/xmpi/internal/mpi/external32"
)

// datarep is a data representation.
type datarep struct {
	name   string
	native bool

	// Of one that the program has registered.
	read, write, extent, state address
	large                      bool
}

var (
	nativeRep   = &datarep{name: "native", native: true}
	portableRep = &datarep{name: "external32"}

	datareps = struct {
		sync.Mutex
		byName map[string]*datarep
	}{byName: map[string]*datarep{"native": nativeRep, "internal": {name: "internal", native: true}, "external32": portableRep}}
)

func (c *call) RegisterDatarep(name string, read, write, extent, state address) error {
	datareps.Lock()
	defer datareps.Unlock()
	switch {
	case name == "" || len(name) >= mpi.MAX_DATAREP_STRING:
		return failf(mpi.ERR_ARG, "the name has %d characters, not from 1 to %d", len(name), mpi.MAX_DATAREP_STRING-1)
	case !extent.valid():
		return failf(mpi.ERR_ARG, "the extent function is NULL")
	case datareps.byName[name] != nil:
		return failf(mpi.ERR_DUP_DATAREP, "%q", name)
	}
	datareps.byName[name] = &datarep{name: name, read: read, write: write, extent: extent, state: state, large: c.large}
	return nil
}

func (c *call) datarep(name string) *datarep {
	datareps.Lock()
	defer datareps.Unlock()
	r := datareps.byName[name]
	if r == nil { // ROMIO takes its own names in capitals too, as Fortran programs write them
		r = map[string]*datarep{"NATIVE": nativeRep, "INTERNAL": datareps.byName["internal"], "EXTERNAL32": portableRep}[name]
	}
	if r == nil {
		c.fail(mpi.ERR_UNSUPPORTED_DATAREP, "%q has not been registered", name)
	}
	return r
}

// basicFormat returns the format of a type that was made from no other.
func (c *call) basicFormat(r *datarep, t *dtype) *external32.Format {
	if r == portableRep {
		return t.portableFormat()
	}
	var extent, result int
	lend(&extent, func(at address) { result = invoke(r.extent, t.handle, int(at), int(r.state)) })
	if result != 0 || extent <= 0 || extent > math.MaxInt32 {
		c.fail(mpi.ERR_CONVERSION, "the extent function of %q gives %v %d bytes, and returns %d", r.name, t.Type, extent, result)
		extent = 1
	}
	return external32.Scalar{Native: t.Size(), Stored: extent}.Format()
}

// representation returns how to convert a buffer that has been checked; nil if there is no need.
func (c *call) representation(r *datarep, d data) xmpi.Representation {
	if r.native || d.count == 0 {
		return nil
	}
	format := c.format(r, types.find(d.handle))
	if r == portableRep {
		return xmpi.External32Of(format)
	}
	return &userConversion{r, d, format}
}

// userConversion converts one buffer by the program's functions.
type userConversion struct {
	*datarep
	data
	format *external32.Format
}

func (u *userConversion) Size(data xmpi.Buffer) (int, error) {
	stored := u.format.Stored(data.Size())
	if stored <= 0 {
		return 0, xmpi.ErrOverflow
	}
	return stored, nil
}

func (u *userConversion) Encode(stored []byte, data xmpi.Buffer) error {
	_, err := u.convert(u.write, stored, xmpi.Slice(stored), data)
	return err
}

func (u *userConversion) Decode(into xmpi.Buffer, stored []byte) (int, error) {
	return u.convert(u.read, stored, into, xmpi.Slice(stored))
}

// convert calls a function on all the whole items in stored. MPI_CONVERSION_FN_NULL copies from src to dst.
func (u *userConversion) convert(function address, stored []byte, dst, src xmpi.Buffer) (int, error) {
	items, native := u.format.Fit(len(stored))
	switch {
	case function == 0 && u.format.Resizes():
		return 0, fmt.Errorf("%q has no conversion function, but extents of its own", u.name)
	case function == 0:
		return xmpi.Copy(dst, src)
	case items > math.MaxInt32 && !u.large:
		return 0, fmt.Errorf("%d items need a representation from MPI_Register_datarep_c", items)
	}
	var result int
	lend(&stored[0], func(at address) { result = invoke(function, int(u.at), u.handle, items, int(at), 0, int(u.state)) })
	if result != 0 {
		return 0, fmt.Errorf("the conversion function of %q returns %d", u.name, result)
	}
	return native, nil
}
