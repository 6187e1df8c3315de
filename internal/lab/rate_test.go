package lab_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/lab"
	"github.com/xmpi-go/xmpi/internal/lab/labtest"
)

func TestParseRate(t *testing.T) {
	for text, want := range map[string]uint64{
		"0": 0, "1gbit": 1e9, "100M": 1e8, "2.5Gbps": 25e8, "1 Gbit/s": 1e9, ".5g": 5e8, "250000": 250_000, "1T": 1e12,
	} {
		got, err := lab.ParseRate(text)
		require.NoError(t, err)
		require.Equal(t, want, got, text)
	}
	for _, text := range []string{"", "fast", "-1g", "1GB", "1GBps", "1e9", "nan", "100", "2t", "99999999999999999999g"} {
		_, err := lab.ParseRate(text)
		require.ErrorIs(t, err, lab.ErrConfig, text)
		require.ErrorContains(t, err, text)
	}
}

// A slow machine only makes the transfer longer, so it cannot fail this test.
func TestRateLimitsAllThatAHostSends(t *testing.T) {
	const rate, frames, size = 20e6, 200, 1400
	l := labtest.New(t, lab.Config{Hosts: 3, Rate: rate})
	from := listen(t, l.Hosts[0], 0)
	to := []socket{listen(t, l.Hosts[1], 0), listen(t, l.Hosts[2], 0)}
	from.reaches(to[0])
	from.reaches(to[1])

	start := time.Now()
	for i := range frames {
		from.send(to[i%2], make([]byte, size))
	}
	for i := range frames {
		to[i%2].receive()
	}
	require.Greater(t, time.Since(start).Seconds(), 0.95*frames*size*8/rate)
	require.Zero(t, counters(t, l).Overflowed, "a lone sender is held back, not dropped")
}

// The senders' buffers together are smaller than the queue, which could
// therefore never fill if it held them back.
func TestIncastOverflowsThePortQueue(t *testing.T) {
	const senders = 4
	l := labtest.New(t, lab.Config{Hosts: senders + 1, Rate: 10e6})
	to := listen(t, l.Hosts[senders], 0)
	var sockets []socket
	for _, host := range l.Hosts[:senders] {
		from := listen(t, host, 0)
		from.setOption(unix.SOL_SOCKET, unix.SO_SNDBUF, 8192)
		from.reaches(to)
		sockets = append(sockets, from)
	}
	eventually(t, "the queue overflows", func() bool {
		for i := range 8 * senders {
			sockets[i%senders].send(to, make([]byte, segmentBytes))
		}
		return counters(t, l).Overflowed > 0
	})
}
