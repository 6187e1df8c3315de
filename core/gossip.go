package core

import "encoding/binary"

// gossipContext carries news of failures between engines.
const gossipContext = 2 | Internal | 1<<63

// Tell makes sure that another rank knows of a failure before it gets this rank's next message. The
// launcher will tell it too, but perhaps only after an operation has ended for that reason.
func (e *Engine) Tell(to int, f *Failure) {
	header := append(binary.LittleEndian.AppendUint32(nil, uint32(f.Rank)), f.Reason...)
	e.Hold(to)
	e.SendActive(nil, to, gossipContext, header[:min(len(header), MaxHeader)], Buffer{})
}

func (e *Engine) hearGossip(m *Active) {
	if len(m.Header) < 4 {
		return
	}
	if rank, reason := int(binary.LittleEndian.Uint32(m.Header)), string(m.Header[4:]); rank < e.id.Size {
		e.Soon(func() { e.Fail(rank, reason) })
	}
}
