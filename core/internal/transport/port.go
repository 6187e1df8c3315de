package transport

import (
	"github.com/xmpi-go/xmpi/core/internal/threshold"
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/proto"
)

// port is this rank's end of a link, where frames come in.
type port struct {
	link.Traits
	transport  *Transport
	link       link.Link
	report     link.Report
	header     proto.Header // of the frame in hand
	fragments  proto.Reassembly
	plainLanes int // that have given up the offload
}

func newPort(t *Transport, l link.Link, inPlace int) *port {
	p := &port{Traits: l.Traits(), transport: t, link: l}
	p.InPlaceFrom = threshold.AtLeast(inPlace, p.InPlaceFrom)
	return p
}

// Records implements link.Receiver.
func (port *port) Records(from int, records []byte) {
	if !port.transport.receiver.Records(from, records) {
		port.report.Malformed++
	}
}

// Frames implements link.Receiver.
func (port *port) Frames(frames []byte, stride int) {
	if len(frames) == 0 {
		port.report.Malformed++
	}
	h := &port.header
	var l *lane // of the run of frames in hand
	for len(frames) > 0 {
		frame := frames[:min(stride, len(frames))]
		frames = frames[len(frame):]
		if !port.admit(h, frame) {
			continue
		}
		if h.Kind >= proto.FrameRequest {
			if !port.receiveUnnumbered(h, frame) {
				port.report.Malformed++
			}
			continue
		}
		if l == nil || l.peer.rank != int(h.Source) || l.port.Lane != h.Lane {
			if l != nil {
				l.afterReceive()
			}
			l = port.laneOf(h)
			if l == nil {
				port.report.Malformed++
				continue
			}
			if !l.peer.near {
				l.peer.timeArrival()
			}
		}
		if len(frame) > max(l.limits.Frame, minFrame) { // a batch that was never cut, whose headers might pass for records
			port.report.Malformed++
			continue
		}
		port.receive(l, h, frame[proto.HeaderSize:])
	}
	if l != nil {
		l.afterReceive()
	}
}

// admit parses a frame's header and checks that it is meant for this rank.
func (port *port) admit(h *proto.Header, frame []byte) bool {
	id, dropped := &port.transport.id, port.transport.dropped
	switch {
	case !h.Parse(frame):
		port.report.Malformed++
	case h.Key != id.Key && !renumber(id, h) || h.Destination != uint32(id.Rank) || len(dropped) > 0 && dropped[int(h.Source)]:
		port.report.Foreign++
	case h.Source >= uint32(id.Size) && h.Key == id.Key, h.Kind == proto.FrameData && !proto.Intact(frame[proto.HeaderSize:]):
		port.report.Malformed++
	default:
		return true
	}
	return false
}

// renumber gives a frame from another world its sender's number here, and reports false if there is none.
func renumber(id *link.Identity, h *proto.Header) bool {
	rank, known := id.Sender(h)
	h.Source = uint32(rank)
	return known
}

// laneOf returns the lane that a frame belongs to, or nil if it names none.
func (port *port) laneOf(h *proto.Header) *lane {
	p, err := port.transport.Peer(int(h.Source))
	if err != nil || p.Reliable() {
		return nil
	}
	for _, l := range p.lanes {
		if l.port.Lane != h.Lane {
			continue
		}
		if l.replyVia.port != port {
			via := p.laneOn(port)
			if via == nil {
				return nil
			}
			l.replyVia = via
		}
		l.openFlow()
		return l
	}
	return nil
}

func (port *port) receive(l *lane, h *proto.Header, body []byte) {
	t := port.transport
	if h.Flags&proto.FlagEcho != 0 {
		t.loop.ReadClock() // the echo is measured against it
	}
	verdict := l.flow.Receive(h, body, t.loop.Now())
	if h.Flags&proto.FlagSibling != 0 && l.sibling != nil {
		l.sibling.afterReceive()
	}
	switch verdict {
	case proto.Fresh:
		port.Records(l.peer.rank, body)
	case proto.Ack:
		if h.Flags&proto.FlagEcho != 0 {
			l.receiveEcho()
		}
	case proto.Ping:
		l.receivePing(h)
	case proto.Duplicate:
		port.report.Duplicates++
	case proto.Malformed:
		port.report.Malformed++
	}
}

// receiveUnnumbered takes a frame that is of no flow, and reports false if it is malformed.
func (port *port) receiveUnnumbered(h *proto.Header, frame []byte) bool {
	body := frame[proto.HeaderSize:]
	switch h.Kind {
	case proto.FrameProbe:
		l := port.laneOf(h)
		if l == nil || l.port != port {
			return false
		}
		l.receiveProbe(h, len(frame))
		return true
	case proto.FrameFragment:
		whole, ok := port.fragments.Add(h, body)
		if whole != nil {
			port.Frames(whole, len(whole))
		}
		return ok
	default:
		if p := port.transport.peers.Get(int(h.Source)); p != nil && p.detour.sought && h.Kind == proto.FrameReply {
			p.replied(port)
		}
		handle := port.transport.requestHandler
		return handle != nil && handle(h, body)
	}
}
