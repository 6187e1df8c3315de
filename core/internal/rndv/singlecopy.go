package rndv

import (
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/pool"
)

// Within a host, frames are copied twice, but by two cores at once. A single copy out of the sender's memory
// pays for each page that the kernel pins. It always wins where ranks share cores. Elsewhere that depends on
// the caches, and on whether the sender has its own messages to receive, so a trial decides. Memory that is
// mapped here already needs no kernel, and is always read in place.

const (
	// singleCopyFrom is the size below which a round trip costs more than a second copy.
	singleCopyFrom = 16 << 10
	// copyQuantum bounds one read, during which nothing else makes progress.
	copyQuantum = 1 << 20
)

// singleCopy is the reader on the memory of this host's other ranks. It reads only when it is polled, so that
// the sends which go with a receive leave first.
type singleCopy struct {
	memory link.Memory
	always bool // there is no trial
	reads  pool.Queue[copyRead]
}

type copyRead struct {
	transfer *transfer
	from, to int
}

// mapped returns bytes of a transfer if they lie in its sender's shared memory.
func (c *singleCopy) mapped(t *transfer, from, to int) []byte {
	return c.memory.View(t.peer.wire.Rank(), t.address+uint64(from), to-from)
}

// onTrial reports whether a new transfer could go either way.
func (c *singleCopy) onTrial(t *transfer) bool {
	return t.address != 0 && !c.always && t.buffer.Layout == nil && t.size >= t.peer.thresholds.SingleCopyFrom && c.mapped(t, 0, t.size) == nil
}

func (c *singleCopy) read(t *transfer, from, to int) bool {
	byKernel := t.buffer.Layout == nil && (c.always || t.timed && t.trial().direct)
	if t.address == 0 || !byKernel && c.mapped(t, from, to) == nil {
		return false
	}
	c.reads.Push(copyRead{t, from, to})
	return true
}

// poll copies some of the oldest part, or leaves it to frames.
func (c *singleCopy) poll() {
	r := c.reads.Pop()
	t, end := r.transfer, min(r.to, r.from+copyQuantum)
	if data := c.mapped(t, r.from, end); data != nil {
		t.store(r.from, data)
	} else if !c.memory.Read(t.peer.wire.Rank(), t.buffer.Bytes()[r.from:end], t.address+uint64(r.from)) {
		frameReader{}.read(t, r.from, r.to)
		return
	}
	if end < r.to {
		c.reads.Push(copyRead{t, end, r.to})
	}
	t.get = true // The sender has heard no CTS, and waits for a FIN.
	t.direct += end - r.from
	t.advance(load{bytes: end - r.from})
}

// remove forgets a peer that has failed.
func (c *singleCopy) remove(p *Peer) {
	for range c.reads.Len() {
		if r := c.reads.Pop(); r.transfer.peer != p {
			c.reads.Push(r)
		}
	}
}

// Copying reports whether Copy has something to do.
func (r *Rendezvous) Copying() bool { return r.singleCopy.reads.Len() > 0 }

// Copy takes a step of the transfers within the host.
func (r *Rendezvous) Copy() { r.singleCopy.poll() }
