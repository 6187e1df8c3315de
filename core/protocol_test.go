package core_test

import (
	"bytes"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/link/sim"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/proto"
)

func send(t *testing.T, e *core.Engine, to int, data []byte) {
	t.Helper()
	var r core.Request
	e.Send(&r, to, testContext, 0, datatype.Of(data), core.Standard)
	require.NoError(t, wait(t, e, &r).Err)
}

func expect(t *testing.T, e *core.Engine, from int, want []byte) {
	t.Helper()
	var r core.Request
	got := make([]byte, len(want))
	e.Recv(&r, from, testContext, 0, datatype.Of(got))
	require.Equal(t, core.Status{Source: from, Size: len(want)}, wait(t, e, &r))
	require.True(t, bytes.Equal(want, got))
}

// idle makes progress for a while, and nothing else.
func idle(t *testing.T, e *core.Engine, node *sim.Node, d time.Duration) {
	t.Helper()
	until := node.Now().Add(d)
	node.Network.After(d, node.Wake)
	require.NoError(t, e.Wait(background, core.ConditionFunc(func() bool { return node.Now() >= until })))
}

func reportOf(e *core.Engine, name string, rail int) link.Report {
	for _, report := range e.Reports() {
		if report.Name == name && report.Rail == rail {
			return report
		}
	}
	panic("no link " + name)
}

func TestCreditBoundsUnexpectedPayload(t *testing.T) {
	const limit, size, count = 1 << 20, 4096, 1000
	run(t, sim.New(sim.Faulty(1, 2)), core.Overrides{Unexpected: limit}, func(e *core.Engine, node *sim.Node) {
		for range 2 { // the second time on credit that has come back
			if e.Rank() == 1 {
				idle(t, e, node, time.Second)
				for range count {
					expect(t, e, 0, noise[:size])
				}
				continue
			}
			requests := make([]core.Request, count)
			for i := range requests {
				e.Send(&requests[i], 1, testContext, 0, datatype.Of(noise[:size]), core.Standard)
			}
			require.NoError(t, e.Drain(background))
			eager := 0
			for i := range requests {
				if requests[i].Done() {
					eager++
				}
			}
			require.Greater(t, eager*size, limit/4)
			require.LessOrEqual(t, eager*size, limit/2)
			for i := range requests {
				require.NoError(t, wait(t, e, &requests[i]).Err)
			}
		}
	})
}

func TestRailsShareALongMessage(t *testing.T) {
	run(t, sim.New(sim.Config{Ranks: 2, Rails: 2}), core.Overrides{}, func(e *core.Engine, _ *sim.Node) {
		if e.Rank() == 1 {
			expect(t, e, 0, noise)
			return
		}
		send(t, e, 1, noise)
		for rail := range 2 {
			require.Greater(t, int(reportOf(e, "bulk", rail).BytesSent), len(noise)*2/5)
		}
	})
}

func TestTrafficLeavesADeadRailAndReturns(t *testing.T) {
	for seed := range uint64(12) {
		config := sim.Config{Seed: seed, Ranks: 2, Rails: 2, Loss: float64(seed % 2)}
		network, dead, oneWay := sim.New(config), int(seed/2%2), seed/4 == 1
		network.After(time.Duration(100+30*seed)*time.Microsecond, func() {
			network.Cut = func(from, _ int, via proto.Lane) bool { return via.Rail() == dead && (!oneWay || from == 1) }
		})
		run(t, network, core.Overrides{}, func(e *core.Engine, node *sim.Node) {
			both := func() {
				for _, data := range [][]byte{noise[:4<<20], noise[:10]} {
					if e.Rank() == 0 {
						send(t, e, 1, data)
					}
					expect(t, e, 1-e.Rank(), data)
					if e.Rank() == 1 {
						send(t, e, 0, data)
					}
				}
			}
			both()
			both()
			idle(t, e, node, time.Second)
			network.Cut = nil
			before := reportOf(e, "bulk", dead).BytesSent
			both()
			idle(t, e, node, time.Second) // the first try of the rail may have been lost
			both()
			require.Greater(t, int(reportOf(e, "bulk", dead).BytesSent-before), 1<<20, "seed %d", seed)
		})
	}
}

func TestFramesFollowThePathMTU(t *testing.T) {
	for seed, mtu := range []int{300, 1200, 1372, 4000} {
		for rails := 1; rails <= 2; rails++ {
			network := sim.New(sim.Config{Seed: uint64(seed), Ranks: 2, Rails: rails, MTU: 9000, Loss: 1})
			network.After(100*time.Microsecond, func() {
				network.PathMTU = func(_, _ int, via proto.Lane) int { return mtu + 9000*(rails-1-via.Rail()) }
			})
			run(t, network, core.Overrides{TCP: core.None}, func(e *core.Engine, node *sim.Node) {
				meanFrame := func() int {
					if e.Rank() == 1 {
						expect(t, e, 0, noise)
						send(t, e, 0, noise[:2000])
						return 0
					}
					before := reportOf(e, "bulk", rails-1)
					send(t, e, 1, noise)
					expect(t, e, 1, noise[:2000])
					after := reportOf(e, "bulk", rails-1)
					return int((after.BytesSent - before.BytesSent) / max(after.FramesSent-before.FramesSent, 1))
				}
				for range 2 { // a lane that has failed over comes back with the next traffic after a while
					meanFrame()
					idle(t, e, node, 200*time.Millisecond)
				}
				narrow := meanFrame()
				idle(t, e, node, time.Second)
				network.PathMTU = nil
				for range 3 { // a round of probes may be lost
					idle(t, e, node, 2*time.Second)
					meanFrame()
				}
				if wide := meanFrame(); e.Rank() == 0 {
					require.InEpsilon(t, mtu*9/10, narrow, 0.15)
					require.Greater(t, wide, 6000)
				}
			})
		}
	}
}

func TestStoppedSendersDoNotBlockOthers(t *testing.T) {
	const stopped = 5 * time.Second
	run(t, sim.New(sim.Config{Ranks: 5}), core.Overrides{}, func(e *core.Engine, node *sim.Node) {
		var requests [4]core.Request
		switch e.Rank() {
		case 0:
			for from := 1; from < 4; from++ {
				e.Recv(&requests[from], from, testContext, 0, datatype.Of(make([]byte, len(noise))))
			}
			expect(t, e, 4, noise)
			require.Less(t, e.Now(), 50*time.Millisecond)
		case 4:
			node.Compute(time.Millisecond)
			send(t, e, 0, noise)
		default:
			e.Send(&requests[0], 0, testContext, 0, datatype.Of(noise), core.Standard)
			node.Compute(stopped)
		}
		for i := range requests {
			require.NoError(t, wait(t, e, &requests[i]).Err)
		}
	})
}

func TestBadFramesAreDroppedAndCounted(t *testing.T) {
	run(t, sim.New(sim.Config{Ranks: 2}), core.Overrides{}, func(e *core.Engine, node *sim.Node) {
		if e.Rank() == 1 {
			node.Compute(time.Millisecond)
			send(t, e, 0, noise[:100])
			return
		}
		inject := func(length int, change func(*proto.Header)) {
			h := proto.Header{Kind: proto.FrameData, Key: node.Key, Source: 1, Ack: proto.FirstSeq, Seq: proto.FirstSeq}
			change(&h)
			frame := make([]byte, 200)
			var packer proto.Packer
			packer.Reset(frame, len(frame), proto.HeaderSize)
			packer.Message(proto.Envelope{Context: testContext, Seq: proto.FirstSeq}, 100)
			h.Put(frame)
			node.Links()[0].(*sim.Link).Inject(frame[:length])
		}
		inject(200, func(h *proto.Header) { h.Key++ })
		inject(200, func(h *proto.Header) { h.Destination = 1 })
		inject(200, func(h *proto.Header) { h.Source = 2 })
		inject(200, func(h *proto.Header) { h.Lane = 9 })
		inject(200, func(h *proto.Header) { h.Kind = 77 })
		inject(200, func(h *proto.Header) { h.Ack += 5 })
		inject(proto.HeaderSize-1, func(*proto.Header) {})
		inject(0, func(*proto.Header) {})
		inject(60, func(*proto.Header) {}) // must not pass for the frame that it was cut from
		idle(t, e, node, 500*time.Microsecond)
		report := reportOf(e, "fast", 0)
		require.EqualValues(t, 2, report.Foreign)
		require.EqualValues(t, 7, report.Malformed)
		require.Zero(t, report.FramesSent, "a bad frame gets no answer")
		expect(t, e, 1, noise[:100])
	})
}

func TestActiveMessagesKeepOrderAndWaitForTheirHandler(t *testing.T) {
	sizes := []int{0, 10, 5000, 1 << 20, 3, 70_000, 0, 1 << 20, 9}
	for seed := range uint64(20) {
		run(t, sim.New(sim.Faulty(seed, 2)), core.Overrides{}, func(e *core.Engine, node *sim.Node) {
			requests := make([]core.Request, len(sizes))
			if e.Rank() == 0 {
				for i, size := range sizes {
					e.SendActive(&requests[i], 1, testContext, noise[i:][:i*128], datatype.Of(noise[:size]))
				}
				for i := range requests {
					require.NoError(t, wait(t, e, &requests[i]).Err)
				}
				e.SendActive(&requests[0], 1, testContext, noise[:core.MaxHeader+1], core.Buffer{})
				require.ErrorIs(t, requests[0].Status.Err, core.ErrArgument)
				return
			}
			idle(t, e, node, time.Duration(seed*seed)*3*time.Microsecond)
			var got [][]byte
			e.Handle(testContext, func(m *core.Active) {
				i := len(got)
				require.True(t, bytes.Equal(noise[i:][:i*128], m.Header))
				require.Equal(t, sizes[i], m.Size)
				if got = append(got, make([]byte, m.Size)); i != 3 { // that one is dropped
					m.Receive(&requests[i], datatype.Of(got[i]))
				}
			})
			require.NoError(t, e.Wait(background, core.ConditionFunc(func() bool { return len(got) == len(sizes) })))
			for i, size := range sizes {
				require.NoError(t, wait(t, e, &requests[i]).Err)
				require.Equal(t, i != 3, bytes.Equal(noise[:size], got[i]))
			}
		})
	}
}

func TestIdlePeerTakesUnderAKibibyte(t *testing.T) {
	const ranks = 1024
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	run(t, sim.New(sim.Config{Ranks: ranks}), core.Overrides{}, func(e *core.Engine, node *sim.Node) {
		if e.Rank() != 0 {
			return
		}
		node.Compute(time.Millisecond)
		before := heap()
		for rank := 1; rank < ranks; rank++ { // the peers never look, so only this rank grows
			_, err := e.Thresholds(rank)
			require.NoError(t, err)
		}
		require.Less(t, (heap()-before)/ranks, 1024)
	})
}

func TestParseOverrides(t *testing.T) {
	o, err := core.ParseOverrides("eager=65536, depth=8,get=none,short=0")
	require.NoError(t, err)
	require.Equal(t, core.Overrides{Eager: 65536, Depth: 8, Get: core.None, Short: core.None}, o)
	for list, culprit := range map[string]string{"eagre=1": "eagre", "depth=0": "depth", "eager=-1": "-1", "eager": "eager", "eager=2000000": "1048576", "get=4294967296": "4294967296"} {
		_, err := core.ParseOverrides(list)
		require.ErrorContains(t, err, culprit)
	}
}

// A single copy sends nothing that would bring an answer, and so end a sleep.
func TestAReceiveThatATimerStartsIsCopiedBeforeTheRankSleeps(t *testing.T) {
	run(t, sim.New(sim.Config{Ranks: 2, RanksPerHost: 2}), core.Overrides{SingleCopy: 1}, func(e *core.Engine, _ *sim.Node) {
		data := noise[:300_000]
		if e.Rank() == 0 {
			send(t, e, 1, data)
			return
		}
		var r core.Request
		got, started := make([]byte, len(data)), false
		e.SetTimer(&core.Timer{Fire: func() {
			e.Recv(&r, 0, testContext, 0, datatype.Of(got))
			started = true
		}}, time.Second)
		require.NoError(t, e.Wait(background, core.ConditionFunc(func() bool { return started && r.Done() })))
		require.True(t, bytes.Equal(data, got))
	})
}
