package vm

import (
	"fmt"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/testing/vmtest"
)

// oneQueue has the host's traffic share the rank's queue, which every frame then reaches.
const oneQueue = "ethtool -L eth0 combined 1"

// tenBoots is for drivers whose faults depend on the boot.
func tenBoots(t *testing.T, guest vmtest.Guest, test func(*testing.T)) {
	for boot := range 10 {
		t.Run(fmt.Sprint("boot", boot), func(t *testing.T) { guest.Run(t, test) })
	}
}

// sharesItsQueue runs a job that attaches XDP, which may reset the link. From then on it must do no harm.
func sharesItsQueue(t *testing.T, mode string) {
	configure(t, oneQueue)
	j := startJob(t, 1, "--link", "xdp")
	undisturbed(t, func(pings *pinger) {
		requireTCP(t)
		j.floodStopped(pings)
	})
	j.finishesByXDP(mode)
	requireNothingAttached(t)
}

func TestZeroCopy(t *testing.T) {
	tenBoots(t, vmtest.Guest{Kernel: "7.3", NIC: "igb"}, func(t *testing.T) { sharesItsQueue(t, byZeroCopy) })
}

// With iommu_platform the driver offers zero-copy, which sends garbage on some boots.
func TestVirtioStaysInCopyMode(t *testing.T) {
	guest := vmtest.Guest{Kernel: "7.3", NIC: virtio + ",iommu_platform=on,disable-legacy=on"}
	tenBoots(t, guest, func(t *testing.T) { sharesItsQueue(t, byCopy) })
}

func TestAttach(t *testing.T) {
	for _, c := range []struct{ kernel, nic, options, mode string }{
		{"5.10", "igb", "", byCopy},
		{"6.12", virtio, "", byCopy},
		{"7.3", "igb", "--zero-copy", byZeroCopy},
	} {
		inGuest(t, vmtest.Guest{Kernel: c.kernel, NIC: c.nic}, func(t *testing.T) {
			if c.nic == "igb" { // One queue would get the frames of both jobs.
				configure(t, "ethtool -N eth0 rx-flow-hash udp4 sdfn")
			}
			var attached []*process
			for _, host := range vmtest.Hosts {
				p := startProcess(t, host.Command("exec xmpi-attach %s eth0", c.options))
				p.await("\n", 1)
				require.Equal(t, "1", host.Run(t, "cat /sys/class/net/eth0/carrier"))
				attached = append(attached, p)
			}
			configure(t, "true")
			twoJobs := func(*pinger) {
				first, second := startJob(t, 1), startJob(t, 1)
				first.goesOn().finishesByXDP(c.mode)
				second.goesOn().finishesByXDP(byNative) // Zero-copy takes a queue that the first may have.
			}
			if c.mode == byZeroCopy { // A queue restarts for each rank, and may lose a ping.
				before := settings(t)
				twoJobs(nil)
				require.Equal(t, before, settings(t))
			} else {
				undisturbed(t, twoJobs)
			}
			for _, p := range attached {
				p.end(syscall.SIGTERM)
			}
			requireNothingAttached(t)
		})
	}
}

func TestSystemdAttachesAtBoot(t *testing.T) {
	const unit = "xmpi-attach@eth0.service"
	vmtest.Guest{Kernel: "6.12", NIC: virtio, Unit: unit}.Run(t, func(t *testing.T) {
		require.Equal(t, "active", host0.Run(t, "systemctl is-active %s || systemctl status %[1]s", unit))
		other := startProcess(t, host1.Command("exec xmpi-attach eth0"))
		other.await("\n", 1)
		configure(t, "true")
		undisturbed(t, func(*pinger) { startJob(t, 1).goesOn().finishesByXDP(byCopy) })
		other.end(syscall.SIGTERM)

		require.Contains(t, host0.Run(t, "ip link show eth0"), "xdp")
		host0.Run(t, "systemctl stop %s", unit)
		require.Equal(t, "success", host0.Run(t, "systemctl show --value -p Result %s", unit))
		require.NotContains(t, host0.Run(t, "ip link show eth0"), "xdp")
	})
}
