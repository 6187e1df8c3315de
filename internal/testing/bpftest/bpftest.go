// Package bpftest loads the BPF programs for tests that run them on frames by hand.
package bpftest

import (
	"net"
	"net/netip"
	"os"
	"testing"

	"github.com/cilium/ebpf"
	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/bpf"
	"github.com/xmpi-go/xmpi/internal/lab"
	"github.com/xmpi-go/xmpi/internal/lab/labtest"
	"github.com/xmpi-go/xmpi/xsk"
)

// Hook names one of the two programs.
type Hook string

// The hooks.
const (
	XDP Hook = "xdp"
	TC  Hook = "tc"
)

// Hooks lists both.
var Hooks = []Hook{XDP, TC}

// Verdict is what a program did with a frame, in the same words for both.
type Verdict string

// The verdicts. The tc program has no verdict of its own for a frame that it has put in a ring.
const (
	Passed     Verdict = "passed"
	Dropped    Verdict = "dropped"
	Answered   Verdict = "answered"
	Redirected Verdict = "redirected"
)

// MAC is the address that a frame must have to be for this host.
var MAC = make(net.HardwareAddr, 6)

// loopback is the interface that the kernel says a frame has come by.
const loopback = 1

// Programs are attached nowhere. Frames arrive on queue 0 of two.
type Programs struct {
	*bpf.Segments
	Ingress  *bpf.Ingress
	Steering *bpf.Steering

	tb     testing.TB
	socket *os.File
}

// Load loads both programs, with a table that prepare has seen. All is closed when the test ends.
func Load(tb testing.TB, prepare ...func(*bpf.Segments)) *Programs {
	tb.Helper()
	var handle *xsk.Handle
	require.NoError(tb, labtest.New(tb, lab.Config{}).Hosts[0].Do(func() (err error) {
		handle, err = xsk.Create(xsk.Config{Geometry: xsk.Geometry{ChunkSize: 2048, ReceiveChunks: 2, TransmitChunks: 2}})
		return err
	}))
	tb.Cleanup(func() { handle.Close() })
	segments, err := bpf.NewSegments()
	require.NoError(tb, err)
	tb.Cleanup(func() { segments.Close() })
	for _, f := range prepare {
		f(segments)
	}
	ingress, err := bpf.LoadIngress(segments)
	require.NoError(tb, err)
	tb.Cleanup(func() { ingress.Close() })
	steering, err := bpf.LoadSteering(segments, ingress, loopback, false)
	require.NoError(tb, err)
	tb.Cleanup(func() { steering.Close() })
	return &Programs{segments, ingress, steering, tb, handle.Socket}
}

// AddRank gives a rank with these ports a queue and a ring, which is closed.
func (p *Programs) AddRank(queue int, fast, bulk netip.AddrPort) *bpf.Ring {
	socket, err := p.Steering.AddSocket(p.socket, fast)
	require.NoError(p.tb, err)
	file, err := p.Ingress.AddRing(fast, bulk)
	require.NoError(p.tb, err)
	defer file.Close()
	ring, err := bpf.MapRing(file)
	require.NoError(p.tb, err)
	p.tb.Cleanup(func() { require.NoError(p.tb, ring.Close()) })
	ring.Redirection().Watch(fast.Port())
	ring.Redirection().Start(socket, queue)
	ring.Redirection().Allow(1 << 30)
	return ring
}

// Run returns the verdict on a frame, and the frame as the program left it. context is nil, or that of
// the tc program.
func (p *Programs) Run(t require.TestingT, hook Hook, frame []byte, context any) (Verdict, []byte) {
	program, verdicts := p.Steering.Program(), map[uint32]Verdict{1: Dropped, 2: Passed, 3: Answered, 4: Redirected}
	if hook == TC {
		program, verdicts = p.Ingress.Program(), map[uint32]Verdict{2: Dropped, 1<<32 - 1: Passed, 7: Answered}
	}
	run := ebpf.RunOptions{Data: frame, DataOut: make([]byte, 4096), Context: context}
	code, err := program.Run(&run)
	require.NoError(t, err)
	require.Contains(t, verdicts, code)
	return verdicts[code], run.DataOut
}
