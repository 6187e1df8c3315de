package test

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/vishvananda/netlink"

	"github.com/xmpi-go/xmpi"
	"github.com/xmpi-go/xmpi/internal/bootstrap/process"
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/testing/jobtest"
)

var background = context.Background()

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

// reports returns this rank's counters by link name and rail, such as "udp0".
func reports() map[string]link.Report {
	e := must(process.Join()).Engine
	e.Lock()
	defer e.Unlock()
	byName := map[string]link.Report{}
	for _, report := range e.Reports() {
		byName[fmt.Sprint(report.Name, report.Rail)] = report
	}
	return byName
}

// aroundThresholds returns sizes on both sides of every number in the table of thresholds, and of
// where one frame or one batch ends.
func aroundThresholds(world *xmpi.Comm, largest int) []int {
	sizes := []int{0, 1, largest}
	table := must(world.Thresholds(1-world.Rank())) + " 64000 65536"
	for _, number := range regexp.MustCompile(`\b\d{3,}\b`).FindAllString(table, -1) {
		if n := must(strconv.Atoi(number)); n <= 1<<20 {
			sizes = append(sizes, n/8, n/8+1, n-57, n-56, n-49, n-48, n-1, n, n+1)
		}
	}
	return sizes
}

func TestEveryByteArrivesOnAFaultyNetwork(t *testing.T) {
	largest := 64 << 20
	if testing.Short() {
		largest = 1 << 20
	}
	for _, flags := range []string{"--lab-mtu 1280", "--lab-mtu 1500", "--lab-mtu 9000", "--link udp", "--xdp-mode native", "--lab-ipv6"} {
		t.Run(flags, func(t *testing.T) {
			jobtest.Run(t, "--lab 2 -n 2 --lab-loss 10 --lab-dup 2 --lab-corrupt 2 "+flags, func(world *xmpi.Comm) {
				data, sizes := noise(largest+1000), aroundThresholds(world, largest)
				if world.Rank() == 1 {
					got := make([]byte, largest)
					for i, size := range append(sizes, sizes[3:]...) {
						status := must(xmpi.Recv(background, world, got, 0, xmpi.AnyTag))
						require.Equal(t, xmpi.Status{Tag: i, Count: size, Bytes: size}, status)
						require.True(t, bytes.Equal(data[i:][:size], got[:size]), "%d bytes", size)
					}
					require.NotZero(t, reports()["udp0"].Duplicates)
					require.NotZero(t, reports()["udp0"].Dropped)
					return
				}
				var burst []*xmpi.Request
				for i, size := range append(sizes, sizes[3:]...) {
					if i < len(sizes) {
						require.NoError(t, xmpi.Send(background, world, data[i:][:size], 1, i))
					} else {
						burst = append(burst, must(xmpi.Isend(world, data[i:][:size], 1, i)))
					}
				}
				require.NoError(t, xmpi.WaitAll(background, burst))
				require.NotZero(t, reports()["udp0"].Retransmits)
			})
		})
	}
}

// The message is made and checked piece by piece, so the test needs no 10 GiB of memory.
func TestFiveGibibytesArriveWhole(t *testing.T) {
	if testing.Short() {
		t.Skip("too much data for the race detector")
	}
	jobtest.Run(t, "--lab 2 -n 2", func(world *xmpi.Comm) {
		const size, period = 5 << 30, 1_000_003 // 4 GiB is no multiple of it
		data := noise(period)
		data = append(data, data...)
		checked := 0
		buffer := xmpi.Callbacks(size,
			func(offset int, piece []byte) error { copy(piece, data[offset%period:]); return nil },
			func(offset int, piece []byte) error {
				checked += len(piece)
				if !bytes.HasPrefix(data[offset%period:], piece) {
					return fmt.Errorf("wrong bytes at %d", offset)
				}
				return nil
			})
		if world.Rank() == 0 {
			require.NoError(t, world.Send(background, buffer, 1, 0))
			return
		}
		require.Equal(t, size, must(world.Recv(background, buffer, 0, 0)).Bytes)
		require.Equal(t, size, checked)
	})
}

func TestCuttingARailLosesNothing(t *testing.T) {
	jobtest.Run(t, "--lab 2 -n 2 --lab-rails 2 --lab-rate 1gbit", func(world *xmpi.Comm) {
		data, got := noise(32<<20), make([]byte, 32<<20)
		if world.Rank() == 0 {
			require.NoError(t, xmpi.Send(background, world, data, 1, 0))
			must(xmpi.Recv(background, world, got[:8], 1, 0))
			require.Equal(t, data[:8], got[:8])
			return
		}
		received, cut := 0, make(chan error, 1)
		must(world.Recv(background, xmpi.Callbacks(len(got), nil, func(offset int, piece []byte) error {
			copy(got[offset:], piece)
			received += len(piece)
			if received >= 4<<20 && len(cut) == 0 {
				cut <- netlink.LinkSetDown(must(netlink.LinkByName("eth0"))) // the lab host's own
			}
			return nil
		}), 0, 0))
		require.NoError(t, <-cut)
		require.True(t, bytes.Equal(data, got))
		require.NotZero(t, reports()["udp0"].BytesReceived)
		require.NoError(t, xmpi.Send(background, world, got[:8], 0, 0))
	})
}

func TestFinalizeDeliversWhatWasSent(t *testing.T) {
	jobtest.Run(t, "--lab 2 -n 2 --lab-loss 20", func(world *xmpi.Comm) {
		for i := range uint64(2000) {
			message := binary.LittleEndian.AppendUint64(nil, i)
			if world.Rank() == 0 {
				must(xmpi.Isend(world, message, 1, 0)).Free()
				continue
			}
			if i == 0 {
				time.Sleep(50 * time.Millisecond)
			}
			got := make([]byte, 8)
			must(xmpi.Recv(background, world, got, 0, 0))
			require.Equal(t, message, got)
		}
	})
}

func TestFinalizeReleasesThoseWhoWait(t *testing.T) {
	released := make(chan error)
	t.Cleanup(func() { // in a rank, after Finalize
		for i := 0; i < cap(released); i++ {
			require.ErrorIs(t, <-released, xmpi.ErrFinalized)
		}
	})
	jobtest.Run(t, "-n 2", func(world *xmpi.Comm) {
		released = make(chan error, 2)
		r := must(xmpi.Irecv[byte](world, nil, xmpi.AnySource, 0))
		go func() { _, err := r.Wait(background); released <- err }()
		go func() { _, err := world.Probe(background, xmpi.AnySource, 0); released <- err }()
		time.Sleep(10 * time.Millisecond)
	})
}

func TestExamples(t *testing.T) {
	for example, want := range map[string]string{"hello": "hello from rank 3 of 4 on ", "halo": "4000 cells, 500 steps", "spawn": "π is 3.141592654, by 4 workers"} {
		output, err := jobtest.Launch(t, "--lab 2 -n 4", jobtest.Build(t, "examples/"+example))
		require.NoError(t, err, output)
		require.Contains(t, output, want)
	}
}
