package main

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/lab"
	"github.com/xmpi-go/xmpi/internal/lab/labtest"
)

func TestSSH(t *testing.T) {
	c := newCluster(t, lab.Config{Hosts: 4})
	c.allowSudo("ALL")
	c.sshd(1, 2)
	doomed := c.sshd(3)

	t.Run("three hosts with sudo", func(t *testing.T) {
		c := c.in(t)
		c.write("hosts", "\ufeff# ours\r\nhost1 slots=2\r\n\r\n\tann@host2.lab.test:1\r\n"+c.Hosts[3].Addrs[0].String())
		j := c.xmpiRun("ann", "--link xdp --xdp-mode generic -f "+c.dir+"/hosts", rank, "ring").ends(0)
		require.Equal(t, ringLines(userID, "host1 xdp+udp+shm", "host1 xdp+udp+shm", "host2 xdp+udp", "host3 xdp+udp"), j.lines())
		require.Empty(t, j.err.String())
		require.Empty(t, labtest.Attached(t, c.Hosts[1]))
	})
	t.Run("byte for byte through tcsh", func(t *testing.T) {
		j := c.in(t).xmpiRun("ann", "-H bob@host1 --", "sh", "-c", `printf '%s|' "$V" "$USER" "$@"; cat`, "sh", awkward, "")
		j.Env, j.Stdin = append(j.Env, "V="+awkward, "USER=ann"), strings.NewReader("\x00\n~.\n"+awkward)
		require.Equal(t, awkward+"|bob|"+awkward+"||\x00\n~.\n"+awkward, j.ends(0).out.String())
	})
	t.Run("as the caller of sudo", func(t *testing.T) {
		j := c.in(t).as("ann", "sudo -n "+launcher+" -H host0,host1", rank, "ring").ends(0)
		require.Equal(t, ringLines(userID, "host0 xdp+udp", "host1 xdp+udp"), j.lines())
	})
	t.Run("without privilege", func(t *testing.T) {
		j := c.in(t).xmpiRun("bob", "-H host1,host2", rank, "ring").ends(0, "using udp", "needs privilege")
		require.Equal(t, ringLines(otherID, "host1 udp", "host2 udp"), j.lines())
		require.Equal(t, 1, strings.Count(j.err.String(), "\n"))
		c.in(t).xmpiRun("bob", "-H host1,host2 --link xdp", rank, "ring").ends(125, "needs privilege")
	})
	t.Run("a missing program", func(t *testing.T) {
		c.in(t).xmpiRun("ann", "-H host0,host1 -n 1 sleep 100 : -n 1 absent").ends(127, "rank 1 on host1", "absent")
	})
	t.Run("ssh would prompt", func(t *testing.T) {
		c.in(t).xmpiRun("ann", "-H host1,stranger@host2", "true").ends(125, "cannot start on host2", "Permission denied")
	})
	t.Run("ssh hangs", func(t *testing.T) {
		var silent net.Listener
		require.NoError(t, c.Hosts[1].Do(func() (err error) {
			silent, err = net.Listen("tcp", ":2222")
			return err
		}))
		defer silent.Close()
		c.in(t).xmpiRun("ann", "--start-timeout 0.3 -H host1 --ssh", "ssh -o 'Port 2222'", "true").ends(125, "host1", "no answer in 300ms")
	})
	t.Run("the launcher is killed", func(t *testing.T) {
		j := c.in(t).xmpiRun("ann", "-H host1,host2", "sh", "-c", daemons+`exec "$0" wait`, rank).start().awaitOutput("waiting", 2)
		require.Len(t, labtest.Attached(t, c.Hosts[1]), 1)
		require.NotContains(t, c.shell(1, "ip link"), "xdp", "auto attaches no XDP program")
		require.NoError(t, j.Process.Signal(syscall.SIGKILL))
		j.ends(-1)
		eventually(t, "the program to go", func() bool { return len(labtest.Attached(t, c.Hosts[1])) == 0 })
	})
	t.Run("a host is lost", func(t *testing.T) {
		j := c.in(t).xmpiRun("ann", "-H host1,host3", rank, "wait").start().awaitOutput("waiting", 2)
		require.NoError(t, doomed.Process.Kill())
		j.ends(123, "lost host host3")
	})
}

// in returns the same cluster for a subtest.
func (c *cluster) in(t *testing.T) *cluster {
	view := *c
	view.t = t
	return &view
}

func TestTheLauncherCopiesItself(t *testing.T) {
	c := newCluster(t, lab.Config{Hosts: 4})
	c.allowSudo("ALL")
	// The hosts' /tmp hides the test's own files, which come back by way of /mnt.
	hide := fmt.Sprintf("mount -n --bind %s /mnt; mount -n -t tmpfs -o %%s tmpfs /tmp; mount -n -t tmpfs -o %%s tmpfs /var/tmp\n"+
		"mkdir -p %[1]s; mount -n --bind /mnt %[1]s; mount -n -t tmpfs tmpfs %s\n", bin, filepath.Dir(launcher))
	older := fmt.Sprintf("printf '#!/bin/sh\\necho xmpi-run v0.0.0\\n' >%s; chmod +x %[1]s", launcher)
	c.setup[1] = fmt.Sprintf(hide, "rw", "rw") + older
	c.setup[2] = fmt.Sprintf(hide, "noexec", "size=64k")
	c.setup[3] = fmt.Sprintf(hide, "noexec", "size=64k") + "mount -n -t tmpfs -o noexec tmpfs /dev/shm; mount -n -t tmpfs -o ro tmpfs " + c.dir + "/ann"
	c.sshd(1, 2, 3)

	j := c.xmpiRun("ann", "-H host1,host2", "sh", "-c", `find /tmp /var/tmp ~ -maxdepth 1 -name 'xmpi-run.*'; exec "$0" ring`, rank).ends(0)
	require.Equal(t, ringLines(userID, "host1 xdp+udp", "host2 xdp+udp"), j.lines())

	// Only the launcher's host has the C library.
	c.setup[0] = fmt.Sprintf("mount -n -t tmpfs tmpfs /mnt; install -D %s /mnt/bin/xmpi-run; install -D /dev/null /mnt/lib/libxmpi.so", launcher)
	j = c.as("ann", "/mnt/bin/xmpi-run -H host0,host1", "sh", "-c", `echo "$PMI_RANK:${LD_PRELOAD%%:*}"`).ends(0)
	require.Equal(t, []string{"0:/mnt/lib/libmpi.so.12", "1:"}, j.lines())

	c.xmpiRun("ann", "-H host1,host3", "true").ends(125, "cannot start on host3", "no temporary directory")
}

func TestPrivilegeThroughXMPIGrant(t *testing.T) {
	c := newCluster(t, lab.Config{Hosts: 3})
	c.allowSudo("/usr/local/bin/xmpi-grant")
	c.installGrant(true, 0)
	c.installGrant(false, 1)
	c.sshd(1)
	j := c.xmpiRun("ann", "-H host0,host1 --link xdp", rank, "ring").ends(0)
	require.Equal(t, ringLines(userID, "host0 xdp+udp", "host1 xdp+udp"), j.lines())

	c.allowSudo("")
	j = c.xmpiRun("ann", "-H host0,host1", rank, "ring").ends(0, "host1: using udp")
	require.Equal(t, ringLines(userID, "host0 xdp+udp", "host1 udp"), j.lines())
	j = c.xmpiRun("bob", "-H host0,host1", rank, "ring").ends(0, fmt.Sprint("is not in group ", groupID))
	require.Equal(t, ringLines(otherID, "host0 udp", "host1 udp"), j.lines())

	c.as("ann", "xmpi-grant id").ends(1, "xmpi-run starts this program itself")
	c.setup[0] += "install " + launcher + " /usr/local/bin; setcap cap_net_admin=ep /usr/local/bin/xmpi-run"
	c.as("ann", "xmpi-run id").ends(125, "give them to xmpi-grant")
}

func TestVersion(t *testing.T) {
	require.Regexp(t, `^xmpi-run \S+\n$`, xmpiRun(t, "--version").ends(0).out.String())
	manual, err := os.ReadFile("../../docs/xmpi-run.md")
	require.NoError(t, err)
	for line := range strings.Lines(xmpiRun(t, "--help").ends(0).out.String()) {
		if strings.HasPrefix(line, "  -") {
			require.Contains(t, string(manual), "`"+strings.Fields(line)[0], "the manual lacks an option")
		}
	}
}
