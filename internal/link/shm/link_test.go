package shm

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
	"pgregory.net/rapid"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/proto"
)

// records is a link.Receiver made of a function.
type records func(peer int, frame []byte)

func (f records) Records(peer int, frame []byte) { f(peer, frame) }
func (records) Frames([]byte, int)               { panic("frames from a reliable link") }

var discard = records(func(int, []byte) {})

type tester interface {
	require.TestingT
	Cleanup(func())
}

// host is a segment whose rank i is rank 10*i of the job.
type host struct {
	*Segment
	local []int
}

func newHost(t tester, ranks int) host {
	segment, err := NewSegment(ranks)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, segment.Close()) })
	h := host{Segment: segment}
	for i := range ranks {
		h.local = append(h.local, 10*i)
	}
	return h
}

func (h host) copies(t tester) (files []*os.File) {
	for _, file := range h.Files() {
		fd, err := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, 0)
		require.NoError(t, err)
		files = append(files, os.NewFile(uintptr(fd), file.Name()))
	}
	return files
}

func (h host) open(t tester, i int) *Link {
	l, err := Open(h.copies(t), link.Identity{Rank: h.local[i]}, h.local, link.Locality{})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, l.Close()) })
	return l
}

func connect(t tester, from, to *Link) *route {
	r, err := from.Connect(to.local[to.self])
	require.NoError(t, err)
	return r.(*route)
}

func batchOf(frame []byte, head int) *proto.Batch {
	return &proto.Batch{Heads: frame[:head], HeadStride: head, Body: frame[head:], BodyStride: len(frame) - head}
}

var noise = func() []byte {
	b := make([]byte, 1<<17)
	_, _ = rand.NewChaCha8([32]byte{}).Read(b)
	return b
}()

// age makes a fresh channel look as if it had carried traffic up to p.
func age(r *route, in *inbound, p position) {
	for i := range uint32(len(r.slots)) {
		r.slotAfter(p.frames - i - 1).stamp.Store(stampOf(p.frames-i, 0))
	}
	r.written, r.knownFree, in.read, in.released = p, p, p, p
	r.freed.Store(p.pack())
}

func TestAgreesWithNaiveQueues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h := newHost(t, rapid.SampledFrom([]int{2, 13, 130, 513}).Draw(t, "ranks"))
		receiver := h.open(t, 0)
		var routes []*route
		senders := min(maxWatched+4, 2500/len(h.local)) // Each holds a file a rank, and the kernel's default limit is 4,096.
		for i := max(1, len(h.local)-senders); i < len(h.local); i++ {
			r := connect(t, h.open(t, i), receiver)
			for i%2 == 1 && !r.copier.choice.Streams() {
				r.copier.choice.Trial(0, runtime.Gosched, func() {})
			}
			age(r, receiver.inboundFrom(i), position{math.MaxUint32 - 100, math.MaxUint32 - 50_000})
			routes = append(routes, r)
		}
		queues, queued := map[int][][]byte{}, 0
		check := records(func(peer int, frame []byte) {
			if len(queues[peer]) == 0 || !bytes.Equal(queues[peer][0], frame) {
				t.Fatalf("wrong frame of %d bytes from rank %d", len(frame), peer)
			}
			queues[peer], queued = queues[peer][1:], queued-1
		})
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		for range 300 {
			r := routes[random.IntN(len(routes))]
			peer, longest := h.local[r.link.self], []int{60, 300, r.Limits().Frame}[random.IntN(3)]
			for range 1 << random.IntN(10) >> random.IntN(8) {
				frame := noise[random.IntN(1000):][:min(random.IntN(longest*5/4), longest)]
				if !r.Send(batchOf(frame, random.IntN(min(len(frame), 100)+1))) {
					require.NotEmpty(t, queues[peer], "an empty channel refused a frame")
					break
				}
				queues[peer], queued = append(queues[peer], frame), queued+1
			}
			if queued == 0 {
				require.False(t, receiver.Poll(0, check))
			}
			require.Equal(t, queued == 0, receiver.Arm())
			for range random.IntN(3) {
				want := queued > 0
				require.Equal(t, want, receiver.Poll(0, check))
			}
		}
		for queued > 0 {
			require.True(t, receiver.Poll(0, check))
		}
	})
}

func TestConnectReachesOnlyOthersOnThisHost(t *testing.T) {
	l := newHost(t, 2).open(t, 1)
	for peer, reached := range map[int]bool{0: true, 1: false, 10: false, 20: false} {
		r, err := l.Connect(peer)
		require.NoError(t, err)
		require.Equal(t, reached, r != nil, "rank %d", peer)
	}
}

func TestFootprint(t *testing.T) {
	if testing.Short() {
		t.Skip("counts allocations")
	}
	h := newHost(t, 256)
	a, b := h.open(t, 3), h.open(t, 200)
	r := connect(t, a, b)
	short, long := batchOf(noise[:28], 28), batchOf(noise[:r.Limits().Frame], 16)
	require.Zero(t, testing.AllocsPerRun(999, func() {
		r.Send(short)
		r.Send(long)
		b.Poll(0, discard)
		b.Arm()
	}))
	size := uint64(1000 * (short.Bytes() + long.Bytes()))
	require.Equal(t, link.Stats{FramesSent: 2000, BytesSent: size}, a.Stats())
	require.Equal(t, link.Stats{FramesReceived: 2000, BytesReceived: size}, b.Stats())

	var stat unix.Stat_t
	require.NoError(t, unix.Fstat(int(h.Files()[0].Fd()), &stat))
	require.LessOrEqual(t, stat.Blocks*512, int64(a.layout.ringBytes+5*os.Getpagesize()), "memory of one channel and the two headers")
}

func TestASegmentGrowsWithTheRanks(t *testing.T) {
	for ranks := 1; ranks <= MaxRanks; ranks++ {
		limit := 7 << 19
		if ranks > MaxRanks/2 {
			limit = 6 << 20
		}
		require.LessOrEqual(t, layoutOf(ranks).bytes()/ranks, limit, "%d ranks", ranks)
	}
}

func TestBadSetUpIsNamed(t *testing.T) {
	for _, ranks := range []int{0, MaxRanks + 1} {
		_, err := NewSegment(ranks)
		require.ErrorIs(t, err, ErrSegment)
	}
	h := newHost(t, 3)
	require.ErrorIs(t, h.Files()[0].Truncate(0), unix.EPERM)
	_, err := Open(h.copies(t), link.Identity{Rank: 7}, h.local, link.Locality{})
	require.ErrorContains(t, err, "rank 7")
	_, err = Open(h.copies(t), link.Identity{}, h.local[:2], link.Locality{})
	require.ErrorContains(t, err, "4 files for 2 ranks")
	_, err = Open(h.copies(t)[:3], link.Identity{}, h.local[:2], link.Locality{})
	require.ErrorContains(t, err, "not made for 2 ranks")
}

func TestARankThatSendsBetweenAllItsPollsKeepsUp(t *testing.T) {
	const rounds, each = 200, 3
	h := newHost(t, 2)
	a, b := h.open(t, 0), h.open(t, 1)
	there, back := connect(t, a, b), connect(t, b, a)
	for round := 1; round <= rounds; round++ {
		for range each {
			require.True(t, there.Send(batchOf(noise[:200], 8)))
		}
		require.True(t, back.Send(batchOf(noise[:8], 8)))
		b.Poll(0, discard)
		require.LessOrEqual(t, round*each-int(b.Stats().FramesReceived), maxSingles*each)
	}
}
