package file

import (
	"cmp"
	"context"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
)

// The tags of a collective access. Messages between two ranks keep their order, so none needs a number.
const (
	sectionTag = iota
	dataTag
)

// message is one to send to a rank of the team, or to receive from it.
type message struct {
	peer, tag int
	data      datatype.Buffer
	receive   bool
	mode      core.Mode // of a send
}

// start starts messages in order, and returns their requests.
func (t *team) start(messages []message) []core.Request {
	requests := make([]core.Request, len(messages))
	t.engine.Lock()
	defer t.engine.Unlock()
	for i, m := range messages {
		if peer := t.Group().JobRank(m.peer); m.receive {
			t.engine.Recv(&requests[i], peer, t.Context(), m.tag, m.data)
		} else {
			t.engine.Send(&requests[i], peer, t.Context(), m.tag, m.data, m.mode)
		}
	}
	t.engine.Flush()
	return requests
}

// await returns the first error of the requests. Whatever happens, their memory is then out of use.
func (t *team) await(ctx context.Context, requests []core.Request) (err error) {
	t.engine.Lock()
	defer t.engine.Unlock()
	for i := range requests {
		if ended := t.engine.Wait(ctx, &requests[i]); ended != nil {
			err, ctx = t.abandon(ended), context.WithoutCancel(ctx)
			_ = t.engine.Wait(ctx, &requests[i]) // it fails only if the engine has closed, and touches no memory any more
		}
		if failed := requests[i].Status.Err; failed != nil && t.engine.Revoked(t.Context()) {
			err = cmp.Or(err, t.abandon(failed))
		} else {
			err = cmp.Or(err, failed)
		}
	}
	return err
}

// receiveSection receives a message whose size is not known. If it fails, the team is revoked.
func (t *team) receiveSection(ctx context.Context, from int) (s datatype.Section, err error) {
	e, peer := t.engine, t.Group().JobRank(from)
	err = t.step(func() error {
		var arrived *core.Message
		err := e.Wait(ctx, core.ConditionFunc(func() bool {
			arrived = e.Probe(peer, t.Context(), sectionTag)
			return arrived != nil || e.PeerError(peer, t.Context()) != nil
		}))
		if err != nil || arrived == nil {
			return cmp.Or(err, e.PeerError(peer, t.Context()))
		}
		wire, request := make([]byte, arrived.Status().Size), new(core.Request)
		e.Recv(request, peer, t.Context(), sectionTag, datatype.Of(wire))
		if err := e.Wait(ctx, request); err != nil || request.Status.Err != nil {
			return cmp.Or(err, request.Status.Err)
		}
		s, err = datatype.DecodeSection(wire)
		return err
	})
	return s, err
}
