package sim

import (
	"errors"
	"time"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/pool"
	"github.com/xmpi-go/xmpi/proto"
)

const (
	streamRoom    = 300_000
	streamLatency = 5 * time.Microsecond
)

var errReset = errors.New("the stream is reset")

// dialer opens the streams of a node. They break and stall where frames would be lost.
type dialer struct {
	node    *Node
	stats   link.Stats
	arrived map[dialled]*stream
}

type dialled struct {
	from   int
	number uint32
}

func newDialer(node *Node) *dialer {
	return &dialer{node: node, arrived: map[dialled]*stream{}}
}

// Costs promise a gain over frames for half the seeds. For the rest the engine has to time both.
func (p *dialer) Costs() link.Costs {
	return link.Costs{Latency: 7 * time.Microsecond, Bandwidth: []int{14000, 5000}[p.node.Network.Seed%2]}
}

func (*dialer) Reaches(int) bool   { return true }
func (*dialer) Arm() bool          { return true }
func (*dialer) Descriptors() []int { return nil }
func (*dialer) Close() error       { return nil }

func (p *dialer) Report() link.Report {
	return link.Report{Name: "stream", Mode: "simulated", Stats: p.stats}
}

func (p *dialer) Dial(peer int, number uint32) link.Stream {
	n := p.node.Network
	c := &stream{writer: p, reader: n.Nodes[peer].dialer}
	if c.passes() && !n.BlocksTCP {
		n.After(3*streamLatency+3*n.RoundTrip/2, func() { c.reader.arrived[dialled{p.node.Rank, number}] = c })
	}
	return c
}

func (p *dialer) Accept(peer int, number uint32) link.Stream {
	if c := p.arrived[dialled{peer, number}]; c != nil {
		return c
	}
	return nil
}

// stream is both ends. It refers to the writer's memory until that is read, as a real one may, and
// even a reset leaves what has arrived readable.
type stream struct {
	writer, reader   *dialer
	pieces           pool.Queue[[]byte]
	taken            int // of the first piece
	written, arrived int // bytes that have not been read
	stalled, reset   bool
}

func (c *stream) passes() bool {
	n, from := c.writer.node.Network, c.writer.node
	cut := n.Cut != nil && n.Cut(from.Rank, c.reader.node.Rank, proto.BulkLane(0))
	c.stalled = c.stalled || cut || from.dead || n.chance(n.Loss/4)
	return !c.stalled
}

func (c *stream) Write(data []byte) (int, error) {
	n := c.writer.node.Network
	if n.chance(n.Loss / 4) {
		c.Close()
	}
	if c.reset {
		return 0, errReset
	}
	size := min(len(data), streamRoom+2*n.bytesIn(n.RoundTrip)-c.written) // as TCP's buffers grow
	if n.LineRate > 0 {
		size = min(size, link.MaxBatchBytes) // so that streams take turns at a port
	}
	if size > 0 && n.chance(n.Full*10) {
		size = 1 + n.random.IntN(size)
	}
	if size == 0 {
		return 0, nil
	}
	c.pieces.Push(data[:size])
	c.written += size
	c.writer.stats.BytesSent += uint64(size)
	if c.passes() {
		n.carry(c.writer.node, c.reader.node, size, streamLatency, func() {
			c.arrived += size
			c.reader.node.Wake()
		})
	}
	return size, nil
}

func (c *stream) Read(into []byte) (int, error) {
	switch {
	case c.arrived == 0 && c.reset:
		return 0, errReset
	case c.arrived == 0:
		return 0, nil
	}
	size := copy(into, c.pieces.Front()[c.taken:])
	c.taken += size
	if c.taken == len(c.pieces.Front()) {
		c.pieces.Pop()
		c.taken = 0
	}
	c.written, c.arrived = c.written-size, c.arrived-size
	c.reader.stats.BytesReceived += uint64(size)
	c.writer.node.Wake()
	return size, nil
}

// Close is heard at the other end only if the stream has not stalled.
func (c *stream) Close() {
	if c.passes() {
		c.reset = true
		c.writer.node.Wake()
		c.reader.node.Wake()
	}
}
