package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/host/cpu"
	"github.com/xmpi-go/xmpi/internal/lab"
	"github.com/xmpi-go/xmpi/internal/lab/labtest"
	"github.com/xmpi-go/xmpi/internal/launch"
)

func TestLinksOnOneHost(t *testing.T) {
	here, err := os.Hostname()
	require.NoError(t, err)
	for options, links := range map[string]string{"": "shm", "--link shm": "shm", "--link udp": "udp", "-H localhost,127.0.0.1": "shm"} {
		j := xmpiRun(t, options+" -n 2", rank, "ring").ends(0)
		require.Equal(t, ringLines(os.Getuid(), here+" "+links, here+" "+links), j.lines(), options)
		require.Empty(t, j.err.String())
	}
}

func TestLinksInTheLab(t *testing.T) {
	labtest.Require(t)
	for options, ranks := range map[string][]string{
		"--lab 2":                                 {"host0 xdp+udp", "host1 xdp+udp"},
		"--lab 2 --link xdp --xdp-mode native":    {"host0 xdp+udp", "host1 xdp+udp"},
		"--lab 2 -n 3":                            {"host0 xdp+udp+shm", "host0 xdp+udp+shm", "host1 xdp+udp"},
		"--lab 2 -n 3 --link udp --map-by node":   {"host0 udp", "host1 udp", "host0 udp"},
		"--lab 2 --lab-ipv6 --lab-rails 2":        {"host0 xdp+udp+xdp+udp", "host1 xdp+udp+xdp+udp"},
		"--lab 2 --lab-rails 2 --iface eth1":      {"host0 xdp+udp", "host1 xdp+udp"},
		"--lab 2 --lab-loss 10 --lab-corrupt 2%":  {"host0 xdp+udp", "host1 xdp+udp"},
		"--lab 2 --lab-mtu 9000 --lab-rate 1gbit": {"host0 xdp+udp", "host1 xdp+udp"},
	} {
		j := xmpiRun(t, options, rank, "ring").ends(0)
		require.Equal(t, ringLines(0, ranks...), j.lines(), options)
		require.Empty(t, j.err.String(), options)
	}
}

func TestRanksBeyondTheQueues(t *testing.T) {
	labtest.Require(t)
	j := xmpiRun(t, "--lab 2 --lab-queues 1 -n 4", rank, "ring").ends(0)
	require.Equal(t, ringLines(0, "host0 xdp+udp+shm", "host0 ring+udp+shm", "host1 xdp+udp+shm", "host1 ring+udp+shm"), j.lines())
	require.Empty(t, j.err.String())

	xmpiRun(t, "--lab 2 --lab-queues 1 -n 3 --link xdp", rank, "ring").ends(125, "no AF_XDP for rank 1", "ethtool -L")
}

func TestFurtherLinks(t *testing.T) {
	require.Equal(t, []string{"shm", "shm"}, xmpiRun(t, "-n 2", rank, "device").ends(0).lines())
	labtest.Require(t)
	require.Equal(t, []string{"ring+udp", "ring+udp"}, xmpiRun(t, "--lab 2 --lab-queues 1", rank, "device").ends(0).lines())
	require.Equal(t, []string{"xdp+udp", "xdp+udp"}, xmpiRun(t, "--lab 2 --lab-queues 2", rank, "device").ends(0).lines())
}

func TestManyHosts(t *testing.T) {
	labtest.Require(t)
	require.Empty(t, xmpiRun(t, "--lab 16 -n 64", rank, "barrier").ends(0).err.String())
}

func TestPlainProgramsCostNoXDP(t *testing.T) {
	labtest.Require(t)
	need(t, "ip")
	j := xmpiRun(t, "--lab 2 -n 2 --link xdp", "sh", "-c", "hostname; ip link | grep -c xdp; true").ends(0)
	require.Equal(t, []string{"0", "0", "host0", "host1"}, j.lines())
}

func TestStats(t *testing.T) { onEachPath(t, "frames", testStats) }

func testStats(t *testing.T, options string) {
	labtest.Require(t)
	path := filepath.Join(t.TempDir(), "stats.json")
	xmpiRun(t, options+" --lab 2 --lab-queues 1 --stats --stats-json "+path, rank, "ring").ends(0, "retransmits", "came through AF_XDP")
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	var stats launch.Stats
	require.NoError(t, json.Unmarshal(text, &stats))
	require.Len(t, stats.Ranks, 2)
	for number, r := range stats.Ranks {
		require.Equal(t, fmt.Sprint("host", number), r.Host)
		if options == "" {
			require.Equal(t, "AF_XDP out, ring in", r.Links[0].Mode)
			require.Zero(t, r.XDPShare)
			require.Positive(t, r.RingShare)
		} else {
			require.Equal(t, "generic, copy", r.Links[0].Mode)
			require.Positive(t, r.XDPShare)
		}
		require.Greater(t, r.Links[0].BytesReceived+r.Links[1].BytesReceived, uint64(300_000))
	}
}

func TestBinding(t *testing.T) {
	cores, err := cpu.Allowed(0)
	require.NoError(t, err)
	if len(cores) < 2 || cpu.Usable(len(cores)) < len(cores) {
		t.Skip("needs two cores and no quota")
	}
	masks := func(options string) map[string]bool {
		seen := map[string]bool{}
		for _, line := range xmpiRun(t, options, "grep", "Cpus_allowed_list", "/proc/self/status").ends(0).lines() {
			seen[line] = true
		}
		return seen
	}
	unbound := masks("-n 1")
	require.Len(t, masks("-n 2"), 2)
	require.Equal(t, unbound, masks("-n 2 --bind-to none"))
	require.Equal(t, unbound, masks(fmt.Sprint("-n ", len(cores)+1)))
	labtest.Require(t)
	require.Len(t, masks("--lab 2"), 2, "lab hosts share the machine's cores")
	require.Equal(t, masks("--lab 2"), masks(fmt.Sprint("--lab 2 -n ", len(cores)+1)), "and keep to their own, however many ranks they have")
}

func TestUnderSudoRanksAreTheCaller(t *testing.T) {
	labtest.Require(t)
	dir := filepath.Join(sharedDir(t), "out")
	j := xmpiRun(t, "--lab 2 --output-dir "+dir, "sh", "-c", `grep -E 'CapPrm|CapAmb' /proc/self/status >/dev/stderr; exec "$0" ring`, rank)
	j.Env = append(j.Env, "SUDO_UID=65534", "SUDO_GID=65534", "SUDO_USER=nobody")
	j.ends(0)
	require.Equal(t, "1 host1 uid=65534 xdp+udp\n", readFile(t, dir, "rank1.out"))
	require.Equal(t, "CapPrm:\t0000000000000000\nCapAmb:\t0000000000000000\n", readFile(t, dir, "rank1.err"))
	info, err := os.Stat(filepath.Join(dir, "rank0.out"))
	require.NoError(t, err)
	require.EqualValues(t, 65534, info.Sys().(*syscall.Stat_t).Uid)
}

func TestWithoutRoot(t *testing.T) {
	labtest.Require(t)
	asNobody := func(j *job) *job {
		j.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		return j
	}
	require.Len(t, asNobody(xmpiRun(t, "-n 4", rank, "ring")).ends(0).lines(), 4)
	asNobody(limited(t, "-n 1024", "-n 256", rank, "wide")).ends(0)
	asNobody(xmpiRun(t, "--lab 2", "true")).ends(125, "sudo")
}

func TestRootIsToldWhichCapabilityItLacks(t *testing.T) {
	host := labtest.New(t, lab.Config{}).Hosts[0]
	need(t, "setpriv")
	twoHosts := []string{"--ssh", `sh -c 'eval "$@"'`, "-H", "a,b"}
	for _, c := range []struct {
		dropped string
		options []string
		status  int
		says    string
	}{
		{"-sys_admin", []string{"--lab", "2"}, 125, "the lab needs privilege, and root lacks CAP_SYS_ADMIN"},
		{"-sys_admin,-bpf,-ipc_lock", twoHosts, 0, "using udp .*: it needs privilege, and root lacks CAP_BPF, CAP_IPC_LOCK"},
		{"-net_raw", append(twoHosts, "--link", "xdp"), 125, "no AF_XDP for rank .: it needs privilege, and root lacks CAP_NET_RAW"},
	} {
		j := newJob(t, exec.Command("setpriv", slices.Concat([]string{"--bounding-set=" + c.dropped, launcher}, c.options, []string{rank, "ring"})...))
		j.starter = host.Start
		said := j.ends(c.status).err.String()
		require.Regexp(t, `(?m)^xmpi-run: .*`+c.says+` here, which the container or service must be given$`, said)
		require.NotRegexp(t, `sudo|as root`, said)
	}
}

func readFile(t *testing.T, path ...string) string {
	text, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(text)
}
