package xmpi

import (
	"cmp"
	"fmt"

	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/internal/mpi/external32"
	"github.com/xmpi-go/xmpi/internal/pool"
)

// Representation is a way to store data in a file other than as it is in memory. A view describes the
// stored bytes. Copy gets at a buffer's. No method may keep its slice.
type Representation interface {
	// Size returns the bytes that data takes when stored.
	Size(data Buffer) (int, error)
	// Encode fills stored, which has that size.
	Encode(stored []byte, data Buffer) error
	// Decode is the inverse, but stored is cut short where the file ends. It returns how many bytes of
	// the buffer it has filled. For a nonblocking read it runs on a goroutine of xmpi's.
	Decode(into Buffer, stored []byte) (int, error)
}

// External32 is MPI's portable representation, in which numbers are big-endian. It sees the fields of a Go
// struct only if a Struct describes them.
var External32 Representation = portable{}

// External32Of is External32 for elements of a given format. It is for the C library, some of whose
// types have other sizes when stored.
func External32Of(format *external32.Format) Representation { return portable{format} }

type portable struct{ given *external32.Format }

func (p portable) format(b Buffer) *external32.Format {
	if p.given != nil {
		return p.given
	}
	return external32.Of(cmp.Or(b.typ, datatype.Byte.Type()))
}

func (p portable) Size(data Buffer) (int, error) { return p.format(data).Stored(data.Size()), data.err }

func (p portable) Encode(stored []byte, data Buffer) error {
	if data.memory.Layout == nil {
		p.format(data).Encode(stored, data.memory.Bytes())
		return nil
	}
	native := pool.Stage(data.Size())
	defer pool.Unstage(native)
	err := data.memory.Pack(0, native)
	p.format(data).Encode(stored, native)
	return err
}

func (p portable) Decode(into Buffer, stored []byte) (int, error) {
	format := p.format(into)
	_, n := format.Fit(len(stored))
	if into.memory.Layout == nil {
		format.Decode(into.memory.Bytes()[:n], stored)
		return n, nil
	}
	native := pool.Stage(n)
	defer pool.Unstage(native)
	format.Decode(native, stored)
	return n, datatype.Copy(into.memory, datatype.Of(native))
}

// As returns a handle on the same file, with the same view and pointers, whose reads and writes
// convert their data. With nil they do not.
func (f *File) As(r Representation) *File {
	same := *f
	same.representation = r
	return &same
}

// conversion holds one access's data as it is stored.
type conversion struct {
	representation Representation
	data           Buffer
	write          bool
	stored         []byte
}

// begin returns the memory that the file is read into or written from. It is empty after an error.
func (c *conversion) begin() (datatype.Buffer, error) {
	if c.data.err != nil {
		return datatype.Buffer{}, c.data.err
	}
	if c.representation == nil || c.data.Size() == 0 {
		return c.data.memory, nil
	}
	size, err := c.representation.Size(c.data)
	if err == nil && size < 0 {
		err = fmt.Errorf("it would take %d bytes", size)
	}
	if err == nil {
		c.stored = pool.Stage(size)
	}
	if err == nil && c.write {
		err = c.representation.Encode(c.stored, c.data)
	}
	if err != nil {
		return datatype.Buffer{}, fmt.Errorf("%w: %w", ErrConversion, err)
	}
	return datatype.Of(c.stored), nil
}

// end turns the results of the access into those for the data.
func (c *conversion) end(n int, err error) (int, error) {
	if c.stored == nil {
		return n, err
	}
	defer pool.Unstage(c.stored)
	switch {
	case err != nil || n == 0:
		return 0, err
	case c.write:
		return c.data.Size(), nil
	}
	if n, err = c.representation.Decode(c.data, c.stored[:n]); err != nil {
		return 0, fmt.Errorf("%w: %w", ErrConversion, err)
	}
	return n, nil
}
