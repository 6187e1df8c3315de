package transport_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/core/internal/transport"
	"github.com/xmpi-go/xmpi/core/internal/transport/transporttest"
	"github.com/xmpi-go/xmpi/internal/link/sim"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/proto"
)

type rank = transporttest.Rank

var noise = func() []byte {
	data := make([]byte, 8<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}()

type outcome struct {
	calls int
	err   error
}

func (o *outcome) Sent(err error) { o.calls, o.err = o.calls+1, err }

func queue(r *rank, data []byte) *outcome {
	buffer, o := datatype.Of(data), new(outcome)
	r.To(1).QueueData(&transport.Op{Buffer: &buffer, To: len(data), Owner: o})
	return o
}

// pass moves data from rank 0 to rank 1, where each byte must arrive exactly once.
func pass(t *testing.T, r *rank, data []byte) {
	if r.Node.Rank == 0 {
		o := queue(r, data)
		r.Until(r.Idle)
		require.Equal(t, &outcome{calls: 1}, o)
		return
	}
	got, received := make([]byte, len(data)), 0
	r.OnRecord = func(_ int, record *proto.Record) { received += copy(got[record.Value:], record.Payload) }
	r.Until(func() bool { return received >= len(data) })
	r.OnRecord = nil
	require.Equal(t, len(data), received)
	require.True(t, bytes.Equal(data, got))
}

func framesSent(r *rank) (frames int) {
	for _, report := range r.Reports() {
		frames += int(report.FramesSent)
	}
	return frames
}

func TestEachByteArrivesOnceThroughEveryFault(t *testing.T) {
	for seed := range uint64(60) {
		config := sim.Faulty(seed, 2)
		config.Rails, config.RanksPerHost, config.MTU = 1+int(seed%2), 1+int(seed%5/4), []int{576, 1500, 9000}[seed%3]
		size := 1 + rand.New(rand.NewPCG(seed, 0)).IntN(1<<(seed%20))
		transporttest.Run(t, sim.New(config), func(r *rank) { pass(t, r, noise[:size]) })
	}
}

func TestRecordsShareFramesWhileTheWindowIsClosed(t *testing.T) {
	const records = 10_000
	transporttest.Run(t, sim.New(sim.Config{Ranks: 2}), func(r *rank) {
		if r.Node.Rank == 1 {
			seen := 0
			r.OnRecord = func(int, *proto.Record) { seen++ }
			r.Node.Compute(time.Second)
			r.Until(func() bool { return seen == records })
			return
		}
		for range records {
			r.To(1).Control(proto.RecordCredit, 0, 0, 0, 0)
			r.Flush()
		}
		r.Until(r.Idle)
		assert.Less(t, framesSent(r), records/20)
	})
}

func TestALaneMovesToAnyLinkThatWorks(t *testing.T) {
	for _, c := range []struct {
		rails int
		works proto.Lane
	}{{1, proto.FastLane(0)}, {1, proto.BulkLane(0)}, {2, proto.FastLane(1)}, {2, proto.BulkLane(0)}} {
		network := sim.New(sim.Config{Ranks: 2, Rails: c.rails})
		network.After(30*time.Microsecond, func() {
			network.Cut = func(_, _ int, lane proto.Lane) bool { return lane != c.works }
		})
		transporttest.Run(t, network, func(r *rank) { pass(t, r, noise[:2<<20]) })
	}
}

func TestARequestFollowsItsLaneAndItsMTU(t *testing.T) {
	for name, damage := range map[string]func(*sim.Network){
		"a dead link": func(n *sim.Network) {
			n.Cut = func(_, _ int, lane proto.Lane) bool { return lane == proto.FastLane(0) }
		},
		"a narrow way there": func(n *sim.Network) {
			n.PathMTU = func(from, _ int, _ proto.Lane) int { return 600 + 1000*from }
		},
		"a narrow way back": func(n *sim.Network) {
			n.PathMTU = func(_, to int, _ proto.Lane) int { return 600 + 1000*to }
		},
	} {
		t.Run(name, func(t *testing.T) {
			network := sim.New(sim.Config{Ranks: 2})
			damage(network)
			transporttest.Run(t, network, func(r *rank) {
				x := r.To(1 - r.Node.Rank).NewExchange()
				r.HandleRequests(func(h *proto.Header, body []byte) bool {
					if h.Kind == proto.FrameRequest {
						r.Reply(h, append(make([]byte, proto.HeaderSize), body...))
					} else if x.Awaits(h) && assert.Equal(t, noise[:1000], body) {
						x.Finish()
					}
					return true
				})
				for i := 0; i < 100 && r.Node.Rank == 0; i++ {
					x.Send(append(x.Frame()[:proto.HeaderSize], noise[:1000]...))
					r.Until(func() bool { return !x.Outstanding() })
				}
				assert.Less(t, time.Duration(r.Node.Now()), time.Second, "only the first waits")
			})
		})
	}
}

func TestDropEndsEachSendOnce(t *testing.T) {
	dropped := errors.New("dropped")
	network := sim.New(sim.Config{Ranks: 2})
	network.Cut = func(int, int, proto.Lane) bool { return true }
	transporttest.Run(t, network, func(r *rank) {
		if r.Node.Rank == 1 {
			return
		}
		inFlight, queued := queue(r, noise[:40_000]), queue(r, noise)
		r.For(100 * time.Millisecond)
		require.Len(t, r.Stalls(50*time.Millisecond), 1)
		r.Drop(1, dropped)
		assert.Equal(t, &outcome{1, dropped}, inFlight)
		assert.Equal(t, &outcome{1, dropped}, queued)
		assert.Empty(t, r.Stalls(0))
	})
}

// The clock is read only now and then, so after the program has been away it still shows the time of the send.
func TestAnAcknowledgementThatWaitedDoesNotShortenTheRoundTrip(t *testing.T) {
	const roundTrip = 200 * time.Microsecond
	transporttest.Run(t, sim.New(sim.Config{Ranks: 2, RoundTrip: roundTrip, LineRate: 1250}), func(r *rank) {
		r.OnRecord = func(int, *proto.Record) {}
		if r.Node.Rank == 1 {
			return
		}
		for range 5 {
			r.To(1).Control(proto.RecordCredit, 0, 0, 0, 0)
			r.Flush()
			r.Node.Compute(10 * time.Millisecond)
			r.Until(r.Idle)
			sent := queue(r, noise[:200<<10])
			r.Until(r.Idle)
			require.NoError(t, sent.err)
		}
		require.GreaterOrEqual(t, r.To(1).RoundTrip(), roundTrip)
	})
}
