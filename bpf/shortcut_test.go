package bpf

import (
	"net"
	"testing"
	"time"

	"github.com/cilium/ebpf"
	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/lab"
	"github.com/xmpi-go/xmpi/internal/lab/labtest"
)

func TestShortcutHoldsTheProgramOfAKilledOwner(t *testing.T) {
	hosts := labtest.New(t, lab.Config{}).Hosts
	on := func(host int, f func(ifindex int) error) error {
		return hosts[host].Do(func() error {
			device, err := net.InterfaceByName(hosts[host].Interfaces[0])
			if err != nil {
				return err
			}
			return f(device.Index)
		})
	}
	load := func() (*Steering, ebpf.ProgramID) {
		s, err := Load(1, false)
		require.NoError(t, err)
		t.Cleanup(func() { _ = s.Close() })
		info, err := s.Program().Info()
		require.NoError(t, err)
		id, _ := info.ID()
		return s, id
	}
	attach := func(host int, s *Steering) error {
		return on(host, func(ifindex int) error { return s.Attach(ifindex, Generic) })
	}
	var shortcut *Shortcut
	take := func(host int, s *Steering, other ebpf.ProgramID) error {
		return on(host, func(ifindex int) (err error) { shortcut, err = s.TakeShortcut(ifindex, other); return err })
	}

	survivor, survivorID := load()
	victim, victimID := load()
	successor, _ := load()
	require.NoError(t, attach(0, survivor))
	require.NoError(t, attach(1, victim))
	require.ErrorIs(t, take(1, victim, survivorID), ErrNoShortcut, "its bells would not ring yet")
	require.NoError(t, take(0, survivor, victimID))
	require.False(t, shortcut.Abandoned())

	for _, attached := range victim.links { // all that the end of a process does
		require.NoError(t, attached.Close())
	}
	require.Eventually(t, shortcut.Abandoned, time.Minute, time.Millisecond)
	require.ErrorIs(t, attach(1, successor), ErrOccupied)
	require.NoError(t, shortcut.Close())
	require.NoError(t, attach(1, successor))
}
