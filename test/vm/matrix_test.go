package vm

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/testing/vmtest"
)

const virtio = "virtio-net-pci"

var kernels = []string{"5.10", "6.1", "6.12", "7.3"}

// inGuest runs a subtest in a guest.
func inGuest(t *testing.T, guest vmtest.Guest, test func(*testing.T)) {
	t.Run(guest.Kernel+"/"+guest.NIC, func(t *testing.T) {
		guest.Run(t, func(t *testing.T) {
			// An emulated wire has no speed limit, and an emulated CPU is slow. QEMU's virtio-net waits while
			// a receive queue is full, but its igb drops the rest of a burst, pings and all.
			if guest.NIC == "igb" {
				configure(t, "cd /sys/class/net; for nic in eth*; do ethtool -G $nic rx 4096; done")
			}
			test(t)
		})
	})
}

func TestMatrix(t *testing.T) {
	for _, kernel := range kernels {
		for _, nic := range []string{virtio, "igb"} {
			inGuest(t, vmtest.Guest{Kernel: kernel, NIC: nic, Ports: 2}, func(t *testing.T) {
				t.Run("auto", func(t *testing.T) { each(t, allShapes, "eth0", auto) })
				t.Run("stopped", stopped)
				t.Run("killed", killed)
				t.Run("grant", grant)
				t.Run("xdp", func(t *testing.T) { each(t, allShapes, "eth0", linkXDP) })
				t.Run("vlan", vlan)
				t.Run("bond", bond)
			})
		}
	}
}

func TestOtherDrivers(t *testing.T) {
	for _, kernel := range []string{"5.10", "7.3"} {
		for _, nic := range []string{"vmxnet3", "e1000e"} {
			inGuest(t, vmtest.Guest{Kernel: kernel, NIC: nic}, func(t *testing.T) {
				t.Run("auto", func(t *testing.T) { auto(t, 3) })
				t.Run("xdp", func(t *testing.T) { linkXDP(t, 1) })
			})
		}
	}
}

type shape struct{ mtu, ranksPerHost int }

var (
	allShapes = []shape{{1500, 1}, {1500, 3}, {9000, 1}, {9000, 3}}
	twoShapes = []shape{{1500, 1}, {9000, 3}}
)

// each runs a job of each shape. devices lists an interface after those under it.
func each(t *testing.T, shapes []shape, devices string, run func(t *testing.T, ranksPerHost int)) {
	mtu := 1500
	setMTU := func(t *testing.T, wanted int) {
		if mtu != wanted {
			configure(t, fmt.Sprintf("for device in %s; do ip link set $device mtu %d; done", devices, wanted))
			mtu = wanted
		}
	}
	defer setMTU(t, mtu)
	for _, s := range shapes {
		t.Run(fmt.Sprintf("mtu%d-ppn%d", s.mtu, s.ranksPerHost), func(t *testing.T) {
			setMTU(t, s.mtu)
			run(t, s.ranksPerHost)
		})
	}
}

func auto(t *testing.T, ranksPerHost int) {
	undisturbed(t, func(*pinger) { startJob(t, ranksPerHost).finishes(byRing) })
	requireNothingAttached(t)
}

func linkXDP(t *testing.T, ranksPerHost int) {
	defer configure(t, "true") // Detaching may reset the link.
	startJob(t, ranksPerHost, "--link", "xdp").finishes(byXDP)
	requireNothingAttached(t)
}

func stopped(t *testing.T) {
	undisturbed(t, func(pings *pinger) {
		j := startJob(t, 1)
		j.floodStopped(pings)
		j.finishes(byRing)
	})
}

// killed leaves no process of a job the time to clean up.
func killed(t *testing.T) {
	j := startJob(t, 1)
	victims := processesOfJobs(t)
	require.GreaterOrEqual(t, len(victims), 5, "a launcher, two daemons and two ranks")
	for _, pid := range victims {
		require.NoError(t, syscall.Kill(pid, syscall.SIGSTOP))
	}
	for _, pid := range victims {
		_ = syscall.Kill(pid, syscall.SIGKILL) // It may have died with its parent.
	}
	eventually(t, "the job to die", func() bool { return j.hasEnded() && len(processesOfJobs(t)) == 0 })
	auto(t, 1)
}

// processesOfJobs returns every living process that is not the guest's own.
func processesOfJobs(t *testing.T) (pids []int) {
	paths, err := filepath.Glob("/proc/[0-9]*")
	require.NoError(t, err)
	for _, path := range paths {
		if program, _ := os.Readlink(path + "/exe"); strings.Contains(program, "xmpi") || strings.Contains(program, "worker") {
			pid, err := strconv.Atoi(filepath.Base(path))
			require.NoError(t, err)
			pids = append(pids, pid)
		}
	}
	return pids
}

func grant(t *testing.T) {
	// Linux 5.10 counts BPF maps as locked memory, and allows 64 KiB. This is what later kernels allow.
	require.NoError(t, unix.Setrlimit(unix.RLIMIT_MEMLOCK, &unix.Rlimit{Cur: 8 << 20, Max: 8 << 20}))
	host0.Run(t, "chgrp ann /usr/bin/xmpi-grant; setcap cap_net_admin,cap_net_raw,cap_bpf,cap_perfmon,cap_ipc_lock=ep /usr/bin/xmpi-grant")
	undisturbed(t, func(*pinger) {
		j := startJob(t, 1, "--ssh", "rsh -l ann")
		require.Equal(t, "ann", host0.Run(t, "for pid in $(pidof worker); do stat -c %%U /proc/$pid; done | uniq"))
		j.finishes(byRing)
	})
	requireNothingAttached(t)
}

func vlan(t *testing.T) {
	configure(t, `ip address del $addr dev eth0; ip link add vlan7 link eth0 up type vlan id 7; ip address add $addr dev vlan7`)
	defer configure(t, `ip link del vlan7; ip address add $addr dev eth0`)
	each(t, twoShapes, "eth0 vlan7", auto)
}

// bond spreads flows over both wires.
func bond(t *testing.T) {
	configure(t, `ip address del $addr dev eth0; ip link add bond7 up type bond mode balance-xor xmit_hash_policy layer3+4 miimon 100
		for nic in eth0 eth1; do ip link set $nic down; ip link set $nic master bond7; done
		ip address add $addr dev bond7
		until [ $(grep -c 'MII Status: up' /proc/net/bonding/bond7) = 3 ]; do sleep 0.1; done`)
	each(t, twoShapes, "bond7", auto)
}
