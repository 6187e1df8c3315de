package xdp

import (
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/link/udp"
	"github.com/xmpi-go/xmpi/proto"
)

// route is all that the link keeps about one peer.
type route struct {
	link       *Link
	kernel     *udp.Route
	via        *neighbour // never nil
	host       [16]byte
	port       uint16
	sourcePort uint16 // one that the peer's NIC hashes to the peer's queue, as far as we know
	replyPort  uint16 // likewise for our queue, as the source of replies from the peer's programs
	replyTo    uint16 // our own port, but in a self-test
	peer       uint32
	steering
}

// noSocket is the next hop of a link that sends everything through the kernel. It is never written.
var noSocket neighbour

// Connect implements link.Link. The link does not reach ranks on its own host.
func (l *Link) Connect(peer int) (link.Route, error) {
	r, err := l.route(peer)
	if r == nil {
		return nil, err
	}
	return r, nil
}

func (l *Link) route(peer int) (*route, error) {
	if r := l.routes[peer]; r != nil {
		return r, nil
	}
	kernel, err := l.kernel.Route(peer)
	if kernel == nil || kernel.IsLocal() {
		return nil, err
	}
	return l.addRoute(peer, kernel), nil
}

func (l *Link) addRoute(peer int, kernel *udp.Route) *route {
	remote := kernel.Remote()
	r := &route{
		link: l, kernel: kernel, via: &noSocket, peer: uint32(peer),
		host: remote.Addr().As16(), port: remote.Port(), sourcePort: l.port, replyPort: remote.Port(), replyTo: l.port,
	}
	l.routes[peer] = r
	if l.socket != nil {
		r.via = &l.hops.unrouted
		r.resolve()
	}
	return r
}

// Limits implements link.Route.
func (r *route) Limits() link.Limits {
	limits := r.kernel.Limits()
	limits.Frame -= proto.ChecksumSize
	return limits
}

// resolve brings the next hop up to date, and reports whether frames can go to it directly.
func (r *route) resolve() bool {
	if r.link.socket == nil {
		return false
	}
	r.link.followKernel()
	if r.via == &r.link.hops.unrouted {
		r.via = r.link.hops.towards(r.kernel.Remote().Addr())
	}
	return r.via.direct
}

// followKernel applies the changes to the kernel's tables since the last call.
func (l *Link) followKernel() {
	if l.hops.update() {
		for _, r := range l.routes {
			r.via = &l.hops.unrouted
		}
	}
}
