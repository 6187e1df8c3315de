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

	uplink, downlink port

	links  []*Link
	dialer *dialer
	shared []byte // nil until first used
	resume func() (struct{}, bool)
	pause  func(struct{}) bool
	turn   uint64 // counts pauses, so that the alarm of an earlier one is ignored
	asleep bool   // in Sleep, which an arrival ends
	woken  bool
	stop   func()
	dead   bool
}

func newNode(n *Network, key proto.JobKey, rank int) *Node {
	node := &Node{Identity: link.Identity{Key: key, Rank: rank, Size: n.Ranks}, Network: n}
	node.links, node.dialer = newLinks(node), newDialer(node)
	return node
}

// Links returns the node's links.
func (n *Node) Links() []link.Link {
	var links []link.Link
	for _, l := range n.links {
		links = append(links, l)
	}
	return links
}

// Dialer returns the node's dialer.
func (n *Node) Dialer() link.Dialer { return n.dialer }

func (n *Node) start(program func()) {
	n.resume, n.stop = iter.Pull(func(pause func(struct{}) bool) {
		defer func() {
			if cause := recover(); cause != nil && cause != (killed{}) {
				panic(cause)
			}
		}()
		n.pause = pause
		program()
	})
	n.resumeAfter(0)
}

func (n *Node) resumeAfter(delay time.Duration) {
	turn := n.turn
	n.Network.After(delay, func() {
		if n.turn == turn && !n.dead {
			n.turn++
			n.resume()
		}
	})
}

// Kill ends the rank. What it has sent still arrives, and nothing more leaves. Its program unwinds
// from where it is waiting, or next waits.
func (n *Node) Kill() {
	n.dead = true
	n.Network.After(0, n.stop)
}

// Dead reports whether the rank was killed.
func (n *Node) Dead() bool { return n.dead }

// killed unwinds a rank's coroutine.
type killed struct{}

// suspend returns when it is the rank's turn again.
func (n *Node) suspend() {
	if !n.pause(struct{}{}) {
		panic(killed{})
	}
}

// Now returns the virtual time.
func (n *Node) Now() proto.Time { return n.Network.now }

// Compute lets virtual time pass without progress on this rank.
func (n *Node) Compute(d time.Duration) {
	n.resumeAfter(d)
	n.suspend()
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
		n.suspend()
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
