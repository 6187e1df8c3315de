package capi

import "github.com/xmpi-go/xmpi"

// partitioned is the hooks of either end. It never changes, so threads may use it while another
// completes the request.
type partitioned struct {
	send *xmpi.PartitionedSend
	recv *xmpi.PartitionedRecv
}

func (*partitioned) completed(status) error { return nil }

func (*partitioned) freed(handle int) error {
	forgetRequest(handle)
	return nil
}

func (c *call) PsendInit(at address, partitions, count int, t *dtype, to, tag int, comm *comm, _ *info) (int, error) {
	buffer := c.partitions(data{at, count, t.handle}, partitions)
	if c.err != nil {
		return 0, c.err
	}
	send, err := comm.PsendInit(buffer, partitions, to, tag)
	if err != nil {
		return 0, err
	}
	return c.newPartitioned(send.Request, &partitioned{send: send}), nil
}

func (c *call) PrecvInit(at address, partitions, count int, t *dtype, from, tag int, comm *comm, _ *info) (int, error) {
	buffer := c.partitions(data{at, count, t.handle}, partitions)
	if c.err != nil {
		return 0, c.err
	}
	recv, err := comm.PrecvInit(buffer, partitions, from, tag)
	if err != nil {
		return 0, err
	}
	return c.newPartitioned(recv.Request, &partitioned{recv: recv}), nil
}

// partitions returns the buffer of n partitions like d. It leaves it to Go to refuse fewer than one.
func (c *call) partitions(d data, n int) xmpi.Buffer { return c.times(d, max(n, 1), true) }

func (c *call) newPartitioned(r *xmpi.Request, p *partitioned) int {
	handle, place := c.newRequest(r)
	place.more = &requestExtras{hooks: p, persistent: r, inactive: true}
	return handle
}

// partitioned returns the ends of a request, which has neither unless it is partitioned.
func (c *call) partitioned(handle int) partitioned {
	if r := c.realRequest(handle); r != nil && r.more != nil {
		if p, ok := r.more.hooks.(*partitioned); ok {
			return *p
		}
	}
	return partitioned{}
}

func (c *call) partitionedSend(handle int) *xmpi.PartitionedSend {
	send := c.partitioned(handle).send
	if send == nil {
		c.fail(mpi.ERR_REQUEST, "it is not a partitioned send")
	}
	return send
}

func (c *call) Pready(partition, handle int) error {
	if send := c.partitionedSend(handle); send != nil {
		return send.Pready(partition)
	}
	return nil
}

func (c *call) PreadyRange(low, high, handle int) error {
	if send := c.partitionedSend(handle); send != nil {
		return send.PreadyRange(low, high)
	}
	return nil
}

func (c *call) PreadyList(n int, array cells, handle int) error {
	if send, partitions := c.partitionedSend(handle), c.load(array, n); c.err == nil {
		return send.Pready(partitions...)
	}
	return nil
}

func (c *call) Parrived(handle, partition int) (bool, error) {
	if handle == mpi.REQUEST_NULL {
		return true, nil
	}
	if recv := c.partitioned(handle).recv; recv != nil {
		return recv.Parrived(partition)
	}
	return false, failf(mpi.ERR_REQUEST, "it is not a partitioned receive")
}
