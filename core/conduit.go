package core

import (
	"slices"

	"github.com/xmpi-go/xmpi/internal/link"
)

// A long read may be a draw: its answer is bare bytes on a conduit, in the order of asking. The
// reader keeps the books. When anything is amiss, either end closes the conduit, and the reader asks
// again by plain reads for what it lacks. So a conduit only ever makes a transfer faster, and errors,
// stalls and failures are met where they would be without one.

// maxConduits bounds a rank's sockets in each direction. Further peers send datagrams.
const maxConduits = 64

// conduits is an engine's part in drawing.
type conduits struct {
	plumber          link.Plumber // nil if no link is one
	flowing          []*plumbing  // with bytes to read or write
	stage            []byte       // for draws that cannot land in place
	loans            int          // offers and draws of regions that are with a conduit
	intakes, outlets int          // peers that have one of the maxConduits places
}

// plumbing is the conduits from and to one peer.
type plumbing struct {
	intake  intake
	outlet  outlet
	peer    *peer
	flowing bool // listed in Engine.flowing
}

// plumb gives a peer conduits if it can gain by them. Several rails gain more by striping.
func (e *Engine) plumb(p *peer) {
	if e.plumber != nil && e.overrides.Draw != None && !p.reliable() && len(p.rails) == 1 && e.plumber.Reaches(p.rank) {
		p.plumbing = &plumbing{peer: p}
	}
}

func (e *Engine) startFlow(c *plumbing) {
	if !c.flowing {
		c.flowing = true
		e.flowing = append(e.flowing, c)
	}
}

// flow gives each conduit a turn, and reports whether any bytes moved.
func (e *Engine) flow() (moved bool) {
	e.flowing = slices.DeleteFunc(e.flowing, func(c *plumbing) bool {
		moved = e.pour(&c.outlet) || moved
		moved = e.takeIn(c) || moved
		c.flowing = c.outlet.answers.Len()+c.intake.draws.Len() > 0
		return !c.flowing
	})
	return moved
}

// abandonConduits is for a peer that has failed. Its inbound transfers are the caller's to end.
func (e *Engine) abandonConduits(c *plumbing, f *Failure) {
	e.closeOutlet(&c.outlet)
	e.endLoans(&c.outlet, f)
	if c.intake.conduit != nil {
		c.intake.conduit.Close()
	}
	if c.intake.number > 0 {
		e.intakes--
	}
	e.flowing = slices.DeleteFunc(e.flowing, func(other *plumbing) bool { return other == c })
	c.peer.plumbing = nil
}
