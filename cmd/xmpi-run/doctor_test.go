package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/lab"
	"github.com/xmpi-go/xmpi/internal/launch/doctor"
)

func (c *cluster) buildDoctor() (program string) {
	program = filepath.Join(c.dir, "doctor", "xmpi-doctor")
	build := exec.Command("go", "build", "-o", program, "../xmpi-doctor")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	out, err := build.CombinedOutput()
	require.NoError(c.t, err, "%s", out)
	return program
}

// examine runs a doctor's command line as ann.
func (c *cluster) examine(line string, status int) (report doctor.Report) {
	c.t.Helper()
	j := c.as("ann", line+" --json --ports 5000-5009").ends(status)
	require.Empty(c.t, j.err.String())
	require.NoError(c.t, json.Unmarshal([]byte(j.out.String()), &report))
	return report
}

// filter replaces the rules for what a host receives.
func (c *cluster) filter(host int, rules string) {
	c.shell(host, "nft 'flush ruleset; table inet t { chain c { type filter hook input priority 0; "+rules+"; }; }'")
}

func TestDoctorAcrossHosts(t *testing.T) {
	slow(t)
	c := newCluster(t, lab.Config{Hosts: 3, MTU: 9000})
	program := c.buildDoctor()
	c.allowSudo("/usr/local/bin/xmpi-grant")
	c.installGrant(true, 0)
	c.installGrant(false, 1)
	c.setup[2] = "mount -n -t tmpfs tmpfs " + filepath.Dir(program) // It gets a copy.
	c.sshd(1, 2)
	check := func(status int) []doctor.Host {
		report := c.examine(program+" -H host0,host1:4,host2", status)
		require.Len(t, report.Hosts, 3)
		return report.Hosts
	}

	hosts := check(0)
	for i, want := range [][2]string{{"capabilities of /usr/local/bin/xmpi-grant", "xdp"}, {"sudo -n /usr/local/bin/xmpi-grant", "xdp"}, {"", "udp"}} {
		require.Equal(t, want, [2]string{hosts[i].Privilege, hosts[i].Interfaces[0].Link})
		require.True(t, hosts[i].Interfaces[0].Tested)
		require.Len(t, hosts[i].Paths, 2)
		for _, path := range hosts[i].Paths {
			require.Equal(t, 9000, path.MTU)
			require.Positive(t, path.RoundTrip)
		}
	}
	require.Contains(t, hosts[2].Findings[0].Problem, "need privilege")
	require.Equal(t, 1, strings.Count(fmt.Sprint(hosts[2].Findings), "privilege ("), "the start-up's notice is the same finding")

	c.filter(1, fmt.Sprintf("ip saddr %s meta l4proto udp meta length > 1500 drop; ip saddr %s meta l4proto udp drop", c.Hosts[0].Addrs[0], c.Hosts[2].Addrs[0]))
	hosts = check(1)
	require.Equal(t, "ip link set dev eth0 mtu 1500", hosts[0].Findings[0].Command)
	require.False(t, hosts[0].Findings[0].Fatal)
	require.True(t, hosts[1].Findings[0].Fatal)
	require.Contains(t, hosts[1].Findings[0].Problem, fmt.Sprintf("no answer from host2 (%s, UDP port 5000)", c.Hosts[2].Addrs[0]))
	require.Regexp(t, `host1 +\d+ +- +blocked\n +host2 +\d+ +blocked +-\n`, doctor.Report{Hosts: hosts}.String())

	c.as("ann", program+" -H host1,stranger@host2").ends(125, "xmpi-doctor: cannot start on host2", "Permission denied")
}

func TestDoctorBehindFirewalls(t *testing.T) {
	slow(t)
	c := newCluster(t, lab.Config{Hosts: 2, Rails: 2, MTU: 9000})
	line := c.buildDoctor() + " -H host0,host1"
	c.installGrant(true, 0, 1)
	c.sshd(1)
	require.Contains(t, c.examine(line, 0).String(), "Nothing stands in the way.")

	for rules, want := range map[string]doctor.Finding{
		"iif eth0 tcp dport 5000-5009 drop": {Interface: "eth0", Problem: fmt.Sprintf(
			`^UDP reaches host1 \(%s\) and TCP does not, .* from %s to ports 5000-5009$`, c.Hosts[1].Addrs[0], c.Hosts[0].Addrs[0])},
		// The start-up has a notice for this as well.
		"iif eth0 meta l4proto udp meta length 8000-9000 drop": {Interface: "eth0", Problem: "passes 4000 bytes", Command: "ip link set dev eth0 mtu 4000"},
		// Only the self-test can find these. A filter sees a batch before it is cut into frames.
		"iif eth0 meta l4proto udp meta length > 9000 drop": {Interface: "eth0", Problem: "^UDP segmentation offload loses frames"},
		"iif eth1 udp sport 5001-5009 drop":                 {Interface: "eth1", Problem: "a rank's own port got no answer"},
	} {
		c.filter(1, rules)
		findings := c.examine(line, 0).Hosts[0].Findings
		require.Len(t, findings, 1, rules)
		require.Regexp(t, want.Problem, findings[0].Problem)
		findings[0].Problem = want.Problem
		require.Equal(t, want, findings[0])
	}
}
