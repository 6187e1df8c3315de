package bpf_test

import (
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/asm"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/bpf"
	"github.com/xmpi-go/xmpi/internal/testing/bpftest"
	"github.com/xmpi-go/xmpi/proto"
)

// build chooses one, before the programs are loaded.
type build = func(*bpf.Segments)

func inEachBuild(t *testing.T, test func(*testing.T, build)) {
	t.Run("best", func(t *testing.T) { test(t, func(*bpf.Segments) {}) })
	t.Run("basic", func(t *testing.T) { test(t, (*bpf.Segments).UseBasic) })
}

// The reader closes the ring whenever it is empty, so that it often does so in the midst of a reservation.
func TestASleeperMissesNothing(t *testing.T) {
	const writers, each, burst = 3, 1_000_000, 1000
	payload := strings.Repeat("x", 100)
	inEachBuild(t, func(t *testing.T, b build) {
		p, ring := load(t, here4, b)
		var group sync.WaitGroup
		var finished atomic.Int32
		defer group.Wait()
		for range writers {
			run := ebpf.RunOptions{Data: frame(t, here4, bulkPort, payload), Repeat: burst}
			group.Go(func() {
				defer finished.Add(1)
				blockSignals(t)
				for range each / burst {
					_, err := p.Ingress.Program().Run(&run)
					assert.NoError(t, err)
				}
			})
		}
		await := func(happened func() bool) {
			for !happened() && finished.Load() < writers {
				runtime.Gosched()
			}
		}
		var taken uint64
		for round, done := 0, false; !done; round++ {
			done = finished.Load() == writers
			ring.Open()
			if round%16 == 0 {
				await(func() bool { return ring.Port() != 0 })
			}
			for !ring.Sleep() {
				if port, got := take(ring); port != 0 {
					require.Equal(t, payload, got)
					taken++
				}
			}
			passed := ring.Passed()
			await(func() bool { return ring.Passed() > passed })
			if ring.Port() != 0 {
				require.Fail(t, "an entry came while the reader slept")
			}
		}
		require.Positive(t, taken)
		require.Positive(t, ring.Passed())
		require.EqualValues(t, writers*each, taken+ring.Passed())
	})
}

// blockSignals ends the goroutine's thread with it. A signal would start a repeated run afresh.
func blockSignals(t *testing.T) {
	runtime.LockOSThread()
	var all unix.Sigset_t
	all.Val[0] = ^all.Val[0]
	assert.NoError(t, unix.PthreadSigmask(unix.SIG_BLOCK, &all, nil))
}

func TestTheBasicBuildLeavesRequestsToTheEngine(t *testing.T) {
	p, ring := load(t, here4, (*bpf.Segments).UseBasic)
	require.False(t, p.Served())
	_, err := p.AddSegment(0, 4096)
	require.ErrorIs(t, err, bpf.ErrNotServed)

	request := string([]byte{proto.Version, byte(proto.FrameRequest)}) + greeting
	verdict, _ := p.Run(t, bpftest.XDP, frame(t, here4, fastPort, request), nil)
	require.Equal(t, bpftest.Redirected, verdict)
	p.Run(t, bpftest.TC, frame(t, here4, fastPort, request), nil)
	_, payload := take(ring)
	require.Equal(t, request, payload)
}

// The running kernel would take more, and a later compiler makes every atomic addition fetch.
func TestTheBasicBuildAsksNoMoreThanLinux5_10Has(t *testing.T) {
	for _, build := range bpf.BasicBuilds {
		spec, err := build()
		require.NoError(t, err)
		for name, program := range spec.Programs {
			for _, instruction := range program.Instructions {
				if op := instruction.OpCode; op.Class() == asm.StXClass && op.Mode() == asm.AtomicMode {
					require.Equal(t, asm.AddAtomic, op.AtomicOp(), name)
				}
				if instruction.IsBuiltinCall() {
					require.LessOrEqual(t, asm.BuiltinFunc(instruction.Constant), asm.FnRedirectPeer, name)
				}
			}
		}
	}
}
