package capi

// envelope is a constructor and its arguments, sorted as MPI_Type_get_contents returns them.
type envelope struct {
	combiner                    int
	integers, addresses, counts []int
	types                       []*dtype
	large                       bool // a large-count constructor made it
}

func (c *call) envelope(combiner int, types ...*dtype) envelope {
	return envelope{combiner: combiner, types: types, large: c.large}
}

func (e envelope) withInts(values ...int) envelope {
	e.integers = append(e.integers, values...)
	return e
}

// withCounts adds arguments that are ints, but large counts in a large-count constructor.
func (e envelope) withCounts(values ...int) envelope {
	if !e.large {
		return e.withInts(values...)
	}
	e.counts = append(e.counts, values...)
	return e
}

// withBytes adds arguments that are addresses, but large counts in a large-count constructor.
func (e envelope) withBytes(values ...int) envelope {
	if e.large {
		return e.withCounts(values...)
	}
	e.addresses = append(e.addresses, values...)
	return e
}

func (e *envelope) checkSmall() error {
	if len(e.counts) > 0 {
		return failf(mpi.ERR_TYPE, "a large-count constructor made it, so it needs the function that ends in _c")
	}
	return nil
}

func (*call) TypeGetEnvelope(t *dtype) (integers, addresses, types, combiner int, err error) {
	return len(t.integers), len(t.addresses), len(t.types), t.combiner, t.checkSmall()
}

func (*call) TypeGetEnvelopeC(t *dtype) (integers, addresses, counts, types, combiner int, err error) {
	return len(t.integers), len(t.addresses), len(t.counts), len(t.types), t.combiner, nil
}

func (c *call) TypeGetContents(t *dtype, maxIntegers, maxAddresses, maxTypes int, integers, addresses, types cells) error {
	if err := t.checkSmall(); err != nil {
		return err
	}
	return c.TypeGetContentsC(t, maxIntegers, maxAddresses, 0, maxTypes, integers, addresses, cells{}, types)
}

func (c *call) TypeGetContentsC(t *dtype, maxIntegers, maxAddresses, maxCounts, maxTypes int, integers, addresses, counts, types cells) error {
	switch {
	case t.combiner == mpi.COMBINER_NAMED:
		return failf(mpi.ERR_TYPE, "a predefined datatype has no contents")
	case maxIntegers < len(t.integers) || maxAddresses < len(t.addresses) || maxCounts < len(t.counts) || maxTypes < len(t.types):
		return failf(mpi.ERR_ARG, "an array is shorter than MPI_Type_get_envelope says")
	}
	c.store(integers, maxIntegers, t.integers)
	c.store(addresses, maxAddresses, t.addresses)
	c.store(counts, maxCounts, t.counts)
	if c.holds(types, len(t.types)) {
		for i, part := range t.types {
			part.hold()
			types.set(i, part.handle)
		}
	}
	return nil
}
