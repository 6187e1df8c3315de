package xdp

import (
	"errors"
	"fmt"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/link/selftest"
	"github.com/xmpi-go/xmpi/proto"
)

// echoPeer is the number of the route that a self-test uses.
const echoPeer = -1

// TestRing says what the ring fails to do. It comes before Bind.
func (l *Link) TestRing(echo *selftest.Echo) error {
	return l.test(echo, "the receive ring", l.kernel.FromRing)
}

// testSocket lets frames come back by the ring in copy mode. A flow may move to another queue at any time: a
// hypervisor's tap sends it to the one that last transmitted.
func (l *Link) testSocket(echo *selftest.Echo) error {
	zeroCopy := l.socket.Config().ZeroCopy
	return l.test(echo, fmt.Sprintf("AF_XDP in %s mode", modeOf(l.socket)), func() bool { return !zeroCopy || !l.checker.missedQueue })
}

// test has a batch of full frames, and a one-sided request, go out as the link's own do and come back.
// arrived says whether the frame in hand has come the right way.
func (l *Link) test(echo *selftest.Echo, path string, arrived func() bool) error {
	r := l.addRoute(echoPeer, l.kernel.RouteTo(echo.Remote, echo.MTU))
	r.replyPort, r.replyTo = l.port, echo.Remote.Port() // the request is for this very host
	defer l.forgetTest()
	send := func(batch *proto.Batch) {
		if !r.resolve() && r.via.known { // The control has the kernel verify it.
			r.via.direct = true
		}
		if l.socket == nil || r.via.direct { // otherwise the kernel would send it, and prove nothing
			r.Send(batch)
		}
	}
	if !echo.Frames(l, send, r.Limits().Frame, arrived) {
		if l.socket != nil && !r.via.known {
			return errors.New("AF_XDP has no next hop, as the kernel sends to the other hosts by another interface")
		}
		return errors.New(path + " loses full-size frames")
	}
	if slot := l.grant.TestWindow; slot != nil && !echo.Request(l, send, *slot) {
		return errors.New(path + " loses the replies to one-sided requests")
	}
	return nil
}

func (l *Link) forgetTest() {
	delete(l.routes, echoPeer)
	l.stats, l.nextTables = link.Stats{}, 0
	l.kernel.Reset()
}
