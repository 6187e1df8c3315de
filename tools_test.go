package xmpi_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi"
	"github.com/xmpi-go/xmpi/internal/launch"
	"github.com/xmpi-go/xmpi/internal/testing/jobtest"
)

func read(name string) uint64 { return xmpi.LookupPerformanceVariable(name).Read() }

func TestControlVariablesApplyAtOnce(t *testing.T) {
	jobtest.Run(t, "-n 1 -x XMPI_THRESHOLDS=eager=1000,get=none,unexpected=5000000", func(c *xmpi.Comm) {
		for name, want := range map[string]int{"eager": 1000, "get": 0, "unexpected": 5000000, "depth": xmpi.Automatic} {
			require.Equal(t, want, must(xmpi.LookupControlVariable(name).Read()), name)
		}
		require.Nil(t, xmpi.LookupControlVariable("absent"))
		require.ErrorIs(t, xmpi.LookupControlVariable("unexpected").Write(1), xmpi.ErrUnwritable)
		require.ErrorIs(t, xmpi.LookupControlVariable("depth").Write(0), xmpi.ErrArgument)
		eager := xmpi.LookupControlVariable("eager")
		require.ErrorIs(t, eager.Write(-2), xmpi.ErrArgument)
		for _, limit := range []int{1999, 2000, 0, xmpi.Automatic} {
			require.NoError(t, eager.Write(limit))
			require.Equal(t, limit, must(eager.Read()))
			send := must(xmpi.Isend(c, make([]byte, 2000), 0, 0))
			require.Equal(t, limit == 0 || limit == 1999, read("rendezvous_sends") == 1, "limit %d", limit)
			must(xmpi.Recv(background, c, make([]byte, 2000), 0, 0))
			must(send.Wait(background))
		}
	})
}

func TestQueueDepths(t *testing.T) {
	jobtest.Run(t, "-n 1", func(c *xmpi.Comm) {
		depths := func() [2]uint64 { return [2]uint64{read("posted_receives"), read("unexpected_messages")} }
		requests := []*xmpi.Request{must(xmpi.Irecv[byte](c, nil, 0, 0)), must(xmpi.Irecv[byte](c, nil, xmpi.AnySource, 0))}
		for range 3 {
			require.NoError(t, xmpi.Send[byte](background, c, nil, 0, 1))
		}
		require.Equal(t, [2]uint64{2, 3}, depths())
		must(xmpi.Recv[byte](background, c, nil, 0, xmpi.AnyTag))
		requests[0].Cancel()
		require.Equal(t, [2]uint64{1, 2}, depths())
	})
}

// After Finalize, a rank's variables are what the launcher was told.
func TestStatsAndPerformanceVariablesAgree(t *testing.T) {
	file := filepath.Join(t.TempDir(), "stats.json")
	output, err := jobtest.Launch(t, "--lab 2 -n 3 --stats-json "+file, jobtest.Build(t, "examples/tune"))
	require.NoError(t, err, output)
	var stats launch.Stats
	require.NoError(t, json.Unmarshal(must(os.ReadFile(file)), &stats))
	var frames, bytes uint64
	for _, l := range stats.Ranks[0].Links {
		frames, bytes = frames+l.FramesSent, bytes+l.BytesReceived
		if l.BytesSent > 0 {
			require.Contains(t, output, fmt.Sprintf("\n%s_bytes_sent %d\n", l.Name, l.BytesSent))
		}
	}
	require.Contains(t, output, fmt.Sprintf("\nframes_sent %d\n", frames))
	require.Contains(t, output, fmt.Sprintf("\nbytes_received %d\n", bytes))
}

func ExampleEventQueue() {
	comm := self()
	var queue xmpi.EventQueue
	queue.Listen(xmpi.Events()...)
	receive := must(xmpi.Irecv(comm, make([]int32, 8), xmpi.AnySource, 5))
	check(xmpi.Send(background, comm, []int32{1, 2}, 0, 5))
	must(receive.Wait(background))
	queue.Listen() // no more
	must(xmpi.Sendrecv[byte, byte](background, comm, nil, 0, 0, nil, 0, 0))

	events, _ := queue.Take()
	for _, e := range events {
		fmt.Println(e.Operation, e.Stage, e.Size)
	}
	// Output:
	// recv posted 32
	// send posted 8
	// send complete 0
	// recv matched 8
	// recv complete 0
}
