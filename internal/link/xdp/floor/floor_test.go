package floor

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/bpf"
	"github.com/xmpi-go/xmpi/internal/lab"
	"github.com/xmpi-go/xmpi/internal/link/xdp/xdptest"
)

func TestEachRoundIsOneFrameEachWay(t *testing.T) {
	for _, mode := range []bpf.Mode{bpf.Auto, bpf.Generic} {
		t.Run(string(mode), func(t *testing.T) { eachRoundIsOneFrameEachWay(t, xdptest.New(t, lab.Config{Queues: 1}, mode, 1)) })
	}
}

func eachRoundIsOneFrameEachWay(t *testing.T, job *xdptest.Job) {
	const rounds = 100
	followed := make(chan error)
	go func() {
		_, err := PingPong(job.Links[1], 0, false, 1024, rounds)
		followed <- err
	}()
	took, err := PingPong(job.Links[0], 1, true, 1024, rounds)
	require.NoError(t, err)
	require.NoError(t, <-followed)
	require.Positive(t, took)
	for _, l := range job.Links {
		socket := l.Socket()
		require.True(t, socket.Reserve(socket.Config().TransmitChunks, 0), "every chunk is back")
		require.False(t, socket.Reserve(socket.Config().TransmitChunks+1, 0), "and only once")
	}
}

func TestFailuresEndTheRun(t *testing.T) {
	defer func(usual time.Duration) { patience = usual }(patience)
	job := xdptest.New(t, lab.Config{}, bpf.Auto, 1)
	_, err := PingPong(job.Links[0], 1, true, 1600, 1)
	require.ErrorContains(t, err, "1600 bytes")

	patience = 20 * time.Millisecond
	for _, leads := range []bool{true, false} {
		_, err := PingPong(job.Links[0], 1, leads, 8, 1)
		require.ErrorIs(t, err, ErrTimeout)
	}
}
