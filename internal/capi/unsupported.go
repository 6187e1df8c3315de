package capi

import "strings"

// unsupported serves a function that is not implemented. Its argument comm, unless negative, is a
// communicator.
//
// MPI has errors of MPI-IO returned by default, and many programs never look. They would lose their
// output, so such errors go to the communicator's handler unless the program has set one for files.
func unsupported(comm int) func(*function, *Arguments) (*object, error) {
	return func(f *function, args *Arguments) (*object, error) {
		c := call{function: f, args: args}
		if strings.HasPrefix(f.name, "MPI_File_") && noFile.handler() != nil {
			c.owner = &noFile
		} else if comm >= 0 {
			c.comm(comm)
		}
		return c.owner, failf(mpi.ERR_UNSUPPORTED_OPERATION, "xmpi does not implement %s", f.name)
	}
}

func (c *call) file(handle int) *object {
	if handle != mpi.FILE_NULL {
		c.fail(mpi.ERR_FILE, "%#x is no file", handle)
	}
	return &noFile
}

func (c *call) FileSetErrhandler(file int, h *errhandler) error {
	if o := c.file(file); c.err == nil {
		o.setHandler(h)
	}
	return nil
}

func (c *call) FileGetErrhandler(file int) (int, error) { return c.GetErrhandler(c.file(file)) }

func (c *call) FileCallErrhandler(file, code int) error {
	c.owner = c.file(file)
	return c.CallErrhandler(c.owner, code)
}
