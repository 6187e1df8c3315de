package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/asm"
	"github.com/stretchr/testify/require"
	"github.com/vishvananda/netlink"
	"github.com/vishvananda/netlink/nl"

	"github.com/xmpi-go/xmpi/internal/lab"
	"github.com/xmpi-go/xmpi/internal/lab/labtest"
	"github.com/xmpi-go/xmpi/internal/launch/doctor"
	"github.com/xmpi-go/xmpi/internal/testing/exectest"
	"github.com/xmpi-go/xmpi/internal/testing/jobtest"
	"github.com/xmpi-go/xmpi/xsk"
)

// The tests across hosts, with ssh and as ordinary users, are with those of xmpi-run.

func TestMain(m *testing.M) {
	os.Unsetenv("SLURM_JOB_NODELIST")
	m.Run()
}

// on runs a command inside a lab host, and returns its standard output.
func on(t *testing.T, host *lab.Host, status int, command ...string) string {
	t.Helper()
	var out, complaint bytes.Buffer
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdout, cmd.Stderr = &out, &complaint
	require.NoError(t, host.Start(cmd))
	_ = cmd.Wait()
	require.Equal(t, status, cmd.ProcessState.ExitCode(), "%s%s", &out, &complaint)
	if status < 2 {
		require.Empty(t, complaint.String(), "all belongs in the report")
	}
	return out.String()
}

func program(t *testing.T) string { return jobtest.Build(t, "cmd/xmpi-doctor") }

func check(t *testing.T, host *lab.Host, status int, args ...string) doctor.Host {
	t.Helper()
	var report doctor.Report
	require.NoError(t, json.Unmarshal([]byte(on(t, host, status, append([]string{program(t), "--json"}, args...)...)), &report))
	require.Len(t, report.Hosts, 1)
	return report.Hosts[0]
}

func TestOneHostGetsItsLinksAndNoTestOfTheWire(t *testing.T) {
	host := labtest.New(t, lab.Config{Queues: 3}).Hosts[0]
	for options, want := range map[string][2]string{
		"": {"xdp", "ring"}, "--link udp": {"udp", ""}, "--link xdp": {"xdp", "generic"}, "--xdp-mode native": {"xdp", "native"},
	} {
		require.Equal(t, []doctor.Interface{{
			Name: "eth0", Driver: "veth", Addresses: host.Addrs, Speed: 10000, MTU: 1500, Queues: 3, Link: want[0], Mode: want[1],
		}}, check(t, host, 0, strings.Fields(options)...).Interfaces, options)
	}
	require.Regexp(t, `privilege: root\n(?s:.*)\nThe wire was not tested: .*\n$`, on(t, host, 0, program(t)))
}

func TestItChangesNothing(t *testing.T) {
	exectest.Need(t, "ip")
	host := labtest.New(t, lab.Config{}).Hosts[0]
	changes, done := make(chan netlink.LinkUpdate, 64), make(chan struct{})
	defer close(done)
	require.NoError(t, host.Do(func() error { return netlink.LinkSubscribe(changes, done) }))
	check(t, host, 0)
	on(t, host, 0, "ip", "link", "set", "dev", "eth0", "mtu", "1400")
	require.Equal(t, 1400, (<-changes).Attrs().MTU, "the first change is the test's own")
}

func TestItsCommandsFix(t *testing.T) {
	exectest.Need(t, "ip", "ethtool")
	const name = "a;$b'c" // A legal name, which a command must keep as text.
	host := labtest.New(t, lab.Config{Queues: 2}).Hosts[0]
	on(t, host, 0, "sh", "-ec", `ip link set eth0 down; ip link set eth0 name "$0"`, name)
	fix := func(status int, mode, problem string) {
		t.Helper()
		told := check(t, host, status, "--iface", name, "--xdp-mode", "generic")
		finding := told.Findings[len(told.Findings)-1]
		require.Contains(t, finding.Problem, problem)
		require.Equal(t, mode, told.Interfaces[0].Mode)
		on(t, host, 0, "sh", "-ec", finding.Command+`; until ip link show "$0" | grep -q 'state UP'; do sleep 0.02; done`, name)
		told = check(t, host, 0, "--iface", name, "--xdp-mode", "generic")
		require.Empty(t, told.Findings)
		require.Equal(t, "generic", told.Interfaces[0].Mode)
	}
	fix(1, "", "is down")

	other, err := ebpf.NewProgram(&ebpf.ProgramSpec{
		Name: "squatter", Type: ebpf.XDP, Instructions: asm.Instructions{asm.Mov.Imm(asm.R0, 2), asm.Return()},
	})
	require.NoError(t, err)
	defer other.Close()
	for _, mode := range []int{nl.XDP_FLAGS_SKB_MODE, nl.XDP_FLAGS_DRV_MODE} {
		require.NoError(t, host.Do(func() error {
			return netlink.LinkSetXdpFdWithFlags(&netlink.Device{LinkAttrs: netlink.LinkAttrs{Name: name}}, other.FD(), mode)
		}))
		require.Empty(t, check(t, host, 0, "--iface", name).Findings, "the ring works beside it")
		fault := check(t, host, 1, "--iface", name, "--link", "xdp").Findings
		require.Len(t, fault, 1)
		require.True(t, fault[0].Fatal)
		require.Regexp(t, `^ip link set dev .* off$`, fault[0].Command)
		fix(0, "ring", `"squatter"`)
	}

	if check(t, host, 0).Cores > 1 {
		on(t, host, 0, "ethtool", "-L", name, "rx", "1", "tx", "1")
		fix(0, "generic", "only 1 of the ranks")
	}
}

func TestInterfacesWithoutXDP(t *testing.T) {
	exectest.Need(t, "ip")
	host := labtest.New(t, lab.Config{}).Hosts[0]
	require.NoError(t, host.Do(func() error {
		return netlink.LinkAdd(&netlink.Bridge{LinkAttrs: netlink.LinkAttrs{Name: "br0", Flags: net.FlagUp}})
	}))
	on(t, host, 0, "sh", "-ec", `ip link add mv0 link eth0 up type macvlan; ip address add 10.9.0.1/24 dev mv0
		ip link add port up master br0 type veth peer far; ip link set far up; ip address add 10.8.0.1/24 dev br0
		until ip link show br0 | grep -q 'state UP'; do sleep 0.02; done`)

	for _, iface := range []string{"br0", "10.9.0.0/16"} {
		told := check(t, host, 0, "--iface", iface)
		require.Equal(t, []string{"xdp", "ring"}, []string{told.Interfaces[0].Link, told.Interfaces[0].Mode})
		require.Empty(t, told.Findings)
	}

	bridge := check(t, host, 0, "--iface", "br0", "--xdp-mode", "generic")
	require.Equal(t, "ring", bridge.Interfaces[0].Mode)
	require.Contains(t, bridge.Findings[0].Problem, "a bridge has no receive queues")

	plain := check(t, host, 0, "--iface", "mv0", "--xdp-mode", "native")
	require.Equal(t, []string{"macvlan", "ring"}, []string{plain.Interfaces[0].Driver, plain.Interfaces[0].Mode})
	require.Contains(t, plain.Findings[0].Problem, "the driver refuses XDP in native mode")
}

func TestRootWithoutCapabilities(t *testing.T) {
	exectest.Need(t, "setpriv")
	host := labtest.New(t, lab.Config{}).Hosts[0]
	for _, c := range []struct {
		dropped, link, lacks, gets string
		status                     int
	}{
		{"-net_admin", "auto", "CAP_NET_ADMIN", "xdp +ring", 0},
		{"-bpf,-sys_admin", "auto", "CAP_BPF", "udp +-", 0},
		{"-net_admin", "xdp", "CAP_NET_ADMIN", "- +-", 1},
	} {
		text := on(t, host, c.status, "setpriv", "--bounding-set="+c.dropped, program(t), "--link", c.link)
		require.Contains(t, text, "root lacks "+c.lacks+" here")
		require.Equal(t, 1, strings.Count(text, "CAP_"), text)
		require.Regexp(t, `eth0 .* `+c.gets+` `, text)
		require.NotRegexp(t, `sudo|as root`, text)
	}
}

func TestSmallTCPBuffers(t *testing.T) {
	exectest.Need(t, "sysctl")
	host := labtest.New(t, lab.Config{}).Hosts[0] // These limits are its namespace's own.
	on(t, host, 0, "sysctl", "-w", "net.ipv4.tcp_rmem=4096 65536 262144", "net.ipv4.tcp_wmem=4096 16384 524288")
	require.Contains(t, on(t, host, 0, program(t)), "limited to 256 KiB, which holds back long messages\n    run: sysctl -w ")
	on(t, host, 0, "sh", "-ec", check(t, host, 0).Findings[0].Command)
	require.Empty(t, check(t, host, 0).Findings)
	require.Equal(t, "4096\t65536\t4194304\n", on(t, host, 0, "sysctl", "-n", "net.ipv4.tcp_rmem"))
}

func TestXMPIAttachIsNoObstacle(t *testing.T) {
	host := labtest.New(t, lab.Config{Native: true}).Hosts[0]
	holder := exec.Command(jobtest.Build(t, "cmd/xmpi-attach"), "eth0")
	out, err := holder.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, host.Start(holder))
	t.Cleanup(func() {
		_ = holder.Process.Kill()
		_ = holder.Wait()
	})
	_, err = bufio.NewReader(out).ReadString('\n')
	require.NoError(t, err)
	for _, link := range []string{"auto", "xdp"} {
		told := check(t, host, 0, "--link", link)
		require.Equal(t, "native", told.Interfaces[0].Mode)
		require.Empty(t, told.Findings)
		require.Empty(t, told.Advice)
	}
}

func TestEachHostHasItsOwnNotices(t *testing.T) {
	host := labtest.New(t, lab.Config{}).Hosts[0]
	text := on(t, host, 0, program(t), "--lab", "3", "--link", "xdp", "--ports", "5000-5002")
	require.Equal(t, 3, strings.Count(text, "warning: eth0: generic XDP has a cost"), text)

	text = on(t, host, 1, program(t), "--lab", "2", "--ports", "5000-5000")
	require.Regexp(t, `fault: host\d: no free UDP port in 5000-5000(?s:.*)A job across hosts would fail`, text)
}

func TestTwoNamesForOneMachineTestNoWire(t *testing.T) {
	host := labtest.New(t, lab.Config{}).Hosts[0]
	require.Contains(t, on(t, host, 0, program(t), "--ssh", `sh -c 'eval "$@"'`, "--host", "a,b"), "The wire was not tested")
}

func TestQueuesThatAnotherJobHolds(t *testing.T) {
	host := labtest.New(t, lab.Config{Queues: 1}).Hosts[0]
	require.NoError(t, host.Do(func() error {
		device, err := net.InterfaceByName("eth0")
		require.NoError(t, err)
		handle, err := xsk.Create(xsk.Config{Geometry: xsk.Geometry{ChunkSize: 2048, ReceiveChunks: 1, TransmitChunks: 1}})
		require.NoError(t, err)
		socket, err := xsk.Map(handle)
		require.NoError(t, err)
		t.Cleanup(func() { socket.Close() })
		return socket.Bind(device.Index, 0)
	}))
	require.Contains(t, check(t, host, 0).Findings[0].Problem, "another job may hold them all")
}

func TestMatrix(t *testing.T) {
	host := labtest.New(t, lab.Config{}).Hosts[0]
	text := on(t, host, 0, program(t), "--lab", "3", "--lab-rails", "2", "--lab-ipv6")
	for _, rail := range []string{"eth0", "eth1"} {
		require.Regexp(t, rail+`:\n +host0 +host1 +host2\n +host0 +- +\d+ +\d+\n +host1 +\d+ +- +\d+\n +host2 +\d+ +\d+ +-\n`, text)
	}
	require.Equal(t, 6, strings.Count(text, "(rail)"))
	require.Contains(t, text, "Nothing stands in the way.")
}

func TestBadCommandLines(t *testing.T) {
	host := labtest.New(t, lab.Config{}).Hosts[0]
	for _, line := range []string{"eth0", "-n 2", "--xdp-mode fast", "--link shm", "--lab-mtu 9000", "--lab 2 -H a", "-f /absent"} {
		require.Empty(t, on(t, host, 2, append([]string{program(t)}, strings.Fields(line)...)...), line)
	}
	require.Contains(t, check(t, host, 1, "--iface", "ib0").Findings[0].Problem, "matches --iface ib0")
}
