package sim

import (
	"iter"
	"time"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/proto"
)

// Node is one rank: its links, and the clock and scheduler that its engine runs on.
type Node struct {
	link.Identity
	Network *Network

	links  []*Link
	resume func() (struct{}, bool)
	pause  func(struct{}) bool
	turn   uint64 // counts pauses, so that the alarm of an earlier one is ignored
	asleep bool   // in Sleep, which an arrival ends
	woken  bool
}

func newNode(n *Network, key proto.JobKey, rank int) *Node {
	node := &Node{Identity: link.Identity{Key: key, Rank: rank, Size: n.Ranks}, Network: n}
	node.links = newLinks(node)
	return node
}

// Links returns the node's links.
func (n *Node) Links() []link.Link {
	links := make([]link.Link, len(n.links))
	for i, l := range n.links {
		links[i] = l
	}
	return links
}

func (n *Node) start(program func()) {
	n.resume, _ = iter.Pull(func(pause func(struct{}) bool) {
		n.pause = pause
		program()
	})
	n.resumeAfter(0)
}

func (n *Node) resumeAfter(delay time.Duration) {
	turn := n.turn
	n.Network.After(delay, func() {
		if n.turn == turn {
			n.turn++
			n.resume()
		}
	})
}

// Now returns the virtual time.
func (n *Node) Now() proto.Time { return n.Network.now }

// Compute lets virtual time pass without progress on this rank.
func (n *Node) Compute(d time.Duration) {
	n.resumeAfter(d)
	n.pause(struct{}{})
}

// Yield lets a microsecond pass.
func (n *Node) Yield() { n.Compute(time.Microsecond) }

// Sleep returns when a frame arrives, when Wake is called, or at the deadline.
func (n *Node) Sleep(deadline proto.Time) {
	if !n.woken {
		if deadline != proto.Never {
			n.resumeAfter(deadline.Sub(n.Now()))
		}
		n.asleep = true
		n.pause(struct{}{})
	}
	n.asleep, n.woken = false, false
}

// Wake ends the current or next Sleep.
func (n *Node) Wake() {
	if n.asleep && !n.woken {
		n.resumeAfter(0)
	}
	n.woken = true
}
