// Package selftest tries a rank's paths before the job trusts them. Frames go to a port of another host,
// which sends them back as they are. So they leave and arrive by the real driver and wire.
package selftest

import (
	"bytes"
	"math"
	"net/netip"
	"time"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/proto"
)

// Rank is the source and the destination of every frame of a self-test. No job has it.
const Rank = math.MaxUint32

const (
	// Pauses between tries double from one to the other.
	firstPause, lastPause = 4 * time.Millisecond, 100 * time.Millisecond
	pollInterval          = 50 * time.Microsecond
	// enoughControls come back, and none of the frames sent beside them: that is not chance, nor a busy host.
	// Those of one pause count as one, since a stalled Target returns many before a request's second round.
	enoughControls = 12
	// A driver may lose a receive ring's worth of long frames and then recover: virtio_net does after an XDP
	// program is attached. So once patientFrom controls have come alone, each is answered by a further try, up
	// to maxTries in a pause.
	patientFrom, maxTries = 2, 48
	// timeout is for when the controls are lost too. It is counted in pauses, not by the clock, so that a
	// rank which is itself stalled does not blame the path.
	timeout = 7 * time.Second
	// batchFrames is few, since all the ranks of a host send them to one socket.
	batchFrames = 3
)

// Target is a port that sends back the frames for which IsTest holds.
type Target struct {
	Remote netip.AddrPort
	MTU    int // of its interface
	Key    proto.JobKey
}

// IsTest reports whether a datagram is of a self-test under key.
func IsTest(datagram []byte, key proto.JobKey) bool {
	var h proto.Header
	return h.Parse(datagram) && h.Key == key && h.Source == Rank && h.Destination == Rank
}

// Echo runs tests against a Target, one at a time.
type Echo struct {
	Target
	// Each try is followed by a control: a bare header through a kernel socket.
	Control      link.Route
	ControlsLink link.Link

	tests proto.Lane // numbers them, since one's frames may come back during the next
}

// Frames reports whether any of a batch of frames of some size comes back whole on a link, and the right way.
func (e *Echo) Frames(on link.Link, send func(*proto.Batch), size int, arrived func() bool) bool {
	return e.repeated(on, send, size, batchFrames, arrived)
}

// Frame is Frames for one frame, which needs no offload.
func (e *Echo) Frame(on link.Link, send func(*proto.Batch), size int) bool {
	return e.repeated(on, send, size, 1, func() bool { return true })
}

func (e *Echo) repeated(on link.Link, send func(*proto.Batch), size, count int, arrived func() bool) bool {
	frame := e.begin(proto.FrameProbe, size)
	for i := proto.HeaderSize; i < size; i++ {
		frame[i] = byte(i)
	}
	batch := proto.Batch{Heads: bytes.Repeat(frame, count), HeadStride: size}
	return e.run(on, send, &batch, func(_ *proto.Header, got []byte) bool { return bytes.Equal(got, frame) && arrived() })
}

// Request reports whether this host's BPF program answers a request for the window at a slot, which
// bpf.InitTestWindow has made. Both the request and its reply go round by the Target.
func (e *Echo) Request(on link.Link, send func(*proto.Batch), slot int) bool {
	const stepsAt = proto.HeaderSize + proto.RequestSize
	frame := e.begin(proto.FrameRequest, stepsAt+proto.StepSize)
	request, step := proto.Request{Window: uint64(e.Key), Segment: uint16(slot)}, proto.Step{Code: proto.StepGet}
	request.Put(frame[proto.HeaderSize:])
	step.Append(frame[:stepsAt])
	batch := proto.Batch{Heads: frame, HeadStride: len(frame)}
	return e.run(on, send, &batch, func(h *proto.Header, _ []byte) bool { return h.Kind == proto.FrameReply })
}

// begin returns the frame of a new test.
func (e *Echo) begin(kind proto.FrameKind, size int) []byte {
	e.tests++
	return e.frame(kind, size)
}

func (e *Echo) frame(kind proto.FrameKind, size int) []byte {
	h, frame := proto.Header{Kind: kind, Lane: e.tests, Key: e.Key, Source: Rank, Destination: Rank, Seq: 1}, make([]byte, size)
	h.Put(frame)
	return frame
}

// run sends a batch again and again, until a wanted frame has come. It then waits a little for the rest,
// which the engine would count as a stranger's.
func (e *Echo) run(on link.Link, send func(*proto.Batch), batch *proto.Batch, wanted func(*proto.Header, []byte) bool) bool {
	t := tally{echo: e, wanted: wanted}
	start := time.Now()
	poll := func() bool {
		now := proto.Time(time.Since(start))
		found := on.Poll(now, &t)
		return e.ControlsLink.Poll(now, &t) || found
	}
	await := func(deadline time.Time, done func() bool) {
		for began := time.Now(); time.Now().Before(deadline) && !done(); {
			if !poll() { // ever less often, or the ranks of a wide host would keep the Target from a core
				time.Sleep(pollInterval + time.Since(began)/4)
			}
		}
	}
	poll() // opens a ring
	control := proto.Batch{Heads: e.frame(proto.FrameAck, proto.HeaderSize), HeadStride: proto.HeaderSize}
	for waited, pause := time.Duration(0), firstPause; waited < timeout && t.controls < enoughControls; waited, pause = waited+pause, min(2*pause, lastPause) {
		deadline, before := time.Now().Add(pause), t.controls
		for try := 0; try == 0 || before >= patientFrom && try < maxTries && !t.passed && time.Now().Before(deadline); try++ {
			send(batch)
			e.Control.Send(&control)
			t.outstanding += batch.Frames() + 1
			await(deadline, func() bool { return t.passed || t.controls > before+try })
		}
		await(deadline, func() bool { return t.passed })
		t.controls = min(t.controls, before+1)
		if t.passed {
			await(time.Now().Add(lastPause), func() bool { return t.outstanding <= 0 })
			break
		}
	}
	return t.passed
}

// tally is the link.Receiver of one test.
type tally struct {
	echo        *Echo
	wanted      func(*proto.Header, []byte) bool
	passed      bool
	controls    int
	outstanding int // frames, controls included
}

func (t *tally) Frames(frames []byte, stride int) {
	for len(frames) > 0 {
		frame := frames[:min(stride, len(frames))]
		frames = frames[len(frame):]
		var h proto.Header
		if !IsTest(frame, t.echo.Key) || !h.Parse(frame) || h.Lane != t.echo.tests {
			continue
		}
		t.outstanding--
		if h.Kind == proto.FrameAck {
			t.controls++
		} else if t.wanted(&h, frame) {
			t.passed = true
		}
	}
}

func (*tally) Records(int, []byte) {}
