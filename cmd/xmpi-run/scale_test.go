package main

import (
	"flag"
	"fmt"
	"net"
	"net/netip"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/lab"
	"github.com/xmpi-go/xmpi/internal/lab/labtest"
)

// limited is xmpiRun under the options of ulimit.
func limited(t *testing.T, limit, options string, command ...string) *job {
	shell := []string{"-c", "ulimit " + limit + `; exec "$@"`, "sh", launcher}
	return newJob(t, exec.Command("sh", slices.Concat(shell, strings.Fields(options), command)...))
}

func TestRanksInheritASoftLimitThatTheirDaemonOutgrows(t *testing.T) {
	j := limited(t, "-S -n 50", "-n 30", "sh", "-c", "ulimit -S -n").ends(0)
	require.Equal(t, slices.Repeat([]string{"50"}, 30), j.lines())
}

func TestAHardLimitOnFilesIsNamedBeforeAnyRankStarts(t *testing.T) {
	for options, purpose := range map[string]string{
		"-n 100": "100 ranks",
		"-n 50 --trace " + sharedDir(t) + "/trace.json": "50 ranks",
	} {
		j := limited(t, "-n 200", options, "echo", "started").ends(125, "open files are needed for "+purpose, "the limit is 200: raise ulimit -Hn")
		require.Empty(t, j.out.String())
	}
}

// The daemon has a thread for every rank, as on a host with a core for each.
func TestRanksThatFitTheLimitOnFilesMayAllAskAtOnce(t *testing.T) {
	j := limited(t, "-n 500", "-n 150", "env", "GOMAXPROCS=2", rank, "wide")
	j.Env = append(j.Env, "GOMAXPROCS=150")
	j.ends(0)
}

func TestAHardLimitOnFilesIsNamedBeforeAnyLinkOpens(t *testing.T) {
	labtest.Require(t)
	j := limited(t, "-n 150", "--lab 2 -n 40", rank, "ring").ends(125, "needed for the links of 20 ranks on eth0, and the limit is 150")
	require.NotContains(t, j.err.String(), "using udp")
}

var manyHosts = flag.Int("hosts", 70, "how many hosts a stand-in for ssh reaches, and twice those behind the jump host")

// hostNames returns a list for --host.
func hostNames(count int) string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprint("node", i)
	}
	return strings.Join(names, ",")
}

// All are one lab host, reached by a stand-in for ssh.
func TestMoreHostsThanConnectAtOnce(t *testing.T) {
	slow(t)
	host := labtest.New(t, lab.Config{}).Hosts[0]
	j := limited(t, fmt.Sprint("-n ", 4**manyHosts+96), "--link udp -H "+hostNames(*manyHosts)+" --ssh", `sh -c 'eval "$@"'`, rank, "ring")
	j.starter, j.longer = host.Start, time.Duration(*manyHosts/200)*time.Minute // all share this machine
	require.Len(t, j.ends(0).lines(), *manyHosts)
	require.Empty(t, j.err.String())

	limited(t, "-n 200", "-H "+hostNames(50)+" --ssh false true").ends(125, "needed for 50 hosts, and the limit is 200")
}

func TestAJumpHostWithTheDefaultMaxStartups(t *testing.T) {
	slow(t)
	c := newCluster(t, lab.Config{Hosts: 3})
	c.sshd(2)
	jumpLog := c.sshd(1).Stderr.(*buffer)
	for range 10 { // other users, who are slow to log in
		require.NoError(t, c.Hosts[0].Do(func() error {
			conn, err := net.Dial("tcp", netip.AddrPortFrom(c.Hosts[1].Addrs[0], 22).String())
			if err == nil {
				t.Cleanup(func() { conn.Close() })
			}
			return err
		}))
	}
	c.write("ann/.ssh/config", "Host node*\nHostName host2\nProxyJump host1\n"+
		"Host stranger\nHostName host2\nProxyJump stranger@host1\nHost host1\nBatchMode yes\n")
	hosts := *manyHosts / 2
	j := c.xmpiRun("ann", "--start-timeout 60 -H "+hostNames(hosts), "echo", "started")
	j.longer = time.Duration(hosts) * time.Second / 2
	require.Equal(t, slices.Repeat([]string{"started"}, hosts), j.ends(0).lines())
	require.Empty(t, j.err.String())
	require.Regexp(t, `(?i)drop connection .*MaxStartups`, jumpLog.String())

	j = c.xmpiRun("ann", "-H stranger", "true").ends(125, "cannot start on stranger", "Permission denied")
	require.NotContains(t, j.err.String(), "tries")
	j = c.xmpiRun("ann", "-H stranger@host2 --ssh", "ssh -o LogLevel=QUIET -o BatchMode=yes", "true").ends(125, "cannot start on")
	require.NotContains(t, j.err.String(), "tries")
}

func TestAHostThatDropsEveryConnectionIsGivenUp(t *testing.T) {
	slow(t)
	t.Parallel()
	const ssh = `sh -c 'echo Connection closed by 10.0.0.1 port 22 >&2; exit 255'`
	xmpiRun(t, "-H node --ssh", ssh, "true").ends(125, "cannot start on node: Connection closed by 10.0.0.1 port 22 (15 tries: see MaxStartups")
}
