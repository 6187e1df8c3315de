package shm

import (
	"bytes"
	"os"
	"os/exec"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/link"
)

const patience = 30 * time.Second

// wakes reports whether the link's descriptor turns readable in time.
func wakes(l *Link, within time.Duration) bool {
	for {
		ready, err := unix.Poll([]unix.PollFd{{Fd: int32(l.Descriptors()[0]), Events: unix.POLLIN}}, int(within.Milliseconds()))
		if err == nil {
			return ready == 1
		}
	}
}

// numbered returns frame n of a sequence with lengths on both sides of every threshold.
func numbered(n, longest int) []byte {
	return noise[n%1000:][:[]int{0, 28, 60, 61, 1000, longest / 2, longest}[n%7]]
}

func TestOnlyASleeperIsWoken(t *testing.T) {
	h := newHost(t, 2)
	a, b := h.open(t, 0), h.open(t, 1)
	r, batch := connect(t, a, b), batchOf(noise[:28], 28)
	for range 2 { // first by the ready bitmap, then on a watched channel
		require.True(t, b.Arm())
		require.False(t, wakes(b, 0))
		r.Send(batch)
		require.True(t, wakes(b, 0))
		require.True(t, b.Poll(0, discard))
	}
	require.True(t, b.Arm())
	b.Poll(0, discard)
	r.Send(batch)
	require.False(t, wakes(b, 0))
}

func TestRoomWakesARefusedSender(t *testing.T) {
	for _, size := range []int{28, 5000} {
		h := newHost(t, 2)
		a, b := h.open(t, 0), h.open(t, 1)
		r, batch := connect(t, a, b), batchOf(noise[:size], 16)
		for _, sleepsFirst := range []bool{true, false} {
			for sent := true; sent; {
				sent = r.Send(batch)
			}
			if sleepsFirst {
				require.True(t, a.Arm())
				a.Poll(0, discard) // woken by something else
				require.True(t, a.Arm())
				require.False(t, wakes(a, 0))
			}
			for found := true; found; {
				found = b.Poll(0, discard)
			}
			require.Equal(t, sleepsFirst, wakes(a, 0))
			require.False(t, a.Arm())
			require.True(t, a.Arm())
		}
	}
}

// Every rank sleeps whenever it can do nothing, so one lost wake-up stalls the test.
func TestSleepingRanksExchangeEverything(t *testing.T) {
	const senders, frames = maxWatched + 3, 5000
	h := newHost(t, 130)
	hub := h.open(t, 0)
	longest := hub.layout.frame()
	var ranks sync.WaitGroup
	defer ranks.Wait()
	for i := range senders {
		l := h.open(t, 1+12*i)
		r := connect(t, l, hub)
		ranks.Go(func() {
			for n := 0; n < frames; {
				frame := numbered(n, longest)
				if r.Send(batchOf(frame, min(16, len(frame)))) {
					n++
				} else if l.Arm() && !assert.True(t, wakes(l, patience), "a sender slept on") {
					return
				}
			}
		})
	}
	seen, total := map[int]int{}, 0
	check := records(func(peer int, frame []byte) {
		require.True(t, bytes.Equal(numbered(seen[peer], longest), frame), "frame %d of rank %d", seen[peer], peer)
		seen[peer]++
		total++
	})
	for total < senders*frames {
		if !hub.Poll(0, check) && hub.Arm() {
			require.True(t, wakes(hub, patience), "the receiver slept on")
		}
	}
}

const victimVariable = "XMPI_TEST_SHM_VICTIM"

// die sends whole frames, then one whose body ends in memory that it cannot read.
func die(t *testing.T, whole int) {
	var files []*os.File
	for fd := range uintptr(4) {
		files = append(files, os.NewFile(3+fd, "inherited"))
	}
	l, err := Open(files, link.Identity{Rank: 10}, []int{0, 10, 20}, link.Locality{})
	require.NoError(t, err)
	r, err := l.Connect(0)
	require.NoError(t, err)
	for n := range whole {
		require.True(t, r.Send(batchOf(numbered(n, maxBody), 0)))
	}
	memory, err := unix.Mmap(-1, 0, 2<<16, unix.PROT_READ, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	require.NoError(t, err)
	require.NoError(t, unix.Mprotect(memory[1<<16:], unix.PROT_NONE))
	r.Send(batchOf(memory[1<<16-maxBody/2:][:maxBody], 16))
}

func TestDeathInMidWriteHarmsNobodyElse(t *testing.T) {
	const whole = 10
	if os.Getenv(victimVariable) != "" {
		die(t, whole)
		return
	}
	h := newHost(t, 3)
	victim := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	victim.Env, victim.ExtraFiles = append(os.Environ(), victimVariable+"=1"), h.Files()
	output, err := victim.CombinedOutput()
	require.Error(t, err)
	require.Contains(t, string(output), "unexpected fault address")

	receiver := h.open(t, 0)
	require.True(t, connect(t, h.open(t, 2), receiver).Send(batchOf(numbered(0, maxBody), 0)))
	seen := map[int]int{}
	receiver.Poll(0, records(func(peer int, frame []byte) {
		require.Equal(t, numbered(seen[peer], maxBody), frame)
		seen[peer]++
	}))
	require.Equal(t, map[int]int{10: whole, 20: 1}, seen)
	require.True(t, receiver.Arm())
}
