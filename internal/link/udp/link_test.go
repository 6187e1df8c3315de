package udp

import (
	"bytes"
	"crypto/rand"
	"net/netip"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/proto"
)

const (
	patience = 30 * time.Second
	head     = proto.HeaderSize + 16 // of a frame that carries part of a long message
)

// collector keeps a copy of each frame.
type collector struct {
	link.Receiver
	frames [][]byte
	runs   int
}

func (c *collector) Frames(frames []byte, stride int) {
	c.frames = slices.AppendSeq(c.frames, slices.Chunk(bytes.Clone(frames), stride))
	c.runs++
}

type discard struct{ link.Receiver }

func (discard) Frames([]byte, int) {}

// job is a Directory of links, each of which takes the next rank.
type job []*Link

func (j *job) lookup(peer int) []byte { return (*j)[peer].Address() }

func (j *job) open(t testing.TB, ip string, config Config) *Link {
	socket, err := Listen(netip.AddrPortFrom(netip.MustParseAddr(ip), 0))
	require.NoError(t, err)
	config.Directory = j.lookup
	l, err := Open(socket, config)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, l.Close()) })
	*j = append(*j, l)
	return l
}

func connect(t testing.TB, from *Link, peer int) link.Route {
	r, err := from.Connect(peer)
	require.NoError(t, err)
	require.NotNil(t, r)
	return r
}

// pair returns two links on loopback and the route from the first to the second.
func pair(t testing.TB, from, to string) (a, b *Link, r link.Route) {
	var j job
	a, b = j.open(t, from, Config{MTU: 1500}), j.open(t, to, Config{MTU: 1500})
	return a, b, connect(t, a, 1)
}

func random(n int) []byte {
	b := make([]byte, n)
	_, _ = rand.Read(b)
	return b
}

func staged(size, stride int) *proto.Batch {
	return &proto.Batch{Heads: random(size), HeadStride: stride}
}

func inPlace(size, stride int) *proto.Batch {
	frames := (size + stride - head - 1) / (stride - head)
	return &proto.Batch{Heads: random(frames * head), HeadStride: head, Body: random(size), BodyStride: stride - head}
}

func receive(t testing.TB, l *Link, frames int) [][]byte {
	var got collector
	got.await(t, l, frames)
	return got.frames
}

func (c *collector) await(t testing.TB, l *Link, frames int) {
	for deadline := time.Now().Add(patience); len(c.frames) < frames; l.Poll(0, c) {
		require.True(t, time.Now().Before(deadline), "%d of %d frames arrived", len(c.frames), frames)
	}
}

// carry sends batches of every shape, and checks the frames and both ends' counters.
func carry(t *testing.T, a, b *Link, r link.Route) {
	limits := r.Limits()
	stride := min(limits.Frame, 9000)
	var frames, size uint64
	for _, batch := range []*proto.Batch{
		staged(28, 28), staged(limits.Frame, limits.Frame), staged(stride+1, stride),
		staged(limits.BatchFrames*100, 100), staged(limits.BatchBytes, stride),
		inPlace(1, stride), inPlace(16<<10, stride), inPlace(60<<10, stride),
	} {
		var want [][]byte
		for i := range batch.Frames() {
			head, body := batch.Frame(i)
			want = append(want, slices.Concat(head, body))
		}
		require.True(t, r.Send(batch))
		require.Equal(t, want, receive(t, b, len(want)))
		frames, size = frames+uint64(len(want)), size+uint64(batch.Bytes())
	}
	require.Equal(t, link.Stats{FramesSent: frames, BytesSent: size}, a.Stats())
	require.Equal(t, link.Stats{FramesReceived: frames, BytesReceived: size, BySocket: frames}, b.Stats())
}

func TestBatchesArriveFrameByFrame(t *testing.T) {
	for _, ips := range [][2]string{{"127.0.0.1", "127.0.0.2"}, {"127.0.0.1", "127.0.0.1"}, {"::1", "::1"}} {
		t.Run(ips[1], func(t *testing.T) {
			a, b, r := pair(t, ips[0], ips[1])
			carry(t, a, b, r)
			require.True(t, r.(*Route).segments)
		})
	}
}

func TestFewBusyRoutesGetSocketsOfTheirOwn(t *testing.T) {
	for _, ip := range []string{"127.0.0.1", "::1"} {
		a, b, _ := pair(t, ip, ip)
		for i := range maxDialled + 1 {
			r := connect(t, a, 1)
			for range sendsPerCount {
				require.Len(t, a.dialled, i)
				r.Send(staged(28, 28))
				receive(t, b, 1)
			}
			a.stats, b.stats = link.Stats{}, link.Stats{}
			carry(t, a, b, r)
		}
		require.Len(t, a.dialled, maxDialled)
	}
}

func TestSocketsMoveToTheBusiestRoutes(t *testing.T) {
	a, b, _ := pair(t, "127.0.0.1", "127.0.0.2")
	routes := make([]*Route, maxDialled+2)
	for i := range routes {
		routes[i] = connect(t, a, 1).(*Route)
	}
	sendOn := func(routes []*Route) {
		for range 4 * dialMargin {
			for _, r := range routes {
				for range sendsPerCount {
					r.Send(staged(28, 28))
				}
				receive(t, b, sendsPerCount)
			}
		}
	}
	sendOn(routes)
	require.False(t, routes[maxDialled].dialled(), "even traffic moves no socket")
	last := routes[maxDialled:]
	for range 4 {
		sendOn(last)
	}
	require.True(t, last[0].dialled() && last[1].dialled())
	require.Len(t, a.dialled, maxDialled)
	for _, r := range routes {
		a.stats, b.stats = link.Stats{}, link.Stats{}
		carry(t, a, b, r)
	}
}

func TestRefusedSegmentationLosesNothing(t *testing.T) {
	a, b, r := pair(t, "127.0.0.1", "127.0.0.2")
	require.NoError(t, unix.SetsockoptInt(a.fd, unix.SOL_SOCKET, unix.SO_NO_CHECK, 1)) // rules out UDP_SEGMENT
	carry(t, a, b, r)
	require.False(t, r.(*Route).segments)
}

// Receive offload hands over a datagram that was never cut as one run of frames.
func TestAPlainBatchLeavesAsSeparateDatagrams(t *testing.T) {
	_, b, r := pair(t, "127.0.0.1", "127.0.0.2")
	frame := r.Limits().Frame
	for i := range 2 * sendsPerCount {
		batch := staged(3*frame, frame)
		batch.Plain = i%2 == 1
		require.True(t, r.Send(batch))
		var got collector
		got.await(t, b, 3)
		require.Equal(t, batch.Heads, slices.Concat(got.frames...))
		require.Equal(t, batch.Plain, got.runs == 3)
	}
}

func TestLimitsAreTheSameAtBothEnds(t *testing.T) {
	var j job
	jumbo, small := j.open(t, "127.0.0.1", Config{MTU: 9000}), j.open(t, "127.0.0.2", Config{MTU: 1280})
	j.open(t, "127.0.0.1", Config{MTU: 9000})
	j.open(t, "::1", Config{MTU: 9000})
	require.Equal(t, 1252, connect(t, jumbo, 1).Limits().Frame)
	require.Equal(t, 1252, connect(t, small, 0).Limits().Frame)
	require.Equal(t, small.Traits().Capacity, connect(t, jumbo, 1).Limits().Window)
	require.Greater(t, connect(t, jumbo, 2).Limits().Frame, 9000, "a peer on the same host")
	r, err := jumbo.Connect(3)
	require.NoError(t, err)
	require.Nil(t, r, "a peer of the other IP version")
}

func TestCapacityHoldsAndOverflowIsCounted(t *testing.T) {
	for _, frame := range []int{512, 548, 1252, 1472, 1700, 3800, 8972} {
		_, b, r := pair(t, "127.0.0.1", "127.0.0.1")
		require.NoError(t, unix.SetsockoptInt(b.fd, unix.SOL_SOCKET, unix.SO_RCVBUF, 100<<10))
		require.NoError(t, b.configure())
		batch, frames := staged(frame, frame), b.Traits().Capacity/frame
		for range frames {
			r.Send(batch)
		}
		for range 4 * frames { // the kernel returns its charges late
			receive(t, b, 1)
			r.Send(batch)
		}
		require.Zero(t, b.Stats().Dropped, "frames of %d bytes", frame)
		for range 3 * frames {
			r.Send(batch)
		}
		require.Eventually(t, func() bool { return b.Stats().Dropped > 0 }, patience, time.Millisecond)
	}
}

func TestArrivalEndsSleep(t *testing.T) {
	_, b, r := pair(t, "127.0.0.1", "127.0.0.2")
	require.True(t, b.Arm())
	r.Send(staged(28, 28))
	require.Eventually(t, func() bool {
		ready, _ := unix.Poll([]unix.PollFd{{Fd: int32(b.Descriptors()[0]), Events: unix.POLLIN}}, 0)
		return ready == 1
	}, patience, time.Millisecond)
	require.False(t, b.Arm())
	receive(t, b, 1)
	require.True(t, b.Arm())
}

func TestEmptyDatagramIsDropped(t *testing.T) {
	_, b, r := pair(t, "127.0.0.1", "127.0.0.2")
	r.Send(&proto.Batch{})
	r.Send(staged(28, 28))
	require.Len(t, receive(t, b, 1)[0], 28)
	require.EqualValues(t, 1, b.Stats().Dropped)
}

func TestFootprint(t *testing.T) {
	if testing.Short() {
		t.Skip("counts allocations")
	}
	_, b, r := pair(t, "127.0.0.1", "127.0.0.2")
	batches := []*proto.Batch{staged(36, 36), staged(16<<10, 1472), inPlace(16<<10, 1472)}
	require.Zero(t, testing.AllocsPerRun(100, func() {
		for _, batch := range batches {
			r.Send(batch)
			b.Poll(0, discard{})
		}
	}))
	require.Less(t, reflect.TypeFor[Route]().Size(), uintptr(100))
}

func TestBadSetUpIsNamed(t *testing.T) {
	var j job
	l := j.open(t, "127.0.0.1", Config{MTU: 1500})
	_, err := Listen(l.address.socket)
	require.ErrorIs(t, err, unix.EADDRINUSE)
	_, err = Listen(netip.AddrPort{})
	require.ErrorIs(t, err, ErrSocket)
	socket, err := Listen(netip.MustParseAddrPort("127.0.0.1:0"))
	require.NoError(t, err)
	_, err = Open(socket, Config{MTU: 100})
	require.ErrorContains(t, err, "MTU 100")
	for n := 1; n < len(l.Address()); n++ {
		l.config.Directory = func(int) []byte { return l.Address()[:n] }
		_, err = l.Connect(0)
		require.ErrorIs(t, err, ErrAddress)
	}
}
