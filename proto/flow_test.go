package proto

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

const (
	testFrame = HeaderSize + 4
	step      = 5 * time.Microsecond
)

// wire joins two flows. Frames take a step to cross it, or as many as fate says.
type wire struct {
	t       require.TestingT
	now     Time
	ends    [2]*Flow
	transit []flight
	fate    func(to int, frame []byte) (delays []int)

	sent, resent int
	delivered    map[uint32]int
}

type flight struct {
	at    Time
	to    int
	frame []byte
}

func newTestFlow() *Flow { return NewFlow(Header{}, 1000, &Delays{LossyAck: 10 * step}) }

func newWire(t require.TestingT, fate func(int, []byte) []int) *wire {
	return &wire{t: t, now: 1, ends: [2]*Flow{newTestFlow(), newTestFlow()}, fate: fate, delivered: map[uint32]int{}}
}

func (w *wire) carry(to int, frame []byte) {
	for _, delay := range w.fate(to, frame) {
		w.transit = append(w.transit, flight{w.now.Add(time.Duration(delay) * step), to, slices.Clone(frame)})
	}
}

func (w *wire) carryBatch(batch Batch) bool {
	for i := range batch.Frames() {
		frame, _ := batch.Frame(i)
		w.carry(1, frame)
	}
	return true
}

// transfer sends numbered frames from end 0 until all are acknowledged.
func (w *wire) transfer(frames int) {
	sender := w.ends[0]
	for goal := w.sent + frames; w.sent < goal || !sender.Idle(); w.now = w.now.Add(step) {
		require.Less(w.t, w.now, Time(time.Minute), "the transfer hangs")
		w.arrive()
		w.resent += sender.Resend(MaxBatchFrames, w.now, w.carryBatch)
		if n := min(sender.Room(), MaxBatchFrames, goal-w.sent); n > 0 {
			b := &TxBatch{Batch: Batch{Heads: make([]byte, n*testFrame), HeadStride: testFrame}}
			for i := range n {
				le.PutUint32(b.Heads[i*testFrame+HeaderSize:], uint32(w.sent+i))
			}
			w.sent += n
			sender.Stamp(b, false)
			sender.Sent(b, w.carryBatch(b.Batch), w.now)
		}
		for b := sender.Delivered(); b != nil; b = sender.Delivered() {
			clear(b.Heads)
		}
		for end, s := range w.ends {
			if s.PingDue(w.now, 0) {
				w.carry(1-end, s.AppendPing(nil, w.now))
			}
			if s.AckDue(w.now) {
				w.carry(1-end, s.AppendAck(nil))
			}
		}
	}
	require.Len(w.t, w.delivered, w.sent)
	for number, times := range w.delivered {
		require.Equal(w.t, 1, times, "frame %d", number)
	}
	require.Zero(w.t, sender.InFlight())
	require.Equal(w.t, Never, sender.Deadline(0))
}

func (w *wire) arrive() {
	transit := w.transit
	w.transit = nil
	for _, f := range transit {
		if f.at > w.now {
			w.transit = append(w.transit, f)
			continue
		}
		var h Header
		require.True(w.t, h.Parse(f.frame))
		verdict := w.ends[f.to].Receive(&h, f.frame[HeaderSize:], w.now)
		require.NotEqual(w.t, Malformed, verdict)
		switch verdict {
		case Fresh:
			w.delivered[le.Uint32(f.frame[HeaderSize:])]++
		case Ping:
			w.carry(1-f.to, w.ends[f.to].AppendEcho(nil, &h))
		}
	}
}

func flawless(int, []byte) []int { return []int{1} }

func TestEveryFrameArrivesOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		loss, dup, spread := rapid.IntRange(0, 30).Draw(t, "loss"), rapid.IntRange(0, 20).Draw(t, "dup"), rapid.IntRange(1, 40).Draw(t, "spread")
		newWire(t, func(int, []byte) (delays []int) {
			for _, chance := range []int{100 - loss, dup} {
				if random.IntN(100) < chance {
					delays = append(delays, 1+random.IntN(spread))
				}
			}
			return delays
		}).transfer(rapid.IntRange(1, 1000).Draw(t, "frames"))
	})
}

func TestOnlyWhatIsLostIsResent(t *testing.T) {
	for _, victim := range []uint32{0, 50, 2998, 2999} { // the last two leave no later frame to tell of them
		dropped := false
		w := newWire(t, func(to int, frame []byte) []int {
			if !dropped && FrameKind(frame[kindAt]) == FrameData && le.Uint32(frame[HeaderSize:]) == victim {
				dropped = true
				return nil
			}
			return flawless(to, frame)
		})
		w.transfer(3000)
		require.Equal(t, 1, w.resent, "frame %d", victim)
	}
}

// A rank that computes for a while has lost nothing.
func TestSilenceIsNotLoss(t *testing.T) {
	w := newWire(t, flawless)
	w.transfer(5000)
	window, back := w.ends[0].out.congestion.window, w.now.Add(20*time.Millisecond)
	w.fate = func(int, []byte) []int { return []int{max(int(back.Sub(w.now)/step), 1)} }
	w.transfer(100)
	require.Zero(t, w.resent)
	require.GreaterOrEqual(t, w.ends[0].out.congestion.window, window)
}

func TestReorderingIsLearned(t *testing.T) {
	w := newWire(t, func(_ int, frame []byte) []int {
		if FrameKind(frame[kindAt]) == FrameData && le.Uint32(frame[seqAt:])%10 == 0 {
			return []int{11}
		}
		return []int{10}
	})
	w.transfer(5000)
	require.Less(t, w.resent, 25, "of the 500 that were overtaken")
}

func TestWindowFollowsTheBottleneck(t *testing.T) {
	const queue = 100 // frames, drained at one a step
	var w *wire
	var drainedAt Time
	w = newWire(t, func(to int, frame []byte) []int {
		if to == 0 {
			return flawless(to, frame)
		}
		waiting := int(max(drainedAt.Sub(w.now), 0) / step)
		if waiting >= queue {
			return nil
		}
		drainedAt = max(drainedAt, w.now).Add(step)
		return []int{waiting + 1}
	})
	w.transfer(30_000)
	require.Less(t, w.resent, w.sent/50)
	require.Less(t, time.Duration(w.now), time.Duration(w.sent)*step*11/10, "the bottleneck was idle")
}

func TestImpossibleFramesChangeNothing(t *testing.T) {
	w := newWire(t, flawless)
	w.transfer(10)
	s := w.ends[0]
	before, next := *s, FirstSeq+10
	for name, frame := range map[string]struct {
		Header
		body []byte
	}{
		"acknowledges the future": {Header{Kind: FrameAck, Ack: next + 1}, nil},
		"bitmap of the future":    {Header{Kind: FrameAck, Ack: next}, []byte{2, 0, 0, 0, 0, 0, 0, 0}},
		"ragged bitmap":           {Header{Kind: FrameAck, Ack: FirstSeq}, []byte{2}},
		"beyond the window":       {Header{Kind: FrameData, Ack: next, Seq: next - 10 + MaxWindow}, nil},
		"unknown kind":            {Header{Ack: next}, nil},
		"no sibling":              {Header{Kind: FrameData, Flags: FlagSibling, Ack: next, Seq: FirstSeq}, nil},
	} {
		require.Equal(t, Malformed, s.Receive(&frame.Header, frame.body, w.now), name)
		require.Equal(t, before, *s, name)
	}
}

func TestStampsSurviveTheirWrap(t *testing.T) {
	for _, sent := range []Time{0, 1<<42 - 2048, 5 << 42} {
		require.Equal(t, sent, unstamp(stamp(sent), sent.Add(time.Second)))
	}
}

// send stamps so many frames, and has the other end receive them.
func send(t *testing.T, from, to *Flow, frames int, now Time) {
	b := &TxBatch{Batch: Batch{Heads: make([]byte, frames*testFrame), HeadStride: testFrame}}
	from.Stamp(b, false)
	from.Sent(b, true, now)
	for frame := range slices.Chunk(b.Heads, testFrame) {
		var h Header
		require.True(t, h.Parse(frame))
		require.Equal(t, Fresh, to.Receive(&h, frame[HeaderSize:], now))
	}
}

func TestAReplyOnEitherLaneAcknowledgesBoth(t *testing.T) {
	for _, replies := range [][]int{{2}, {1, 1}} { // frames in each
		for lane := range 2 {
			here, there := [2]*Flow{newTestFlow(), newTestFlow()}, [2]*Flow{newTestFlow(), newTestFlow()}
			Pair(here[0], here[1])
			Pair(there[0], there[1])
			send(t, here[0], there[0], 1, 1)
			send(t, here[1], there[1], 3, 2)
			for _, frames := range replies {
				require.False(t, here[0].Idle() && here[1].Idle())
				send(t, there[lane], here[lane], frames, 3)
			}
			require.True(t, here[0].Idle() && here[1].Idle())
			require.False(t, there[0].AckDue(Time(time.Hour)) || there[1].AckDue(Time(time.Hour)))
		}
	}
}

func TestOnlyLossMakesAFlowImpatient(t *testing.T) {
	w := newWire(t, flawless)
	waits := func() (ack, ping time.Duration) {
		send(t, w.ends[0], w.ends[1], 1, w.now)
		return w.ends[1].Deadline(0).Sub(w.now), w.ends[0].Deadline(0).Sub(w.now)
	}
	expectPatience := func(patient bool) {
		ack, ping := waits()
		require.Equal(t, patient, ack >= time.Millisecond)
		require.Equal(t, patient, ping >= 2*time.Millisecond)
		require.Greater(t, ping, ack)
	}
	expectPatience(true)
	w.transfer(0)
	w.fate = func(to int, frame []byte) []int {
		w.fate = flawless
		return nil
	}
	w.transfer(100)
	expectPatience(false)
	w.transfer(0)
	w.now = w.now.Add(lossMemory)
	expectPatience(true)
}
