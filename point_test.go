package xmpi_test

import (
	"bytes"
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi"
	"github.com/xmpi-go/xmpi/internal/link/sim"
	"github.com/xmpi-go/xmpi/internal/testing/simworld"
)

// everyProtocol has a size for each way that a message can travel.
var everyProtocol = []int{0, 1, 1000, 20_000, 200_000, 2 << 20}

func TestPointToPoint(t *testing.T) {
	for name, scenario := range pointScenarios {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(4) {
				config := sim.Faulty(seed, 2)
				config.RanksPerHost = 1 + int(seed%2)
				simworld.Run(t, config, func(world *xmpi.Comm, _ *sim.Node) { scenario(t, world) })
			}
		})
	}
}

// pointScenarios run between two ranks, on the simulated network and in the lab.
var pointScenarios = map[string]func(*testing.T, *xmpi.Comm){
	"synchronous": synchronous, "buffered": buffered, "ready": ready, "sendrecv": sendrecv, "null rank": nullRank,
	"self": toSelf, "wildcards": wildcards, "truncation": truncation, "datatypes": datatypes, "callbacks": packCallbacks,
	"probes": probes, "cancel": cancel, "any and some": anyAndSome, "persistent": persistent, "free": free,
	"restarting callback": restartingCallback, "own request": ownRequest, "lent memory": lentMemory,
	"flush": flushBuffer, "partitioned": partitionedSizes, "partitioned matching": partitionedMatching,
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sendBytes(t *testing.T, c *xmpi.Comm, data []byte, tag int, mode ...xmpi.Mode) {
	t.Helper()
	require.NoError(t, xmpi.Send(background, c, data, 1-c.Rank(), tag, mode...))
}

func expectBytes(t *testing.T, c *xmpi.Comm, want []byte, tag int) {
	t.Helper()
	got := make([]byte, len(want)+1)
	status, err := xmpi.Recv(background, c, got, 1-c.Rank(), tag)
	require.NoError(t, err)
	require.Equal(t, xmpi.Status{Source: 1 - c.Rank(), Tag: tag, Count: len(want), Bytes: len(want)}, status)
	require.True(t, bytes.Equal(want, got[:len(want)]), "%d bytes with tag %d differ", len(want), tag)
}

// roundTrip returns when each rank has seen all that the other sent before.
func roundTrip(t *testing.T, c *xmpi.Comm) {
	t.Helper()
	for range 2 {
		require.NoError(t, c.Barrier(background))
	}
}

func complete(r *xmpi.Request) bool {
	_, done, _ := r.Test()
	return done
}

func synchronous(t *testing.T, c *xmpi.Comm) {
	for _, size := range everyProtocol {
		var r *xmpi.Request
		if c.Rank() == 0 {
			r = must(xmpi.Isend(c, noise(1, size), 1, 0, xmpi.Synchronous))
		}
		roundTrip(t, c)
		require.Equal(t, c.Rank() == 1, complete(r), "%d bytes", size)
		roundTrip(t, c)
		if c.Rank() == 1 {
			expectBytes(t, c, noise(1, size), 0)
		}
		must(r.Wait(background))
	}
}

func buffered(t *testing.T, c *xmpi.Comm) {
	const size = 1 << 20
	if c.Rank() == 1 {
		roundTrip(t, c)
		for range 3 {
			expectBytes(t, c, noise(2, size), 0)
		}
		return
	}
	require.ErrorIs(t, xmpi.Send(background, c, []byte{1}, 1, 0, xmpi.Buffered), xmpi.ErrBuffer)
	require.NoError(t, c.Session().AttachBuffer(2*(size+xmpi.BufferedOverhead)))
	require.ErrorIs(t, c.Session().AttachBuffer(1), xmpi.ErrBuffer)
	for range 2 {
		data := noise(2, size)
		sendBytes(t, c, data, 0, xmpi.Buffered)
		clear(data)
	}
	_, err := xmpi.Isend(c, []byte{1}, 1, 0, xmpi.Buffered)
	require.ErrorIs(t, err, xmpi.ErrBuffer)
	roundTrip(t, c)
	require.NoError(t, c.Session().DetachBuffer(background))
	require.NoError(t, c.AttachBuffer(size+xmpi.BufferedOverhead))
	sendBytes(t, c, noise(2, size), 0, xmpi.Buffered)
	require.NoError(t, c.DetachBuffer(background))
	require.ErrorIs(t, c.FlushBuffer(background), xmpi.ErrBuffer)
}

// flushBuffer has two later messages: one leaves the buffer before the flushed one, and one after.
func flushBuffer(t *testing.T, c *xmpi.Comm) {
	data := noise(2, 1<<20)
	if c.Rank() == 1 {
		for _, tag := range []int{2, 1, 3} {
			roundTrip(t, c)
			expectBytes(t, c, data, tag)
			roundTrip(t, c)
		}
		return
	}
	require.NoError(t, c.AttachBuffer(4<<20))
	must(must(c.IflushBuffer()).Wait(background))
	sendBytes(t, c, data, 1, xmpi.Buffered)
	flush := must(c.IflushBuffer())
	sendBytes(t, c, data, 2, xmpi.Buffered)
	sendBytes(t, c, data, 3, xmpi.Buffered)
	roundTrip(t, c)
	roundTrip(t, c)
	require.False(t, complete(flush))
	roundTrip(t, c)
	must(flush.Wait(background))
	roundTrip(t, c)
	roundTrip(t, c)
	require.NoError(t, c.FlushBuffer(background))
	roundTrip(t, c)
	require.NoError(t, c.DetachBuffer(background))
}

func ready(t *testing.T, c *xmpi.Comm) {
	got := make([]byte, 5000)
	r := must(xmpi.Irecv(c, got, 1-c.Rank(), 0))
	roundTrip(t, c)
	sendBytes(t, c, noise(3, len(got)), 0, xmpi.Ready)
	must(r.Wait(background))
	require.Equal(t, noise(3, len(got)), got)
}

func sendrecv(t *testing.T, c *xmpi.Comm) {
	me, other := c.Rank(), 1-c.Rank()
	for _, size := range everyProtocol {
		data := make([]byte, size)
		status := must(xmpi.Sendrecv(background, c, noise(me, size), other, me, data, other, other))
		require.Equal(t, xmpi.Status{Source: other, Tag: other, Count: size, Bytes: size}, status)
		require.True(t, bytes.Equal(noise(other, size), data))
		must(xmpi.SendrecvReplace(background, c, data, other, 0, other, 0))
		require.True(t, bytes.Equal(noise(me, size), data))
		status = must(must(c.IsendrecvReplace(xmpi.Slice(data), other, me, other, other)).Wait(background))
		require.Equal(t, xmpi.Status{Source: other, Tag: other, Count: size, Bytes: size}, status)
		require.True(t, bytes.Equal(noise(other, size), data))
	}
}

func nullRank(t *testing.T, c *xmpi.Comm) {
	data, nothing := []int{7}, xmpi.Status{Source: xmpi.NullRank, Tag: xmpi.AnyTag}
	require.NoError(t, xmpi.Send(background, c, data, xmpi.NullRank, 0, xmpi.Synchronous))
	require.Equal(t, nothing, must(xmpi.Recv(background, c, data, xmpi.NullRank, 0)))
	require.Equal(t, nothing, must(c.Probe(background, xmpi.NullRank, 0)))
	require.Equal(t, nothing, must(must(c.Mprobe(background, xmpi.NullRank, 0)).Recv(xmpi.Slice(data))))
	require.Equal(t, []int{7}, data)
}

func toSelf(t *testing.T, c *xmpi.Comm) {
	for _, size := range everyProtocol {
		r, got := must(xmpi.Isend(c, noise(4, size), c.Rank(), 0)), make([]byte, size)
		require.Equal(t, c.Rank(), must(xmpi.Recv(background, c, got, xmpi.AnySource, 0)).Source)
		must(r.Wait(background))
		require.True(t, bytes.Equal(noise(4, size), got))
	}
}

// A small message takes a faster lane than the large one before it, and must not overtake it.
func wildcards(t *testing.T, c *xmpi.Comm) {
	sizes := []int{2 << 20, 1, 20_000, 0, 200_000, 1000}
	var requests []*xmpi.Request
	for i, size := range sizes {
		if c.Rank() == 0 {
			requests = append(requests, must(xmpi.Isend(c, noise(i, size), 1, xmpi.MaxTag-i)))
			continue
		}
		got := make([]byte, 2<<20)
		status := must(xmpi.Recv(background, c, got, xmpi.AnySource, xmpi.AnyTag))
		require.Equal(t, xmpi.Status{Tag: xmpi.MaxTag - i, Count: size, Bytes: size}, status)
		require.True(t, bytes.Equal(noise(i, size), got[:size]))
	}
	require.NoError(t, xmpi.WaitAll(background, requests))
}

func truncation(t *testing.T, c *xmpi.Comm) {
	for _, size := range everyProtocol[1:] {
		for _, room := range []int{0, size / 2, size - 1} {
			if c.Rank() == 0 {
				sendBytes(t, c, noise(5, size), 0)
				continue
			}
			got := make([]byte, size)
			status, err := xmpi.Recv(background, c, got[:room], 0, 0)
			require.ErrorIs(t, err, xmpi.ErrTruncated)
			require.Equal(t, room, status.Count)
			require.True(t, bytes.Equal(append(noise(5, size)[:room], make([]byte, size-room)...), got))
		}
	}
}

func datatypes(t *testing.T, c *xmpi.Comm) {
	type particle struct {
		Position [3]float32
		Charge   int8
	}
	const n = 30_000
	everyThird := must(xmpi.Vector(n, 1, 3, must(xmpi.TypeOf[particle]())))
	if c.Rank() == 0 {
		all := make([]particle, 3*n)
		for i := range all {
			all[i] = particle{[3]float32{float32(i)}, int8(i)}
		}
		require.NoError(t, c.Send(background, xmpi.Typed(all, 1, everyThird), 1, 0))
		require.NoError(t, c.Send(background, xmpi.Iovec([]byte("scat"), nil, []byte("tered")), 1, 0))
		require.ErrorIs(t, c.Send(background, xmpi.Typed(all[3:], 1, everyThird), 1, 0), xmpi.ErrBounds)
		return
	}
	got := make([]particle, n)
	require.Equal(t, n, must(xmpi.Recv(background, c, got, 0, 0)).Count)
	for i, p := range got {
		require.Equal(t, particle{[3]float32{float32(3 * i)}, int8(3 * i)}, p)
	}
	require.Equal(t, xmpi.Undefined, must(xmpi.Recv(background, c, make([]int32, 3), 0, 0)).Count)
}

func packCallbacks(t *testing.T, c *xmpi.Comm) {
	broken := errors.New("broken")
	for _, size := range everyProtocol[1:] {
		data, got := noise(6, size), make([]byte, size)
		pack := func(offset int, piece []byte) error { copy(piece, data[offset:]); return nil }
		unpack := func(offset int, piece []byte) error { copy(got[offset:], piece); return nil }
		failAtEnd := func(offset int, piece []byte) error {
			if offset+len(piece) == size {
				return broken
			}
			return nil
		}
		if c.Rank() == 0 {
			require.NoError(t, c.Send(background, xmpi.Callbacks(size, pack, nil), 1, 0))
			require.ErrorIs(t, c.Send(background, xmpi.Callbacks(size, failAtEnd, nil), 1, 0), broken)
			sendBytes(t, c, data, 0)
			continue
		}
		must(c.Recv(background, xmpi.Callbacks(size, nil, unpack), 0, 0))
		require.True(t, bytes.Equal(data, got))
		_, err := xmpi.Recv(background, c, got, 0, 0)
		require.ErrorIs(t, err, xmpi.ErrPoisoned)
		_, err = c.Recv(background, xmpi.Callbacks(size, nil, failAtEnd), 0, 0)
		require.ErrorIs(t, err, broken)
	}
}

func probes(t *testing.T, c *xmpi.Comm) {
	for _, size := range everyProtocol {
		if c.Rank() == 0 {
			sendBytes(t, c, noise(7, size), 5)
			roundTrip(t, c)
			continue
		}
		want := xmpi.Status{Tag: 5, Count: size, Bytes: size}
		require.Equal(t, want, must(c.Probe(background, xmpi.AnySource, xmpi.AnyTag)))
		require.Nil(t, must(c.Improbe(0, 6)))
		m := must(c.Improbe(0, 5))
		require.Equal(t, want, m.Status)
		_, found, err := c.Iprobe(0, 5)
		require.NoError(t, err)
		require.False(t, found, "a reserved message is out of matching")
		got := make([]byte, size)
		require.Equal(t, want, must(m.Recv(xmpi.Slice(got))))
		require.True(t, bytes.Equal(noise(7, size), got))
		_, err = m.Recv(xmpi.Slice(got))
		require.ErrorIs(t, err, xmpi.ErrRequest)
		roundTrip(t, c)
	}
}

func lentMemory(t *testing.T, c *xmpi.Comm) {
	for _, size := range everyProtocol {
		data := must(xmpi.Alloc[byte](c, size))
		require.True(t, bytes.Equal(make([]byte, size), data))
		copy(data, noise(8, size))
		r := must(xmpi.Isend(c, data, 1-c.Rank(), 0))
		expectBytes(t, c, noise(8, size), 0)
		must(r.Wait(background))
		require.NoError(t, xmpi.Release(c, data))
	}
}

func TestBadArgumentsAreNamed(t *testing.T) {
	simworld.Run(t, sim.Config{Ranks: 2}, func(c *xmpi.Comm, _ *sim.Node) {
		data := []byte{0}
		second := func(_ any, err error) error { return err }
		for text, err := range map[string]error{
			"invalid rank: destination 2 ":  xmpi.Send(background, c, data, 2, 0),
			"invalid rank: destination -1 ": second(xmpi.Isend(c, data, xmpi.AnySource, 0)),
			"invalid rank: source -3 ":      second(xmpi.Recv(background, c, data, -3, 0)),
			"invalid rank: source 7 ":       second(c.Probe(background, 7, 0)),
			"invalid tag: -1 ":              xmpi.Send(background, c, data, 0, xmpi.AnyTag),
			"invalid tag: 2147483648 ":      second(xmpi.Irecv(c, data, 0, xmpi.MaxTag+1)),
			"one known mode":                xmpi.Send(background, c, data, 0, 0, xmpi.Ready, xmpi.Buffered),
			"holds a string at .Name":       xmpi.Send(background, c, []struct{ Name string }{{}}, 0, 0),
			"pointers":                      second(c.Irecv(xmpi.Slice([]*int{}), 0, 0)),
		} {
			require.ErrorContains(t, err, text)
		}
	})
}

func TestContextWithdrawsBlockingCalls(t *testing.T) {
	simworld.Run(t, sim.Faulty(1, 2), func(c *xmpi.Comm, node *sim.Node) {
		soon := func() context.Context {
			ctx, cancel := context.WithCancel(background)
			node.Network.After(10*time.Millisecond, func() { cancel(); node.Wake() })
			return unwatched{ctx}
		}
		if c.Rank() == 0 {
			require.ErrorIs(t, xmpi.Send(soon(), c, noise(1, 1<<20), 1, 0), context.Canceled)
			require.ErrorIs(t, xmpi.Send(soon(), c, noise(1, 1), 1, 0, xmpi.Synchronous), context.Canceled)
		} else {
			_, err := xmpi.Recv(soon(), c, make([]byte, 1), 0, 1)
			require.ErrorIs(t, err, context.Canceled)
		}
		roundTrip(t, c)
		for tag := range 2 { // nothing of the withdrawn calls is left to match
			if c.Rank() == 0 {
				sendBytes(t, c, noise(9, 10), tag)
			} else {
				expectBytes(t, c, noise(9, 10), tag)
			}
		}
	})
}

// unwatched keeps the engine from waiting for a context on a real goroutine.
type unwatched struct{ context.Context }

func (unwatched) Done() <-chan struct{} { return nil }
