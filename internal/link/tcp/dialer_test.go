package tcp_test

import (
	"bytes"
	"math/rand/v2"
	"net"
	"net/netip"
	"os"
	"os/signal"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/link/tcp"
	"github.com/xmpi-go/xmpi/proto"
)

const patience = 10 * time.Second

type end struct {
	*tcp.Dialer
	local netip.AddrPort
}

// open returns the links of ranks with these job keys, on loopback.
func open(t *testing.T, keys ...proto.JobKey) (ends []end) {
	for rank, key := range keys {
		free, err := net.Listen("tcp", "127.0.0.1:0")
		require.NoError(t, err)
		require.NoError(t, free.Close())
		local := free.Addr().(*net.TCPAddr).AddrPort()
		l, err := tcp.Open(tcp.Config{
			Identity: link.Identity{Key: key, Rank: rank, Size: len(keys)}, Local: local, MTU: 1500,
			Directory: func(peer int) []byte { return ends[peer].Address() },
		})
		require.NoError(t, err)
		t.Cleanup(func() { assert.NoError(t, l.Close()) })
		ends = append(ends, end{l, local})
	}
	return ends
}

func dial(t *testing.T, from end, to int, number uint32) link.Stream {
	c := from.Dial(to, number)
	require.NotNil(t, c)
	return c
}

func accept(t *testing.T, writer link.Stream, at end, from int, number uint32) (reader link.Stream) {
	for start := time.Now(); reader == nil; reader = at.Accept(from, number) {
		require.Less(t, time.Since(start), patience)
		_, err := writer.Write(nil)
		require.NoError(t, err)
	}
	return reader
}

func fill(t *testing.T, writer link.Stream, data []byte) (written int) {
	for {
		n, err := writer.Write(data[written:])
		require.NoError(t, err)
		if written += n; n == 0 {
			return written
		}
	}
}

func wakes(l end, within time.Duration) bool {
	n, _ := unix.Poll([]unix.PollFd{{Fd: int32(l.Descriptors()[0]), Events: unix.POLLIN}}, int(within.Milliseconds()))
	return n > 0
}

// Two streams share a rank's pipe, and each is full again and again.
func TestBytesArriveInOrderOnTheirOwnStream(t *testing.T) {
	ends, random := open(t, 7, 7, 7), rand.New(rand.NewPCG(1, 2))
	type flow struct {
		writer, reader link.Stream
		sent, got      []byte
		written, read  int
	}
	var flows []*flow
	for to := 1; to <= 2; to++ {
		f := &flow{writer: dial(t, ends[0], to, 1), sent: make([]byte, 24<<20), got: make([]byte, 24<<20)}
		_, _ = rand.NewChaCha8([32]byte{byte(to)}).Read(f.sent)
		f.reader, flows = accept(t, f.writer, ends[to], 0, 1), append(flows, f)
	}
	for start := time.Now(); flows[0].read+flows[1].read < 2*len(flows[0].got); {
		require.Less(t, time.Since(start), 3*patience)
		f := flows[random.IntN(2)]
		f.written += fill(t, f.writer, f.sent[f.written:])
		if f.read < len(f.got) {
			n, err := f.reader.Read(f.got[f.read:min(f.read+1+random.IntN(1<<20), len(f.got))])
			require.NoError(t, err)
			f.read += n
		}
	}
	for _, f := range flows {
		assert.True(t, bytes.Equal(f.sent, f.got))
	}
}

func TestASleeperWakesForBytesAndForRoom(t *testing.T) {
	ends, memory := open(t, 7, 7), make([]byte, 64<<20)
	writer := dial(t, ends[0], 1, 1)
	reader := accept(t, writer, ends[1], 0, 1)
	require.Eventually(t, ends[1].Arm, patience, time.Millisecond)
	assert.False(t, wakes(ends[1], 0))

	var written int
	for armed := false; !armed; armed = ends[0].Arm() && !wakes(ends[0], 50*time.Millisecond) {
		written += fill(t, writer, memory[written:])
	}
	require.Less(t, written, len(memory))
	assert.True(t, wakes(ends[1], patience))
	for start, into := time.Now(), make([]byte, 1<<20); !wakes(ends[0], 0); {
		require.Less(t, time.Since(start), patience)
		_, err := reader.Read(into)
		require.NoError(t, err)
	}
}

func TestOnlyAPeersLatestStreamIsAccepted(t *testing.T) {
	ends := open(t, 7, 7, 8)
	silent, err := net.Dial("tcp", ends[1].local.String())
	require.NoError(t, err)
	defer silent.Close()
	old, foreign := dial(t, ends[0], 1, 1), dial(t, ends[2], 1, 2)
	fill(t, old, []byte("old"))
	fill(t, foreign, []byte("foreign"))

	writer := dial(t, ends[0], 1, 2)
	reader := accept(t, writer, ends[1], 0, 2)
	assert.Nil(t, ends[1].Accept(0, 1))
	assert.Nil(t, ends[1].Accept(2, 2))
	assert.EqualValues(t, 1, ends[1].Report().Dropped)
	fill(t, writer, []byte("new"))
	require.True(t, wakes(ends[1], patience))
	heard := make([]byte, 16)
	n, err := reader.Read(heard)
	require.NoError(t, err)
	assert.Equal(t, "new", string(heard[:n]))
}

func TestAResetIsAnErrorAndNoSignal(t *testing.T) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, unix.SIGPIPE)
	defer signal.Stop(signals)
	ends, memory := open(t, 7, 7), make([]byte, 1<<20)
	for number := range uint32(200) {
		writer := dial(t, ends[0], 1, number)
		reader := accept(t, writer, ends[1], 0, number)
		closed := make(chan struct{})
		time.AfterFunc(time.Duration(number)*time.Microsecond, func() { reader.Close(); close(closed) })
		var err error
		for start := time.Now(); err == nil; _, err = writer.Write(memory) {
			require.Less(t, time.Since(start), patience)
		}
		<-closed
		writer.Close()
	}
	assert.Empty(t, signals)
}

func TestStreamsThatNobodyAcceptsAreBounded(t *testing.T) {
	const kept, extra = 128, 5
	ends := open(t, slices.Repeat([]proto.JobKey{7}, 2+kept+extra)...)
	for from := 2; from < len(ends); from++ {
		writer := dial(t, ends[from], 0, 1)
		for start, n := time.Now(), 0; n == 0; n, _ = writer.Write([]byte{1}) {
			require.Less(t, time.Since(start), patience)
		}
		ends[0].Accept(1, 1)
	}
	accept(t, dial(t, ends[1], 0, 1), ends[0], 1, 1)
	waiting := 0
	for from := range ends {
		if ends[0].Accept(from, 1) != nil {
			waiting++
		}
	}
	assert.Equal(t, kept-1, waiting)
}
