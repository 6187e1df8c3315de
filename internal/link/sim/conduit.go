package sim

import (
	"errors"
	"time"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/pool"
	"github.com/xmpi-go/xmpi/proto"
)

const (
	conduitRoom    = 300_000
	conduitLatency = 5 * time.Microsecond
)

var errReset = errors.New("the conduit is reset")

// plumber lays the conduits of a node. They break and stall where frames would be lost.
type plumber struct {
	*Link
	arrived map[dialled]*conduit
}

type dialled struct {
	from   int
	number uint32
}

func newPlumber(node *Node) *plumber {
	traits := link.Traits{Name: "conduit", Mode: "simulated", Lane: proto.BulkLane(0), Reliable: true}
	return &plumber{&Link{node: node, traits: traits}, map[dialled]*conduit{}}
}

func (*plumber) Connect(int) (link.Route, error) { return nil, nil }
func (*plumber) Reaches(int) bool                { return true }

func (p *plumber) Dial(peer int, number uint32) link.Conduit {
	n := p.node.Network
	c := &conduit{writer: p, reader: n.Nodes[peer].plumber}
	if c.passes() {
		n.After(3*conduitLatency, func() { c.reader.arrived[dialled{p.node.Rank, number}] = c })
	}
	return c
}

func (p *plumber) Accept(peer int, number uint32) link.Conduit {
	if c := p.arrived[dialled{peer, number}]; c != nil {
		return c
	}
	return nil
}

// conduit is both ends. It refers to the writer's memory until that is read, as a real one may, and
// even a reset leaves what has arrived readable.
type conduit struct {
	writer, reader   *plumber
	pieces           pool.Queue[[]byte]
	taken            int // of the first piece
	written, arrived int // bytes that have not been read
	stalled, reset   bool
}

func (c *conduit) passes() bool {
	n, from := c.writer.node.Network, c.writer.node
	cut := n.Cut != nil && n.Cut(from.Rank, c.reader.node.Rank, c.writer.traits.Lane)
	c.stalled = c.stalled || cut || from.dead || n.chance(n.Loss/4)
	return !c.stalled
}

func (c *conduit) Write(data []byte) (int, error) {
	n := c.writer.node.Network
	if n.chance(n.Loss / 4) {
		c.Close()
	}
	if c.reset {
		return 0, errReset
	}
	size := min(len(data), conduitRoom-c.written)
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
		n.After(conduitLatency, func() {
			c.arrived += size
			c.reader.node.Wake()
		})
	}
	return size, nil
}

func (c *conduit) Read(into []byte) (int, error) {
	switch {
	case c.arrived == 0 && c.reset:
		return 0, errReset
	case c.arrived == 0:
		return 0, nil
	}
	size := copy(into, c.pieces.Front()[c.taken:])
	if c.taken += size; c.taken == len(c.pieces.Front()) {
		c.pieces.Pop()
		c.taken = 0
	}
	c.written, c.arrived = c.written-size, c.arrived-size
	c.reader.stats.BytesReceived += uint64(size)
	c.writer.node.Wake()
	return size, nil
}

// Close is heard at the other end only if the conduit has not stalled.
func (c *conduit) Close() {
	if c.passes() {
		c.reset = true
		c.writer.node.Wake()
		c.reader.node.Wake()
	}
}
