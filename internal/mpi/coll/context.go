package coll

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/xmpi-go/xmpi/core"
)

// Contexts are hashes of what their ranks know already, so making one takes no round of agreement.
// Two of a rank's k live contexts are the same with a chance of k²/2⁶⁴.

// Hash returns the context that a name and some numbers stand for, without core.Internal. It needs
// no lock.
func Hash(name string, numbers ...uint64) uint64 {
	text := binary.LittleEndian.AppendUint64(make([]byte, 0, 64), uint64(len(numbers)))
	for _, number := range numbers {
		text = binary.LittleEndian.AppendUint64(text, number)
	}
	sum := sha256.Sum256(append(text, name...))
	return binary.LittleEndian.Uint64(sum[:]) &^ core.Internal
}

// Derive returns a fresh context. It is collective but sends nothing: the nth call gives the same
// on every rank.
func (c *Comm) Derive() uint64 {
	c.derived++
	return Hash("derived", c.context, c.derived)
}

// NewContext returns a fresh context that only this rank knows.
func (p *Runtime) NewContext() uint64 {
	p.contexts++
	return Hash("invented", uint64(p.Engine.Identity().Key), uint64(p.Engine.Rank()), p.contexts)
}
