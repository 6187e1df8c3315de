package bpf_test

import (
	"net/netip"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/bpf"
	"github.com/xmpi-go/xmpi/internal/testing/bpftest"
)

func TestARankLimitsWhatIsRedirected(t *testing.T) {
	p, ring := load(t, here4)
	verdict := func() bpftest.Verdict {
		verdict, _ := p.Run(t, bpftest.XDP, frame(t, here4, fastPort, greeting), nil)
		return verdict
	}
	ring.Redirection().Allow(2)
	require.Equal(t, []bpftest.Verdict{bpftest.Redirected, bpftest.Redirected, bpftest.Passed}, []bpftest.Verdict{verdict(), verdict(), verdict()})
	ring.Redirection().Allow(-1)
	require.Equal(t, bpftest.Passed, verdict())
	_, missed := ring.Redirection().MissedQueue()
	require.False(t, missed)

	ring.Redirection().Allow(1)
	ring.Redirection().Stop()
	require.Equal(t, bpftest.Passed, verdict())
	queue, missed := ring.Redirection().MissedQueue()
	require.True(t, missed)
	require.Zero(t, queue)
}

// As hv_netvsc's frames come by its virtual function.
func TestAFrameOfAnotherInterfaceIsNotRedirected(t *testing.T) {
	p := bpftest.Load(t)
	var err error
	p.Steering, err = bpf.LoadSteering(p.Segments, p.Ingress, 7, false)
	require.NoError(t, err)
	defer p.Steering.Close()
	p.AddRank(0, netip.AddrPortFrom(here4, fastPort), netip.AddrPortFrom(here4, bulkPort))
	verdict, _ := p.Run(t, bpftest.XDP, frame(t, here4, fastPort, greeting), nil)
	require.Equal(t, bpftest.Passed, verdict)
}
