// Package sim is a network in one process, on a virtual clock. Ranks are coroutines and every
// choice comes from one seed, so a failure replays exactly.
package sim

import (
	"cmp"
	"container/heap"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/xmpi-go/xmpi/proto"
)

// Config describes a network. Faults are in percent of frames.
type Config struct {
	Seed  uint64
	Ranks int
	// RanksPerHost places ranks on hosts in blocks; one by default. A reliable link joins the
	// ranks of a host.
	RanksPerHost int
	Rails        int // one by default; each has a fast and a bulk link
	MTU          int // 1500 by default
	// Capacity is what a link says that it holds; 2 MiB by default.
	Capacity int
	// RoundTrip is what the wire between hosts adds, and LineRate its bytes a microsecond; no limit by default.
	RoundTrip time.Duration
	LineRate  int

	Loss, Dup, Reorder, Corrupt float64
	// Full is how often a link has no room for a batch.
	Full float64
	// Limit is the virtual time after which the job counts as hung; a minute by default.
	Limit time.Duration
}

// Faulty returns a network with every fault at once.
func Faulty(seed uint64, ranks int) Config {
	return Config{Seed: seed, Ranks: ranks, Loss: 10, Dup: 2, Reorder: 5, Corrupt: 2, Full: 2}
}

// ErrHang means that some rank never finished.
var ErrHang = errors.New("the simulated job hangs")

// Fault says where something is broken: nowhere, if it is nil. link is the lane of the link that carries
// the frame.
type Fault func(from, to int, link proto.Lane) bool

// Network is the simulated ranks and what is between them.
type Network struct {
	Config
	Nodes []*Node
	// Cut drops all frames, LosesBatches those that leave together and are not Plain, and LosesReplies
	// those that answer a request. JoinsBatches delivers such a batch as one frame. Stuck makes Send refuse.
	Cut, LosesBatches, JoinsBatches, LosesReplies, Stuck Fault
	// BlocksTCP keeps every stream from arriving.
	BlocksTCP bool
	// PathMTU, if set, returns the longest frame that passes; longer ones are dropped in silence.
	PathMTU func(from, to int, link proto.Lane) int
	// Idle, if set, is called when nothing more would happen. Unless it wakes a rank, the job hangs.
	Idle func()
	// PeakQueue is the most bytes that have waited at a port of the switch, given a LineRate.
	PeakQueue int

	random  *rand.Rand
	now     proto.Time
	events  events
	issued  uint64
	history uint64
}

// New builds a network.
func New(config Config) *Network {
	config.RanksPerHost, config.Rails = max(config.RanksPerHost, 1), max(config.Rails, 1)
	config.MTU, config.Limit = cmp.Or(config.MTU, 1500), cmp.Or(config.Limit, time.Minute)
	config.Capacity = cmp.Or(config.Capacity, 2<<20)
	n := &Network{Config: config, random: rand.New(rand.NewPCG(config.Seed, 0))}
	key := proto.JobKey(n.random.Uint64())
	for rank := range config.Ranks {
		n.Nodes = append(n.Nodes, newNode(n, key, rank))
	}
	return n
}

// Host returns the number of a rank's host.
func (n *Network) Host(rank int) int { return rank / n.RanksPerHost }

// Run runs program on every node, one at a time, until all have returned.
func (n *Network) Run(program func(*Node)) error {
	running := len(n.Nodes)
	for _, node := range n.Nodes {
		node.start(func() {
			defer func() { running-- }()
			program(node)
		})
	}
	for running > 0 {
		if len(n.events) == 0 && n.Idle != nil {
			n.Idle()
		}
		if len(n.events) == 0 || n.now > proto.Time(n.Limit) {
			return fmt.Errorf("%w: seed %d, %d ranks unfinished after %v", ErrHang, n.Seed, running, time.Duration(n.now))
		}
		next := heap.Pop(&n.events).(event)
		n.now = next.at
		n.history = (n.history^next.order)*fnvPrime + uint64(next.at)
		next.run()
	}
	return nil
}

const fnvPrime = 1<<40 + 0x1b3

// History returns a hash of the order and times of all that has happened. A replay has the same.
func (n *Network) History() uint64 { return n.history }

// After runs a function, outside every rank, when so much virtual time has passed.
func (n *Network) After(delay time.Duration, run func()) {
	n.issued++
	heap.Push(&n.events, event{n.now.Add(max(delay, 0)), n.issued, run})
}

// Random returns a duration below limit, from the network's seed.
func (n *Network) Random(limit time.Duration) time.Duration {
	return time.Duration(n.random.Int64N(int64(limit)))
}

func (n *Network) chance(percent float64) bool {
	return percent > 0 && n.random.Float64()*100 < percent
}

type event struct {
	at    proto.Time
	order uint64
	run   func()
}

// events is a heap by time, and by order of issue within one instant.
type events []event

func (e events) Len() int      { return len(e) }
func (e events) Swap(i, j int) { e[i], e[j] = e[j], e[i] }
func (e *events) Push(x any)   { *e = append(*e, x.(event)) }

func (e events) Less(i, j int) bool {
	return e[i].at < e[j].at || e[i].at == e[j].at && e[i].order < e[j].order
}

func (e *events) Pop() any {
	last := (*e)[len(*e)-1]
	*e = (*e)[:len(*e)-1]
	return last
}
