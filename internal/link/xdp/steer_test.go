package xdp_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/bpf"
	"github.com/xmpi-go/xmpi/internal/lab"
	"github.com/xmpi-go/xmpi/internal/link/xdp/xdptest"
	"github.com/xmpi-go/xmpi/proto"
)

// forwarded returns how many frames the switch has passed on.
func (j job) forwarded() uint64 {
	counters, err := j.Lab.Counters()
	require.NoError(j.tb, err)
	return counters.Forwarded
}

func TestProbingFindsEachRanksQueue(t *testing.T) {
	for _, config := range []lab.Config{{}, {Native: true}, {Native: true, IPv6: true}, {Loss: 10, Dup: 2}} {
		t.Run(fmt.Sprintf("native=%t,ipv6=%t,loss=%v", config.Native, config.IPv6, config.Loss), func(t *testing.T) {
			const perHost = 4
			j := newJobIn(t, map[bool]bpf.Mode{false: bpf.Generic, true: bpf.Native}[config.Native], config, perHost)
			var got tally
			clock := proto.Time(0) // virtual, so that a slow machine changes no share
			exchange := func(rounds int) {
				for range rounds {
					clock += 50_000
					for from, l := range j.Links {
						for i := range perHost {
							to := (1-from/perHost)*perHost + i
							j.route(from, to).Send(single(dataFrame(from, to, 32)))
						}
						l.Poll(clock, &got)
					}
				}
			}
			totals := func() (received, missedQueue uint64) {
				for _, l := range j.Links {
					received, missedQueue = received+l.Stats().FramesReceived, missedQueue+l.Stats().ByRing+l.Stats().BySocket
				}
				return received, missedQueue
			}
			exchange(1500)
			received, missedQueue := totals()
			t.Logf("%d of %d frames missed their queue", missedQueue, received)
			require.EqualValues(t, got, received)
			require.Positive(t, missedQueue)
			require.Less(t, missedQueue*100, received)

			if config.Loss == 0 && !config.IPv6 { // an IPv6 host sends frames of its own
				before := j.forwarded()
				exchange(100)
				require.EqualValues(t, 100*2*perHost*perHost, j.forwarded()-before, "settled routes send no probes")
			}
		})
	}
}

func TestStrangersGetNoAnswer(t *testing.T) {
	j := newJobIn(t, bpf.Generic, lab.Config{}, 1)
	conn := j.listen(0, 0)
	ask := func(header proto.Header) {
		frame := []byte{proto.HeaderSize: 1, 0, 8, 0} // asks for 8 probes
		header.Kind = proto.FrameSteer
		header.Put(frame)
		_, err := conn.WriteToUDPAddrPort(proto.AppendChecksum(frame), j.port(1, xdptest.FastPort+1))
		require.NoError(t, err)
	}
	var got tally
	pollUntil := func(done func() bool) {
		for start := now(); !done(); j.Links[1].Poll(now(), &got) {
			require.Less(t, now().Sub(start), patience)
		}
	}
	j.pass(1, 0, 64) // resolves the next hop, so that only the key stands in the way
	before := j.forwarded()
	ask(proto.Header{Key: xdptest.Key + 1, Destination: 1})
	ask(proto.Header{Key: xdptest.Key, Destination: 0})
	ask(proto.Header{Key: xdptest.Key, Destination: 1, Source: 1 << 31})
	pollUntil(func() bool { return j.Links[1].Stats().Dropped == 3 })
	answered := j.forwarded()
	require.Contains(t, []uint64{3, 3 + 16}, answered-before, "only rank 0's own request for probes may be met")

	ask(proto.Header{Key: xdptest.Key, Destination: 1})
	pollUntil(func() bool { return j.forwarded() == answered+1+8 })
	require.Zero(t, got)
}

// No probe comes through AF_XDP here, as on a NIC that hashes by address alone and does not say so.
func TestProbingEndsWhereItFindsNothing(t *testing.T) {
	j := newJobIn(t, bpf.Generic, lab.Config{}, 1)
	j.Links[1].Ring().Redirection().Stop()
	j.pass(1, 0, 64)
	clock := proto.Time(0)
	framesFor := func(misses int) uint64 {
		before := j.forwarded()
		for range misses {
			clock += proto.Time(3 * time.Second)
			j.route(0, 1).Send(single(dataFrame(0, 1, 32)))
			for range 4 {
				j.Links[1].Poll(clock, new(tally))
				j.Links[0].Poll(clock, new(tally))
			}
		}
		return j.forwarded() - before
	}
	require.Greater(t, framesFor(20), uint64(20+16))
	require.EqualValues(t, 20, framesFor(20))
}

func TestARankThatDoesNotReadLeavesHalfItsChunks(t *testing.T) {
	j := newJobIn(t, bpf.Native, lab.Config{Queues: 1}, 1)
	j.pass(0, 1, 64)
	chunks := j.Links[1].Socket().Config().ReceiveChunks
	for range 3 {
		for range 2 * chunks {
			require.True(t, j.route(0, 1).Send(single(dataFrame(0, 1, 64))))
		}
		require.Greater(t, j.Links[1].Socket().Backlog(), chunks/4) // the rest of the half was read, and not yet recycled
		require.LessOrEqual(t, j.Links[1].Socket().Backlog(), chunks/2)
		j.receive(1, 2*chunks)
	}
	require.Zero(t, j.Links[1].Stats().Dropped)
}
