package capi

import "math"

func (*call) CommRevoke(comm *comm) error             { return comm.Revoke() }
func (*call) CommIsRevoked(comm *comm) (bool, error)  { return comm.Revoked(), nil }
func (c *call) CommShrink(comm *comm) (int, error)    { return c.newComm(comm.Shrink(background)) }
func (c *call) CommGetFailed(comm *comm) (int, error) { return c.newGroup(comm.Failed(), nil) }

func (*call) CommAgree(comm *comm, flag cells) error {
	agreed, err := comm.Agree(background, uint32(flag.get(0)))
	flag.set(0, int(int32(agreed)))
	return err
}

func (*call) CommAckFailed(comm *comm, n int) (int, error) { return comm.Acknowledge(n), nil }

func (*call) CommFailureAck(comm *comm) error {
	comm.Acknowledge(math.MaxInt32)
	return nil
}

func (c *call) CommFailureGetAcked(comm *comm) (int, error) {
	acknowledged := firstRanks(comm.Acknowledge(0))
	return c.newGroup(comm.Failed().Include(acknowledged...))
}
