package sim

import (
	"time"

	"github.com/xmpi-go/xmpi/proto"
)

// port sends what it is given in order, at the network's LineRate. A node has one into the switch,
// and the switch has one to each node. Their queues have no limit.
type port struct{ freeAt proto.Time }

// send returns how long from now size more bytes have left.
func (p *port) send(n *Network, size int) time.Duration {
	p.freeAt = max(p.freeAt, n.now).Add(time.Duration(size * 1000 / n.LineRate))
	return p.freeAt.Sub(n.now)
}

// carry calls arrive when size bytes have crossed to another host. hosts is the time that both
// ends take.
func (n *Network) carry(from, to *Node, size int, hosts time.Duration, arrive func()) {
	if n.LineRate == 0 {
		n.After(hosts+n.RoundTrip/2, arrive)
		return
	}
	n.After(max(from.uplink.send(n, size), hosts), func() {
		wait := to.downlink.send(n, size)
		n.PeakQueue = max(n.PeakQueue, n.bytesIn(wait))
		n.After(wait+n.RoundTrip/2, arrive)
	})
}

// bytesIn returns how many bytes a port sends in some time.
func (n *Network) bytesIn(d time.Duration) int { return int(d) * n.LineRate / 1000 }
