package transport

import (
	"slices"

	"github.com/xmpi-go/xmpi/proto"
)

// A NIC may offer segmentation offload and lose what it is given in silence, or deliver it uncut. Pings
// and probes of the MTU pass all the same, since they are single frames. So a lane whose frames are
// lost probes with a batch too, and sends plain frames for as long as only those pass.

type offloadCheck struct {
	proto.Offload
	probedAt proto.Time
}

// plain reports whether the lane's link has to send each frame by itself.
func (l *lane) plain() bool { return l.offload != nil && l.offload.Lost }

// probeOffload starts a round. A batch that finds no room says nothing of the offload.
func (l *lane) probeOffload() {
	if l.offload == nil {
		l.offload = new(offloadCheck)
	}
	l.offload.probedAt = l.peer.transport.loop.Now()
	inBatch, alone := l.offload.Probe()
	frames := slices.Repeat(l.newProbe(inBatch, l.mtu()), min(proto.OffloadProbeFrames, framesPerBatch(&l.limits, l.mtu())))
	if l.route.Send(&proto.Batch{Heads: frames, HeadStride: l.mtu()}) {
		l.sendWhole(l.newProbe(alone, l.mtu()))
	}
}

// offloadAnswered takes the answer to one of those probes. If it arrived longer than it left, its batch was
// never cut.
func (l *lane) offloadAnswered(probe proto.Seq, length int) {
	if l.offload == nil || length > l.mtu() {
		return
	}
	before := l.plain()
	if l.offload.Answered(probe) {
		l.probeOffload()
	}
	switch {
	case l.plain() && !before:
		l.port.plainLanes++
		l.peer.degraded = true
	case before && !l.plain():
		l.port.plainLanes--
	}
}
