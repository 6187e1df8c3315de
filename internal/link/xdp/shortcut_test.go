package xdp_test

import (
	"net"
	"os"
	"testing"
	"time"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/asm"
	"github.com/cilium/ebpf/link"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/bpf"
	"github.com/xmpi-go/xmpi/internal/lab"
	"github.com/xmpi-go/xmpi/internal/link/xdp"
	"github.com/xmpi-go/xmpi/internal/link/xdp/xdptest"
)

func awaitShortcut(tb testing.TB, host *xdp.Host, taken bool) {
	require.Eventually(tb, func() bool { return host.Shortcut() == taken }, 30*time.Second, time.Millisecond)
}

// offloaded returns a function that sends a datagram from host 0 to a port of host 1, and returns
// the error of waiting for it.
func (j job) offloaded(port uint16) func(size int, wait time.Duration) error {
	from, to := j.listen(0, 0), j.listen(1, port)
	setOption(j.tb, from, unix.UDP_SEGMENT, 1000)
	setOption(j.tb, to, unix.UDP_GRO, 1)
	return func(size int, wait time.Duration) error {
		datagram, got := randomize(make([]byte, size)), make([]byte, 1<<16)
		_, err := from.WriteToUDPAddrPort(datagram, j.port(1, port))
		require.NoError(j.tb, err)
		require.NoError(j.tb, to.SetReadDeadline(time.Now().Add(wait)))
		if size, err = to.Read(got); err == nil {
			require.Equal(j.tb, datagram, got[:size])
		}
		return err
	}
}

func TestBulkDatagramsRingOnceAndReachTheKernel(t *testing.T) {
	for _, config := range []lab.Config{{}, {IPv6: true}, {IPv6: true, Switch: true}} {
		j := newJob(t, config, 1)
		awaitShortcut(t, j.Hosts[0], !config.Switch)
		pass, sent := j.offloaded(xdptest.BulkPort+1), uint64(0)
		send := func() {
			for _, size := range []int{4, 60000} {
				require.NoError(t, pass(size, time.Minute))
				sent++
				require.Equal(t, sent, j.Links[1].BulkBell().Load())
			}
		}
		send()
		require.Equal(t, config.Switch, j.Links[1].BulkCopied())
		require.NoError(t, j.Hosts[0].Close()) // the sender no longer marks
		send()
		require.Zero(t, j.Links[0].BulkBell().Load())
	}
}

func TestOnlyDatagramsForRanksTakeTheShortcut(t *testing.T) {
	j := newJob(t, lab.Config{}, 1)
	awaitShortcut(t, j.Hosts[0], true)
	pass := j.offloaded(9999)
	const datagrams = 50
	for range datagrams {
		require.NoError(t, pass(60000, time.Minute))
	}
	seen, err := j.Hosts[1].Counters()
	require.NoError(t, err)
	require.GreaterOrEqual(t, seen.Other, uint64(datagrams))
}

func TestShortcutFollowsTheOtherEndAndPassesNoFilter(t *testing.T) {
	j := newJob(t, lab.Config{}, 1)
	awaitShortcut(t, j.Hosts[0], true)
	pass, machine := j.offloaded(xdptest.BulkPort+1), j.Lab.Hosts[1]
	require.NoError(t, pass(60000, time.Minute))

	const drop = 1
	filter, err := ebpf.NewProgram(&ebpf.ProgramSpec{
		Name: "xmpi_steer", Type: ebpf.XDP, Instructions: asm.Instructions{asm.Mov.Imm(asm.R0, drop), asm.Return()},
	})
	require.NoError(t, err)
	defer filter.Close()
	require.NoError(t, j.Hosts[1].Close())
	var filtering link.Link
	require.NoError(t, machine.Do(func() error {
		device, err := net.InterfaceByName(machine.Interfaces[0])
		if err == nil {
			filtering, err = link.AttachXDP(link.XDPOptions{Program: filter, Interface: device.Index, Flags: link.XDPGenericMode})
		}
		return err
	}))
	require.ErrorIs(t, pass(60000, 50*time.Millisecond), os.ErrDeadlineExceeded)
	awaitShortcut(t, j.Hosts[0], false)
	require.ErrorIs(t, pass(60000, 50*time.Millisecond), os.ErrDeadlineExceeded)
	require.False(t, j.Hosts[0].Shortcut())
	require.NoError(t, filtering.Close())

	var later *xdp.Host
	require.NoError(t, machine.Do(func() (err error) { later, err = xdp.Attach(machine.Interfaces[0], bpf.Auto); return err }))
	defer later.Close()
	awaitShortcut(t, j.Hosts[0], true)
	awaitShortcut(t, later, true)
}
