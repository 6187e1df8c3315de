package capi

import (
	"github.com/xmpi-go/xmpi"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
)

func (c *call) TypeContiguous(count int, old *dtype) (int, error) {
	return c.envelope(mpi.COMBINER_CONTIGUOUS, old).withCounts(count).register(unpadded(datatype.Contiguous(count, old.Type)))
}

func (c *call) TypeVector(count, length, stride int, old *dtype) (int, error) {
	e := c.envelope(mpi.COMBINER_VECTOR, old).withCounts(count, length, stride)
	return e.register(unpadded(datatype.Vector(count, length, stride, old.Type)))
}

func (c *call) TypeCreateHvector(count, length, stride int, old *dtype) (int, error) {
	e := c.envelope(mpi.COMBINER_HVECTOR, old).withCounts(count, length).withBytes(stride)
	return e.register(unpadded(datatype.Hvector(count, length, stride, old.Type)))
}

// made passes on a constructor's result, unless reading its arguments failed.
func (c *call) made(t *xmpi.Type, err error) (*xmpi.Type, error) {
	c.ok(err)
	return t, c.err
}

func (c *call) TypeIndexed(n int, lengthArray, placeArray cells, old *dtype) (int, error) {
	lengths, places := c.load(lengthArray, n), c.load(placeArray, n)
	e := c.envelope(mpi.COMBINER_INDEXED, old).withCounts(n).withCounts(lengths...).withCounts(places...)
	return e.register(c.made(unpadded(datatype.Indexed(lengths, places, old.Type))))
}

func (c *call) TypeCreateHindexed(n int, lengthArray, placeArray cells, old *dtype) (int, error) {
	lengths, places := c.load(lengthArray, n), c.load(placeArray, n)
	e := c.envelope(mpi.COMBINER_HINDEXED, old).withCounts(n).withCounts(lengths...).withBytes(places...)
	return e.register(c.made(unpadded(datatype.Hindexed(lengths, places, old.Type))))
}

func (c *call) TypeCreateIndexedBlock(n, length int, placeArray cells, old *dtype) (int, error) {
	places := c.load(placeArray, n)
	e := c.envelope(mpi.COMBINER_INDEXED_BLOCK, old).withCounts(n, length).withCounts(places...)
	return e.register(c.made(unpadded(datatype.IndexedBlock(length, places, old.Type))))
}

func (c *call) TypeCreateHindexedBlock(n, length int, placeArray cells, old *dtype) (int, error) {
	places := c.load(placeArray, n)
	e := c.envelope(mpi.COMBINER_HINDEXED_BLOCK, old).withCounts(n, length).withBytes(places...)
	return e.register(c.made(unpadded(datatype.HindexedBlock(length, places, old.Type))))
}

func (c *call) TypeCreateStruct(n int, lengthArray, placeArray, typeArray cells) (int, error) {
	lengths, places := c.load(lengthArray, n), c.load(placeArray, n)
	parts := loadAs(c, typeArray, n, func(handle int) *dtype { return types.get(c, handle) })
	if c.err != nil {
		return 0, c.err
	}
	t, err := structOf(lengths, places, parts)
	return c.envelope(mpi.COMBINER_STRUCT, parts...).withCounts(n).withCounts(lengths...).withBytes(places...).register(t, err)
}

func (c *call) TypeCreateResized(old *dtype, lb, extent int) (int, error) {
	return c.envelope(mpi.COMBINER_RESIZED, old).withBytes(lb, extent).register(datatype.Resized(old.Type, lb, extent))
}

// choose translates an enumeration's value into its place among the choices.
func (c *call) choose(class int, what string, value int, choices ...int) int {
	for i, choice := range choices {
		if value == choice {
			return i
		}
	}
	c.fail(class, "%d is no %s", value, what)
	return 0
}

func (c *call) order(order int) datatype.Order {
	return datatype.Order(c.choose(mpi.ERR_ARG, "order", order, mpi.ORDER_C, mpi.ORDER_FORTRAN))
}

func (c *call) TypeCreateSubarray(n int, sizeArray, subsizeArray, startArray cells, order int, old *dtype) (int, error) {
	sizes, subsizes, starts := c.load(sizeArray, n), c.load(subsizeArray, n), c.load(startArray, n)
	e := c.envelope(mpi.COMBINER_SUBARRAY, old).withInts(n).withCounts(sizes...).withCounts(subsizes...).withCounts(starts...)
	return e.withInts(order).register(c.made(datatype.Subarray(sizes, subsizes, starts, c.order(order), old.Type)))
}

func (c *call) TypeCreateDarray(size, rank, n int, sizeArray, distributionArray, blockArray, gridArray cells, order int, old *dtype) (int, error) {
	sizes, distributions, blocks, grid := c.load(sizeArray, n), c.load(distributionArray, n), c.load(blockArray, n), c.load(gridArray, n)
	e := c.envelope(mpi.COMBINER_DARRAY, old).withInts(size, rank, n).withCounts(sizes...)
	e = e.withInts(distributions...).withInts(blocks...).withInts(grid...).withInts(order)
	return e.register(c.made(c.darray(size, rank, sizes, distributions, blocks, grid, order, old.Type)))
}

// darray changes blocks.
func (c *call) darray(size, rank int, sizes, distributions, blocks, grid []int, order int, old *xmpi.Type) (*xmpi.Type, error) {
	how := make([]datatype.Distribution, len(distributions))
	for i, d := range distributions {
		how[i] = datatype.Distribution(c.choose(mpi.ERR_ARG, "distribution", d, mpi.DISTRIBUTE_BLOCK, mpi.DISTRIBUTE_CYCLIC, mpi.DISTRIBUTE_NONE))
	}
	for i, block := range blocks {
		if block == mpi.DISTRIBUTE_DFLT_DARG {
			blocks[i] = datatype.DefaultBlock
		}
	}
	return datatype.Darray(size, rank, sizes, how, blocks, grid, c.order(order), old)
}
