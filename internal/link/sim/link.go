package sim

import (
	"fmt"
	"slices"
	"time"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/pool"
	"github.com/xmpi-go/xmpi/proto"
)

const ipHeaders = 28

// Link is one of a node's links. Its costs are those of the real link that it stands for.
type Link struct {
	node   *Node
	index  int // in Node.links, the same on every node
	traits link.Traits
	limits link.Limits
	freeAt proto.Time // when what it has sent is on the wire
	inbox  pool.Queue[delivery]
	stats  link.Stats
}

type delivery struct {
	from   int
	frames []byte
	stride int
}

func newLinks(node *Node) (links []*Link) {
	capacity := node.Network.Capacity
	add := func(traits link.Traits, frame, batchFrames int) {
		traits.Mode, traits.Capacity = "simulated", capacity
		limits := link.Limits{Frame: frame, BatchFrames: batchFrames, BatchBytes: link.MaxBatchBytes, Window: capacity}
		links = append(links, &Link{node: node, index: len(links), traits: traits, limits: limits})
	}
	datagram := node.Network.MTU - ipHeaders
	for rail := range node.Network.Rails {
		fast := link.Costs{Latency: 2000, PerFrame: 1500, Bandwidth: 9000}
		add(link.Traits{Name: "fast", Lane: proto.FastLane(rail), Answers: true, Costs: fast}, min(datagram, 3800)-proto.ChecksumSize, 32)
		bulk := link.Costs{Latency: 3300, PerFrame: 50, Bandwidth: 9000}
		add(link.Traits{Name: "bulk", Lane: proto.BulkLane(rail), Costs: bulk, InPlaceFrom: 32 << 10}, datagram, proto.MaxBatchFrames)
	}
	local := link.Costs{Latency: 200, Bandwidth: 10000}
	add(link.Traits{Name: "local", Reliable: true, Costs: local, InPlaceFrom: 1024}, 8<<10, 1)
	return links
}

// Traits implements link.Link.
func (l *Link) Traits() link.Traits {
	traits := l.traits
	traits.Costs = traits.Costs.Holding(traits.Capacity)
	return traits
}

// Connect implements link.Link.
func (l *Link) Connect(peer int) (link.Route, error) {
	perHost := l.node.Network.RanksPerHost
	if peer == l.node.Rank || l.traits.Reliable != (peer/perHost == l.node.Rank/perHost) {
		return nil, nil
	}
	return &route{l, l.node.Network.Nodes[peer].links[l.index]}, nil
}

// Poll implements link.Link.
func (l *Link) Poll(_ proto.Time, to link.Receiver) bool {
	batch := min(l.inbox.Len(), 8)
	for range batch {
		d := l.inbox.Pop()
		l.stats.FramesReceived += uint64((len(d.frames) + d.stride - 1) / d.stride)
		l.stats.BytesReceived += uint64(len(d.frames))
		if l.traits.Reliable {
			to.Records(d.from, d.frames)
		} else {
			to.Frames(d.frames, d.stride)
		}
		clear(d.frames) // so that a receiver who kept them is found out
	}
	return batch > 0
}

// Inject makes a frame arrive as if a stranger had sent it.
func (l *Link) Inject(frame []byte) {
	l.arrive(delivery{frames: slices.Clone(frame), stride: max(len(frame), 1)})
}

func (l *Link) arrive(d delivery) {
	if !l.node.dead {
		l.inbox.Push(d)
		l.node.Wake()
	}
}

// Arm implements link.Link.
func (l *Link) Arm() bool { return l.inbox.Len() == 0 }

// Descriptors implements link.Link.
func (*Link) Descriptors() []int { return nil }

// Stats implements link.Link.
func (l *Link) Stats() link.Stats { return l.stats }

// Close implements link.Link.
func (*Link) Close() error { return nil }

type route struct{ from, to *Link }

func (r *route) Limits() link.Limits { return r.from.limits }

func (r *route) Send(batch *proto.Batch) bool {
	l, network := r.from, r.from.node.Network
	if batch.Frames() > l.limits.BatchFrames || batch.Bytes() > l.limits.BatchBytes || min(batch.Stride(), batch.Bytes()) > l.limits.Frame {
		panic(fmt.Sprintf("a batch of %d bytes in %d frames breaks the limits %+v", batch.Bytes(), batch.Frames(), l.limits))
	}
	if l.node.dead {
		return true
	}
	if r.suffers(network.Stuck) || network.chance(network.Full) {
		if l.traits.Reliable {
			network.After(time.Microsecond, l.node.Wake)
		}
		return false
	}
	l.stats.FramesSent += uint64(batch.Frames())
	l.stats.BytesSent += uint64(batch.Bytes())
	costs := l.traits.Costs
	l.freeAt = max(l.freeAt, network.now).Add(costs.Of(batch.Bytes(), batch.Stride()) - costs.Latency/2)
	delay := l.freeAt.Sub(network.now) + costs.Latency/2
	offloaded, stride := batch.Frames() > 1 && !batch.Plain, batch.Stride()
	if offloaded && r.suffers(network.LosesBatches) {
		return true
	}
	if offloaded && r.suffers(network.JoinsBatches) {
		stride = batch.Bytes()
	}

	// Frames that meet no fault stay together, as receive offload would have them.
	together := make([]byte, 0, batch.Bytes())
	for i := range batch.Frames() {
		start := len(together)
		head, body := batch.Frame(i)
		together = append(append(together, head...), body...)
		if !l.traits.Reliable && r.disturb(together[start:], delay) {
			together = together[:start]
		}
	}
	if len(together) > 0 {
		r.deliver(together, stride, delay)
	}
	return true
}

func (r *route) suffers(fault Fault) bool {
	return fault != nil && !r.from.traits.Reliable && fault(r.from.node.Rank, r.to.node.Rank, r.from.traits.Lane)
}

// disturb applies the network's faults to a frame, and reports whether it has left its batch.
func (r *route) disturb(frame []byte, delay time.Duration) bool {
	n := r.from.node.Network
	late := func() { r.deliver(slices.Clone(frame), len(frame), delay+n.Random(200*time.Microsecond)) }
	from, to, lane := r.from.node.Rank, r.to.node.Rank, r.from.traits.Lane
	if r.suffers(n.Cut) || n.PathMTU != nil && len(frame) > n.PathMTU(from, to, lane) || n.chance(n.Loss) {
		return true
	}
	if h := new(proto.Header); r.suffers(n.LosesReplies) && h.Parse(frame) && h.Kind == proto.FrameReply {
		return true
	}
	if n.chance(n.Dup) {
		late()
	}
	if n.chance(n.Corrupt) {
		datagram := proto.AppendChecksum(slices.Clone(frame))
		datagram[n.random.IntN(len(datagram))] ^= 1 << n.random.IntN(8)
		if corrupt, passes := proto.StripChecksum(datagram); passes {
			r.deliver(corrupt, len(corrupt), delay)
		} else {
			r.to.stats.Dropped++
		}
		return true
	}
	if n.chance(n.Reorder) {
		late()
		return true
	}
	return false
}

func (r *route) deliver(frames []byte, stride int, delay time.Duration) {
	n, arrive := r.from.node.Network, func() { r.to.arrive(delivery{r.from.node.Rank, frames, stride}) }
	if r.from.traits.Reliable {
		n.After(delay, arrive)
	} else {
		n.carry(r.from.node, r.to.node, len(frames), delay, arrive)
	}
}
