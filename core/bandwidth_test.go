package core_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/link/sim"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
)

const (
	// smallSocket is what a UDP link holds without privilege, where net.core.rmem_max is 212,992.
	smallSocket   = 212_992 / 2
	longRoundTrip = 200 * time.Microsecond
	gbit          = 125 // bytes a microsecond
)

// flood has each other rank send rank 0 so many messages, all started at once. It returns the bytes a
// microsecond at which they came. A first message opens the streams.
func flood(t *testing.T, network *sim.Network, overrides core.Overrides, size, messages int) (rate int) {
	memory := make([]byte, size)
	run(t, network, overrides, func(e *core.Engine, node *sim.Node) {
		for _, count := range []int{1, 1, messages} {
			start, requests := node.Now(), make([]core.Request, count)
			if e.Rank() == 0 {
				requests = make([]core.Request, count*(network.Ranks-1))
			}
			for i := range requests {
				if e.Rank() == 0 {
					e.Recv(&requests[i], 1+i%(network.Ranks-1), testContext, 0, datatype.Of(memory))
				} else {
					e.Send(&requests[i], 0, testContext, 0, datatype.Of(noise[:size]), core.Standard)
				}
			}
			for i := range requests {
				require.NoError(t, wait(t, e, &requests[i]).Err)
			}
			if e.Rank() == 0 {
				rate = len(requests) * size / int(node.Now().Sub(start).Microseconds())
			}
		}
	})
	return rate
}

func TestLongMessagesFillALongPathThoughTheSocketIsSmall(t *testing.T) {
	for _, line := range []int{10 * gbit, 100 * gbit} {
		for _, size := range []int{33 << 10, 64 << 10, 256 << 10, 1 << 20} {
			t.Run(fmt.Sprintf("%d Gbit/s, %d KiB", line/gbit, size>>10), func(t *testing.T) {
				network := sim.New(sim.Config{Ranks: 2, Capacity: smallSocket, RoundTrip: longRoundTrip, LineRate: line})
				rate := flood(t, network, core.Overrides{}, size, 20_000*line/size)
				t.Logf("%.1f Gbit/s", float64(rate)/gbit)
				assert.Greater(t, rate, line*9/10)
			})
		}
	}
}

func TestFramesFillALongPathAsFarAsTheSocketHoldsThem(t *testing.T) {
	for _, capacity := range []int{smallSocket, 2 << 20, 8 << 20} {
		network := sim.New(sim.Config{Ranks: 2, Capacity: capacity, RoundTrip: longRoundTrip, LineRate: 40 * gbit})
		rate := flood(t, network, core.Overrides{TCP: core.None}, 1<<20, min(capacity>>13, 128))
		t.Logf("%d bytes: %.1f Gbit/s", capacity, float64(rate)/gbit)
		perRoundTrip := capacity / int(longRoundTrip.Microseconds())
		assert.Greater(t, rate, min(perRoundTrip*2/3, network.LineRate*85/100))
		assert.Less(t, rate, perRoundTrip)
	}
}

func TestManySendersFillALongPathAndNotTheSwitch(t *testing.T) {
	const budget = 1 << 20
	for _, line := range []int{10 * gbit, 100 * gbit} {
		network := sim.New(sim.Config{Ranks: 17, Capacity: smallSocket, RoundTrip: longRoundTrip, LineRate: line})
		rate := flood(t, network, core.Overrides{}, 1<<20, line/500)
		t.Logf("%.1f Gbit/s, queue %d", float64(rate)/gbit, network.PeakQueue)
		assert.Greater(t, rate, line*9/10)
		assert.LessOrEqual(t, network.PeakQueue, budget)
	}
}
