package capi

// unsupported serves a function that is not implemented. Its argument comm, unless negative, is a
// communicator.
func unsupported(comm int) func(*function, *Arguments) (*object, error) {
	return func(f *function, args *Arguments) (*object, error) {
		c := call{function: f, args: args}
		if comm >= 0 {
			c.comm(comm)
		}
		return c.owner, failf(mpi.ERR_UNSUPPORTED_OPERATION, "xmpi does not implement %s", f.name)
	}
}
