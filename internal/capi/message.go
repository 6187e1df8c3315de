package capi

import "github.com/xmpi-go/xmpi"

func (c *call) Send(d data, to, tag int, comm *comm) error {
	bytes := d.bytes()
	switch {
	case bytes != nil && c.form == blocking:
		return xmpi.Send(background, comm.Comm, bytes, to, tag)
	case bytes != nil && c.form == nonblocking:
		return c.started(xmpi.Isend(comm.Comm, bytes, to, tag))
	}
	return c.send(d, to, tag, comm, xmpi.Standard)
}

func (c *call) Ssend(d data, to, tag int, comm *comm) error {
	return c.send(d, to, tag, comm, xmpi.Synchronous)
}

func (c *call) Bsend(d data, to, tag int, comm *comm) error {
	return c.send(d, to, tag, comm, xmpi.Buffered)
}

func (c *call) send(d data, to, tag int, comm *comm, mode xmpi.Mode) error {
	switch data := c.check(d); {
	case c.err != nil:
		return c.err
	case c.form == blocking:
		return comm.Send(background, data, to, tag, mode)
	case c.form == nonblocking:
		return c.started(comm.Isend(data, to, tag, mode))
	default:
		return c.started(comm.SendInit(data, to, tag, mode))
	}
}

func (c *call) Recv(d data, from, tag int, comm *comm, s status) error {
	bytes := d.bytes()
	switch {
	case bytes != nil && c.form == blocking && !s.wanted():
		_, err := xmpi.Recv(background, comm.Comm, bytes, from, tag)
		return err
	case bytes != nil && c.form == blocking:
		return s.report(xmpi.Recv(background, comm.Comm, bytes, from, tag))
	case bytes != nil && c.form == nonblocking:
		return c.started(xmpi.Irecv(comm.Comm, bytes, from, tag, recvOption()))
	}
	return c.recv(d, from, tag, comm, s)
}

func (c *call) recv(d data, from, tag int, comm *comm, s status) error {
	switch into, r := c.check(d), (receipt{c, d.handle, s}); {
	case c.err != nil:
		return c.err
	case c.form == blocking:
		return r.finished(comm.Recv(background, into, from, tag))
	case c.form == nonblocking:
		return r.started(comm.Irecv(into, from, tag, recvOption()))
	default:
		return r.started(comm.RecvInit(into, from, tag, recvOption()))
	}
}

// recvOption keeps receives pending only in an ABI that has the class to say so.
func recvOption() xmpi.RecvOption {
	if mpi.MPIX_ERR_PROC_FAILED_PENDING != absent {
		return xmpi.KeepPending
	}
	return 0
}

func (s status) report(outcome xmpi.Status, err error) error {
	s.set(&outcome)
	return err
}

func (c *call) Sendrecv(data *xmpi.Buffer, to, sendTag int, into *xmpi.Buffer, from, recvTag int, comm *comm, s status) error {
	r := receipt{c, c.args[7], s}
	if c.form == nonblocking {
		return r.started(comm.Isendrecv(*data, to, sendTag, *into, from, recvTag))
	}
	return r.finished(comm.Sendrecv(background, *data, to, sendTag, *into, from, recvTag))
}

func (c *call) SendrecvReplace(data *xmpi.Buffer, to, sendTag, from, recvTag int, comm *comm, s status) error {
	r := receipt{c, c.args[2], s}
	if c.form == nonblocking {
		return r.started(comm.IsendrecvReplace(*data, to, sendTag, from, recvTag))
	}
	return r.finished(comm.SendrecvReplace(background, *data, to, sendTag, from, recvTag))
}

func (*call) Probe(from, tag int, comm *comm, s status) error {
	return s.report(comm.Probe(background, from, tag))
}

func (*call) Iprobe(from, tag int, comm *comm, s status) (bool, error) {
	outcome, found, err := comm.Iprobe(from, tag)
	if found {
		s.set(&outcome)
	}
	return found, err
}

// message is a message that a probe has reserved.
type message struct {
	*xmpi.Message
	comm *comm
}

var messages = newTable[message](messagePrefix, "message", &mpi.ERR_REQUEST, &mpi.MESSAGE_NULL)

func reserve(m *xmpi.Message, comm *comm, s status) int {
	if m == nil {
		return mpi.MESSAGE_NULL
	}
	s.set(&m.Status)
	if m.Status.Source == xmpi.NullRank {
		return mpi.MESSAGE_NO_PROC
	}
	return messages.add(&message{m, comm})
}

func (*call) Mprobe(from, tag int, comm *comm, s status) (int, error) {
	m, err := comm.Mprobe(background, from, tag)
	return reserve(m, comm, s), err
}

func (*call) Improbe(from, tag int, comm *comm, s status) (bool, int, error) {
	m, err := comm.Improbe(from, tag)
	return m != nil, reserve(m, comm, s), err
}

func (c *call) Mrecv(into *xmpi.Buffer, cell cells, s status) error {
	if cell.get(0) == mpi.MESSAGE_NO_PROC {
		cell.set(0, mpi.MESSAGE_NULL)
		nothing := xmpi.Status{Source: xmpi.NullRank, Tag: xmpi.AnyTag}
		if c.form == blocking {
			return s.report(nothing, nil)
		}
		if session := c.anySession(); session != nil {
			return c.started(completeRequest(session, nothing), nil)
		}
		return nil
	}
	if !c.ok(into.Err()) {
		return nil
	}
	handle, m := messages.release(c, cell)
	if m == nil {
		return nil
	}
	messages.remove(handle)
	c.owner = &m.comm.object
	r := receipt{c, c.args[2], s}
	if c.form == nonblocking {
		return r.started(m.Irecv(*into))
	}
	return r.finished(m.Recv(*into))
}
