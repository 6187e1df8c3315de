package transport_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/xmpi-go/xmpi/core/internal/transport/transporttest"
	"github.com/xmpi-go/xmpi/internal/link/sim"
	"github.com/xmpi-go/xmpi/proto"
)

func everywhere(int, int, proto.Lane) bool { return true }

func offloadLost(r *rank) bool {
	return strings.HasSuffix(r.Reports()[proto.BulkLane(0)].Mode, ", offload lost to 1")
}

// sendFor has rank 0 send so many bytes each millisecond, and look around after each lot.
func sendFor(r *rank, d time.Duration, size int, look func()) {
	for end := r.Node.Now().Add(d); r.Node.Now() < end; r.For(time.Millisecond) {
		queue(r, noise[:size])
		r.Until(r.Idle)
		look()
	}
}

func TestNoFaultOfOneLinkHangsALane(t *testing.T) {
	for name, damage := range map[string]func(*sim.Network, sim.Fault){
		"all frames are lost":  func(n *sim.Network, where sim.Fault) { n.Cut = where },
		"batches are lost":     func(n *sim.Network, where sim.Fault) { n.LosesBatches = where },
		"Send refuses":         func(n *sim.Network, where sim.Fault) { n.Stuck = where },
		"long frames are lost": func(n *sim.Network, where sim.Fault) { narrow(n, where, 700) },
		"only pings pass":      func(n *sim.Network, where sim.Fault) { narrow(n, where, 100) },
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(96) {
				config := []sim.Config{{Seed: seed, Ranks: 2}, sim.Faulty(seed, 2)}[seed%2]
				config.Rails, config.Limit = 1+int(seed/2%2), 10*time.Second
				network, broken, spared := sim.New(config), proto.Lane(seed/4%2), int(seed/8%3) // rank 2 is none
				network.After(network.Random(50*time.Microsecond)*time.Duration(seed/24), func() {
					damage(network, func(from, _ int, lane proto.Lane) bool { return lane%2 == broken && from != spared })
				})
				transporttest.Run(t, network, func(r *rank) {
					if r.Node.Rank == 1 {
						r.OnRecord = func(int, *proto.Record) {}
						return
					}
					for _, size := range []int{1000, 200_000, 1000, 200_000} { // for each lane
						queue(r, noise[:size])
						r.Until(r.Idle)
					}
				})
			}
		})
	}
}

func narrow(n *sim.Network, where sim.Fault, mtu int) {
	n.PathMTU = func(from, to int, lane proto.Lane) int {
		if where(from, to, lane) {
			return mtu
		}
		return n.MTU
	}
}

func TestAnOffloadIsGivenUpForAsLongAsItLosesBatches(t *testing.T) {
	for seed := range uint64(10) {
		network := sim.New(sim.Config{Seed: seed, Ranks: 2, Loss: float64(seed % 2), MTU: []int{1500, 9000}[seed/2%2]})
		network.Cut = func(_, _ int, lane proto.Lane) bool { return seed >= 5 && lane == proto.FastLane(0) }
		fault := []*sim.Fault{&network.LosesBatches, &network.LosesBatches, &network.JoinsBatches}[seed%3]
		network.After(network.Random(time.Millisecond), func() { *fault = everywhere })
		transporttest.Run(t, network, func(r *rank) {
			pass(t, r, noise)
			if r.Node.Rank == 1 {
				r.OnRecord = func(int, *proto.Record) {}
				return
			}
			sendFor(r, 200*time.Millisecond, 30_000, func() {})
			last := r.Node.Now()
			sendFor(r, 1500*time.Millisecond, 30_000, func() {
				assert.True(t, offloadLost(r))
				assert.Less(t, r.Node.Now().Sub(last), 20*time.Millisecond, "trying it again holds nothing up")
				last = r.Node.Now()
			})
			*fault = nil
			sendFor(r, 1100*time.Millisecond, 30_000, func() {})
			assert.False(t, offloadLost(r))
		})
	}
}

func TestOtherTroubleIsNotBlamedOnTheOffload(t *testing.T) {
	for name, damage := range map[string]func(*sim.Network){
		"heavy loss":    func(n *sim.Network) { n.Loss = 50 },
		"a full queue":  func(n *sim.Network) { n.Loss, n.Full = 30, 70 },
		"a narrow path": func(n *sim.Network) { narrow(n, everywhere, 700) },
		"a stopped peer": func(n *sim.Network) {
			n.Cut = everywhere // its socket overflows
			n.After(time.Second, func() { n.Cut = nil })
		},
	} {
		for seed := range uint64(10) {
			t.Run(fmt.Sprint(name, " ", seed), func(t *testing.T) {
				network := sim.New(sim.Config{Seed: seed, Ranks: 2})
				damage(network)
				transporttest.Run(t, network, func(r *rank) {
					if r.Node.Rank == 1 {
						r.OnRecord = func(int, *proto.Record) {}
						r.Node.Compute(time.Second)
						return
					}
					r.OnPoll = func() bool { return !assert.False(t, offloadLost(r)) }
					sendFor(r, 1200*time.Millisecond, 30_000, func() {})
				})
			})
		}
	}
}

func TestRequestsAvoidALinkForAsLongAsItLosesReplies(t *testing.T) {
	for seed := range uint64(20) {
		network := sim.New(sim.Config{Seed: seed, Ranks: 2, Rails: 1 + int(seed%2), Loss: float64(seed / 2 % 2 * 5)})
		network.LosesReplies = func(_, _ int, lane proto.Lane) bool { return lane == proto.FastLane(0) }
		transporttest.Run(t, network, func(r *rank) {
			ask := exchange(r)
			if r.Node.Rank == 1 {
				return
			}
			for range 500 {
				ask()
			}
			assert.Less(t, time.Duration(r.Node.Now()), 750*time.Millisecond, "only the first waits")
			network.LosesReplies = nil
			for range 499 {
				ask()
			}
			assert.Equal(t, proto.FastLane(0), ask())
		})
	}
}

// The link loses the first try too, and then works.
func TestALinkThatWasLeftByBadLuckIsSoonUsedAgain(t *testing.T) {
	for _, whole := range []bool{false, true} {
		network, losing := sim.New(sim.Config{Ranks: 2}), true
		fault := map[bool]*sim.Fault{false: &network.LosesReplies, true: &network.Cut}[whole]
		*fault = func(_, _ int, lane proto.Lane) bool { return losing && lane == proto.FastLane(0) }
		transporttest.Run(t, network, func(r *rank) {
			ask := exchange(r)
			if r.Node.Rank == 1 {
				r.OnRecord = func(int, *proto.Record) {}
				return
			}
			if whole {
				queue(r, noise[:8])
				r.Until(r.Idle)
			}
			assert.NotEqual(t, proto.FastLane(0), ask())
			assert.NotEqual(t, proto.FastLane(0), ask())
			losing = false
			ask()
			assert.Equal(t, proto.FastLane(0), ask())
		})
	}
}

// exchange has a rank answer requests, and returns a function that makes one and tells which link answered.
func exchange(r *rank) (ask func() proto.Lane) {
	x, repliedBy := r.To(1-r.Node.Rank).NewExchange(), proto.Lane(0)
	r.HandleRequests(func(h *proto.Header, _ []byte) bool {
		if h.Kind == proto.FrameRequest {
			r.Reply(h, make([]byte, proto.HeaderSize))
		} else if x.Awaits(h) {
			repliedBy = h.Lane
			x.Finish()
		}
		return true
	})
	return func() proto.Lane {
		x.Send(x.Frame()[:proto.HeaderSize])
		r.Until(func() bool { return !x.Outstanding() })
		r.For(time.Millisecond)
		return repliedBy
	}
}
