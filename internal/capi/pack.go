package capi

import "github.com/xmpi-go/xmpi"

// advance returns the next n bytes of a packed buffer, and moves its position past them.
func (c *call) advance(buffer address, size int, position cells, n int) []byte {
	from := position.get(0)
	switch {
	case c.err != nil:
	case from < 0 || size < 0:
		c.fail(mpi.ERR_ARG, "the position is %d and the size %d", from, size)
	case n > size-from:
		c.fail(mpi.ERR_TRUNCATE, "%d bytes at position %d do not fit in %d", n, from, size)
	case c.holds(cells{at: buffer}, n):
		position.set(0, from+n)
		return slice[byte](buffer+address(from), n)
	}
	return nil
}

func (c *call) Pack(data *xmpi.Buffer, to address, size int, position cells, _ *comm) error {
	_, err := xmpi.Copy(xmpi.Slice(c.advance(to, size, position, data.Size())), *data)
	return err
}

func (c *call) Unpack(from address, size int, position cells, into *xmpi.Buffer, _ *comm) error {
	_, err := xmpi.Copy(*into, xmpi.Slice(c.advance(from, size, position, into.Size())))
	return err
}

func (*call) PackSize(count int, t *dtype, _ *comm) (int, error) {
	_, _, err := t.Span(count)
	return count * t.Size(), err
}

// external is what the calls for external32 share: it checks their arguments, and returns the
// representation and the size in it.
func (c *call) external(representation string, count int, t *dtype) (xmpi.Representation, int) {
	if representation != portableRep.name {
		c.fail(mpi.ERR_UNSUPPORTED_DATAREP, "%q is not external32", representation)
	}
	_, _, err := t.Span(count)
	c.ok(err)
	format := c.format(portableRep, t)
	return xmpi.External32Of(format), format.Stored(count * t.Size())
}

func (c *call) PackExternalSize(representation string, count int, t *dtype) (int, error) {
	_, size := c.external(representation, count, t)
	return size, nil
}

func (c *call) PackExternal(representation string, from address, count int, t *dtype, to address, size int, position cells) error {
	data := c.elements(from, count, t)
	external, n := c.external(representation, count, t)
	if portable := c.advance(to, size, position, n); c.err == nil {
		return external.Encode(portable, data)
	}
	return nil
}

func (c *call) UnpackExternal(representation string, from address, size int, position cells, to address, count int, t *dtype) (err error) {
	into := c.elements(to, count, t)
	external, n := c.external(representation, count, t)
	if portable := c.advance(from, size, position, n); c.err == nil {
		_, err = external.Decode(into, portable)
	}
	return err
}
