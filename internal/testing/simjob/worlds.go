package simjob

import (
	"slices"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/link/sim"
	"github.com/xmpi-go/xmpi/proto"
)

// RunAsWorlds is Run with the nodes dealt in turn to so many worlds, which have all met. Each has done that in another
// order, and so has numbers of its own for the ranks: see Rank.Numbers.
func RunAsWorlds(network *sim.Network, worlds int, program func(Rank)) error {
	return (&job{worlds: worlds}).run(network, (*sim.Node).Links, core.Overrides{}, program)
}

// Numbers returns this rank's number for each node.
func (r Rank) Numbers() []int { return r.job.hosts[r.Node.Rank].numbers }

// numbering is one rank's numbers, by node.
type numbering []int

func (n numbering) node(number int) int { return slices.Index(n, number) }

// divide makes the config that of a rank of one of several worlds.
func divide(config *core.Config, worlds int) numbering {
	node, nodes, key := config.Rank, config.Size, config.Key
	keyOf := func(world int) proto.JobKey { return key * proto.JobKey(2*world+1) }
	sizeOf := func(world int) int { return (nodes - world + worlds - 1) / worlds }
	config.Identity = link.Identity{Key: keyOf(node % worlds), Rank: node / worlds, Size: sizeOf(node % worlds), Others: new(link.Worlds)}
	for i := range worlds {
		config.Meet(keyOf((node+i)%worlds), sizeOf((node+i)%worlds))
	}
	numbers := make(numbering, nodes)
	for other := range numbers {
		numbers[other], _ = config.Number(link.Name{World: keyOf(other % worlds), Rank: other / worlds})
	}
	for i, l := range config.Links {
		config.Links[i] = renumberedLink{l, numbers}
	}
	config.Dialer, config.Memory = renumberedDialer{config.Dialer, numbers}, renumberedMemory{config.Memory, numbers}
	return numbers
}

type renumberedLink struct {
	link.Link
	numbering
}

func (l renumberedLink) Connect(peer int) (link.Route, error) { return l.Link.Connect(l.node(peer)) }

func (l renumberedLink) Poll(now proto.Time, to link.Receiver) bool {
	return l.Link.Poll(now, renumberedReceiver{to, l.numbering})
}

type renumberedReceiver struct {
	link.Receiver
	numbering
}

func (r renumberedReceiver) Records(node int, records []byte) {
	r.Receiver.Records(r.numbering[node], records)
}

type renumberedDialer struct {
	link.Dialer
	numbering
}

func (d renumberedDialer) Reaches(peer int) bool { return d.Dialer.Reaches(d.node(peer)) }

func (d renumberedDialer) Dial(peer int, number uint32) link.Stream {
	return d.Dialer.Dial(d.node(peer), number)
}

func (d renumberedDialer) Accept(peer int, number uint32) link.Stream {
	return d.Dialer.Accept(d.node(peer), number)
}

type renumberedMemory struct {
	link.Memory
	numbering
}

func (m renumberedMemory) Reaches(peer int) bool { return m.Memory.Reaches(m.node(peer)) }

func (m renumberedMemory) Read(peer int, into []byte, address uint64) bool {
	return m.Memory.Read(m.node(peer), into, address)
}

func (m renumberedMemory) View(rank int, address uint64, size int) []byte {
	return m.Memory.View(m.node(rank), address, size)
}

func (m renumberedMemory) Locality(rank int) link.Locality { return m.Memory.Locality(m.node(rank)) }
