package main

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/lab"
	"github.com/xmpi-go/xmpi/internal/lab/labtest"
)

func (c *cluster) attach(host int, args ...string) *job {
	j := newJob(c.t, exec.Command(filepath.Join(bin, "xmpi-attach"), args...))
	j.starter = c.Hosts[host].Start
	return j
}

func requireByXDP(t *testing.T, stats string) {
	t.Helper()
	require.Len(t, regexp.MustCompile(`xdp +0 +native, copy`).FindAllString(stats, -1), 2, stats)
	require.Len(t, regexp.MustCompile(` [1-9][\d.]*% of frames from the network came through AF_XDP`).FindAllString(stats, -1), 2, stats)
}

func TestJobsShareAnAdministratorsProgram(t *testing.T) {
	c := pair(t, lab.Config{Native: true})
	var holders []*job
	for host := range 2 {
		holders = append(holders, c.attach(host, "eth0").start())
		holders[host].awaitOutput("eth0: attached", 1)
	}
	held := labtest.Attached(t, c.Hosts[0])
	c.attach(0, "eth0").ends(1, "another xmpi-attach holds it")

	first := c.xmpiRun("ann", "-H host0,host1 --stats", rank, "hold")
	input, err := first.StdinPipe()
	require.NoError(t, err)
	first.start().awaitOutput("xdp+udp", 2)
	requireByXDP(t, c.ring("--stats --link xdp").ends(0).err.String())
	input.Close()
	requireByXDP(t, first.ends(0).err.String())
	require.Equal(t, held, labtest.Attached(t, c.Hosts[0]))

	// A job outlives the holder, and is not held up by one that has stopped.
	last := c.xmpiRun("ann", "-H host0,host1", rank, "hold")
	input, err = last.StdinPipe()
	require.NoError(t, err)
	last.start().awaitOutput("xdp+udp", 2)
	require.NoError(t, holders[0].Process.Signal(syscall.SIGTERM))
	holders[0].ends(0)
	input.Close()
	last.ends(0)
	require.Empty(t, labtest.Attached(t, c.Hosts[0]))
	require.NoError(t, holders[1].Process.Signal(syscall.SIGSTOP))
	require.Equal(t, pairOverXDP, c.ring("").ends(0).lines())
}

func TestAttachRefusals(t *testing.T) {
	c := pair(t, lab.Config{})
	c.shell(0, "ip link add br0 type bridge")
	c.attach(0).ends(2, "name one interface")
	c.attach(0, "eth9").ends(1, "eth9")
	c.attach(0, "br0").ends(1, "jobs use the receive ring")
	c.as("ann", filepath.Join(bin, "xmpi-attach")+" eth0").ends(1, "use sudo")
}

func TestLinkXDPSaysWhatItCosts(t *testing.T) {
	c := pair(t, lab.Config{})
	c.ring("--link xdp").ends(0, "eth0: generic XDP has a cost: every packet that arrives is copied and misses GRO")
}
