package udp

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/proto"
)

// belled is a link with a bell that the test rings, on a clock that the test moves.
type belled struct {
	*Link
	t     *testing.T
	rings atomic.Uint64
	route link.Route
	now   proto.Time
}

func newBelled(t *testing.T) *belled {
	var j job
	b := &belled{t: t, now: 1}
	b.Link = j.open(t, "127.0.0.1", Config{MTU: 1500, Bell: &b.rings})
	b.route = connect(t, j.open(t, "127.0.0.2", Config{MTU: 1500}), 0)
	require.False(t, b.pollAfter(0))
	return b
}

func (b *belled) arrive() {
	b.route.Send(staged(28, 28))
	require.Eventually(b.t, func() bool { return readable(b.fd) }, patience, time.Millisecond)
}

func (b *belled) pollAfter(d time.Duration) bool {
	b.now = b.now.Add(d)
	return b.Poll(b.now, discard{})
}

func TestBellIsQuietOnceEveryRingIsAnswered(t *testing.T) {
	b := newBelled(t)
	b.rings.Add(2)
	require.False(t, b.pollAfter(0), "the datagrams are still on their way")
	for range 2 {
		b.arrive()
		require.True(t, b.pollAfter(linger/4))
	}
	require.False(t, b.bell.due(b.now))
}

func TestBellGivesUpOnLeftOverRings(t *testing.T) {
	b := newBelled(t)
	b.rings.Add(44)
	b.arrive()
	require.True(t, b.pollAfter(time.Second))
	require.False(t, b.pollAfter(0))
	require.True(t, b.bell.due(b.now))
	require.False(t, b.pollAfter(linger))
	require.False(t, b.bell.due(b.now))
}

func TestUnannouncedDatagramsAreFound(t *testing.T) {
	b := newBelled(t)
	b.arrive()
	require.False(t, b.pollAfter(safetyNet-1), "the socket was read without cause")
	require.True(t, b.pollAfter(1))

	require.False(t, b.pollAfter(1))
	b.arrive()
	require.True(t, b.pollAfter(1), "the bell is still trusted")

	require.False(t, b.pollAfter(distrust))
	require.False(t, b.bell.due(b.now))
	require.True(t, b.Arm())
	b.arrive()
	require.True(t, b.pollAfter(0), "the first Poll after Arm looks everywhere")
}
