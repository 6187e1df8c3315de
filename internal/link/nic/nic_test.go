package nic_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/vishvananda/netlink"

	"github.com/xmpi-go/xmpi/internal/lab"
	"github.com/xmpi-go/xmpi/internal/lab/labtest"
	"github.com/xmpi-go/xmpi/internal/link/nic"
)

func TestZeroCopyIsTriedOnlyWhereItIsSafe(t *testing.T) {
	offered := nic.Features{Known: true, Redirect: true, ZeroCopy: true}
	for name, c := range map[string]struct {
		device nic.Device
		want   bool
	}{
		"offered":                   {nic.Device{Driver: "igb", MTU: 1500, Features: offered}, true},
		"the kernel does not tell":  {nic.Device{Driver: "ixgbe", MTU: 1500}, true},
		"not offered":               {nic.Device{Driver: "igb", MTU: 1500, Features: nic.Features{Known: true, Redirect: true}}, false},
		"the longest that fits":     {nic.Device{Driver: "ice", MTU: 3046, Features: offered}, true},
		"frames that would be lost": {nic.Device{Driver: "ice", MTU: 3047, Features: offered}, false},
		"bad headers":               {nic.Device{Driver: "virtio_net", MTU: 1500, Features: offered}, false},
	} {
		require.Equal(t, c.want, c.device.MayZeroCopy(), name)
	}
}

func TestAwaitCarrierWaits(t *testing.T) {
	hosts := labtest.New(t, lab.Config{Queues: 3})
	host := hosts.Hosts[0]
	setLink := func(set func(netlink.Link) error) error {
		return host.Do(func() error { return set(&netlink.Device{LinkAttrs: netlink.LinkAttrs{Name: "eth0"}}) })
	}
	var device nic.Device
	var losses uint32
	require.NoError(t, host.Do(func() (err error) {
		device, err = nic.Inspect("eth0")
		losses = device.CarrierLosses()
		return err
	}))
	require.Equal(t, []any{"veth", 3, 3, false}, []any{device.Driver, device.Queues, device.RSSQueues, device.AttachesQuietly()})

	require.NoError(t, setLink(netlink.LinkSetDown))
	raised := make(chan error)
	require.NoError(t, host.Do(func() error {
		require.False(t, device.HasCarrier())
		go func() { raised <- setLink(netlink.LinkSetUp) }()
		err := device.AwaitCarrier()
		require.Equal(t, losses+1, device.CarrierLosses())
		require.True(t, device.HasCarrier())
		return err
	}))
	require.NoError(t, <-raised)
}

func TestHardwareIsAtTheBottom(t *testing.T) {
	require.NoError(t, labtest.New(t, lab.Config{Rails: 3}).Hosts[0].Do(func() error {
		bridge := &netlink.Bridge{LinkAttrs: netlink.NewLinkAttrs()}
		bridge.Name = "br0"
		require.NoError(t, netlink.LinkAdd(bridge))
		for _, name := range []string{"eth0", "eth2"} {
			require.NoError(t, netlink.LinkSetMaster(&netlink.Device{LinkAttrs: netlink.LinkAttrs{Name: name}}, bridge))
		}
		for name, want := range map[string][]string{"eth1": {"eth1"}, "br0": {"eth0", "eth2"}} {
			device, err := nic.Inspect(name)
			require.NoError(t, err)
			var got []string
			for _, lower := range device.Hardware() {
				got = append(got, lower.Name)
			}
			require.ElementsMatch(t, want, got)
		}
		return nil
	}))
}
