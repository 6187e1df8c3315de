package main

import (
	"fmt"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/lab"
	"github.com/xmpi-go/xmpi/internal/lab/labtest"
)

var pairOverXDP = ringLines(userID, "host0 xdp+udp", "host1 xdp+udp")

// pair is a cluster in which ann can start a job on host0 and host1.
func pair(t *testing.T, config lab.Config) *cluster {
	c := newCluster(t, config)
	c.installGrant(true, 0, 1)
	c.sshd(1)
	return c
}

func (c *cluster) ring(options string) *job {
	return c.xmpiRun("ann", "-H host0,host1 "+options, rank, "ring")
}

// requireByRing checks, in the output of --stats, that two ranks took frames from their rings.
func requireByRing(t *testing.T, stats string) {
	t.Helper()
	require.Len(t, regexp.MustCompile(` [1-9][\d.]*% through the ring`).FindAllString(stats, -1), 2, stats)
}

func TestAcrossARouter(t *testing.T) {
	c := pair(t, lab.Config{Hosts: 3, Rails: 2})
	router := c.Hosts[2].Addrs
	c.shell(2, "echo 1 >/proc/sys/net/ipv4/ip_forward")
	c.shell(0, fmt.Sprintf("ip link set eth0 down; ip link set eth1 gso_max_segs 1; ip route add default via %s", router[1]))
	c.shell(1, fmt.Sprintf("ip link set eth1 down; ip link set eth0 gso_max_segs 1; ip route add default via %s", router[0]))
	j := c.ring("--stats").ends(0)
	require.Equal(t, pairOverXDP, j.lines())
	requireByRing(t, j.err.String())

	c.shell(2, `nft 'add table ip hole; add chain ip hole f { type filter hook forward priority 0; }; add rule ip hole f meta l4proto udp meta length > 1400 drop'`)
	require.Equal(t, pairOverXDP, c.ring("").ends(0, "sending at most 1400 bytes").lines())
}

func TestInterfacesThatLeadNowhere(t *testing.T) {
	c := pair(t, lab.Config{})
	const bridge = "ip link add %s type bridge; ip addr add %s dev %[1]s; ip link set %[1]s up"
	for host := range 2 {
		c.shell(host, fmt.Sprintf(bridge, "docker0", "172.17.0.1/16"))
		c.shell(host, fmt.Sprintf(bridge, "virbr0", fmt.Sprintf("192.168.122.%d/24", host+1)))
	}
	for _, options := range []string{"", "--iface 10.77.0.0/16", "--iface eth0,docker0"} {
		j := c.ring(options).ends(0)
		require.Equal(t, pairOverXDP, j.lines())
		require.Empty(t, j.err.String())
	}
	c.ring("--iface docker0").ends(125, "host1 has no route to host0")
	c.ring("--iface ib0").ends(125, "matches --iface ib0")
}

func TestIPv6OnlyHostsWithDifferingMTUs(t *testing.T) {
	c := pair(t, lab.Config{IPv6: true, MTU: 9000})
	c.shell(0, "ip link set eth0 gso_max_segs 1")
	c.shell(1, "ip link set eth0 mtu 1300 gso_max_segs 1")
	j := c.xmpiRun("ann", fmt.Sprintf("-H localhost,[%s]:1", c.Hosts[1].Addrs[0]), rank, "ring").ends(0)
	require.Equal(t, pairOverXDP, j.lines())
	require.Empty(t, j.err.String())
}

func TestFirewall(t *testing.T) {
	c := pair(t, lab.Config{})
	for host := range 2 {
		c.shell(host, `nft 'add table ip wall; add chain ip wall i { type filter hook input priority 0; }; add rule ip wall i udp dport != 5000-5002 drop'`)
	}
	require.Equal(t, pairOverXDP, c.ring("--ports 5000-5002").ends(0).lines())
	c.ring("--ports 5000-5000").ends(125, "no free UDP port in 5000-5000")
	slow(t)
	c.ring("--ports 6000-6002").ends(125, "host1 (10.77.0.2) got no answer from host0 (10.77.0.1, UDP port 6000)")
}

func TestLongMessagesTakeTCPWhereTheyMay(t *testing.T) {
	t.Parallel()
	for name, config := range map[string]lab.Config{"IPv4": {}, "IPv6": {IPv6: true}} {
		t.Run(name, func(t *testing.T) {
			c := pair(t, config)
			byTCP := func(options string) []string {
				return c.xmpiRun("ann", fmt.Sprintf("-H localhost,[%s]:1 --ports 5000-5002 %s", c.Hosts[1].Addrs[0], options), rank, "long").ends(0).lines()
			}
			require.Equal(t, []string{"true", "true"}, byTCP(""), "on trial")
			for host := range 2 {
				c.shell(host, "ethtool -K eth0 tx-udp-segmentation off")
			}
			require.Equal(t, []string{"true", "true"}, byTCP(""))
			require.Equal(t, []string{"false", "false"}, byTCP("--encrypt"))
			require.Equal(t, []string{"false", "false"}, byTCP("--link udp"))
			// Nothing gets through, nothing is let in, and only the greeting gets through.
			for _, rule := range []string{"drop", "reject with tcp reset", "meta length > 200 drop"} {
				c.shell(1, fmt.Sprintf(`nft 'flush ruleset; add table inet wall; add chain inet wall i { type filter hook input priority 0; };
				add rule inet wall i tcp dport 5000-5002 %s'`, rule))
				require.Equal(t, []string{"false", "true"}, byTCP(""), rule)
			}
		})
	}
}

func TestOneBrokenPair(t *testing.T) {
	slow(t)
	c := newCluster(t, lab.Config{Hosts: 3})
	c.sshd(1, 2)
	require.NoError(t, c.Cut(lab.Path(1, 2)))
	j := c.xmpiRun("ann", "--link udp -H host0,host1,host2", rank, "ring").ends(125)
	require.Regexp(t, `host[12] \S+ got no answer from host[12] .*UDP port \d+`, j.err.String())
}

func TestTwoJobsAtOnce(t *testing.T) {
	c := pair(t, lab.Config{})
	first := c.xmpiRun("ann", "-H host0,host1 --link xdp --ports 5000-5009", rank, "hold")
	input, err := first.StdinPipe()
	require.NoError(t, err)
	first.start().awaitOutput("xdp+udp", 2)
	before := labtest.Attached(t, c.Hosts[0])
	require.Len(t, before, 2)

	second := c.ring("--ports 5000-5009 --stats").ends(0)
	require.Equal(t, pairOverXDP, second.lines())
	requireByRing(t, second.err.String())
	c.ring("--ports 5000-5009 --link xdp").ends(125, "an interface takes one XDP program")
	eventually(t, "only the first job's programs", func() bool { return slices.Equal(before, labtest.Attached(t, c.Hosts[0])) })
	input.Close()
	require.Equal(t, pairOverXDP, first.ends(0).lines())
	require.Equal(t, pairOverXDP, c.ring("--link xdp").ends(0).lines(), "the next job finds the interface free")
}

// Bonds and VLANs take the same path as a bridge, which more kernels can make.
func TestAStackedInterface(t *testing.T) {
	c := pair(t, lab.Config{})
	c.shell(1, "ip link add br0 type bridge; ip addr flush eth0; ip link set eth0 master br0; ip link set br0 up; ip addr add 10.77.0.2/24 dev br0")
	j := c.ring("--stats").ends(0)
	require.Equal(t, pairOverXDP, j.lines())
	requireByRing(t, j.err.String())
	c.ring("--link xdp").ends(125, "br0: a bridge has no receive queues")
}

// host1's address on eth0 is reached through its eth1, as when that has answered ARP for it.
func TestFramesMayArriveOnAnotherInterfaceOfTheSubnet(t *testing.T) {
	c := pair(t, lab.Config{Rails: 2})
	c.shell(1, "ip addr add 10.77.0.102/24 dev eth1 noprefixroute")
	c.shell(0, fmt.Sprintf("ip route add %s dev eth1 src %s", c.Hosts[1].Addrs[0], c.Hosts[0].Addrs[0]))
	j := c.ring("--stats --iface eth0").ends(0)
	require.Equal(t, pairOverXDP, j.lines())
	requireByRing(t, j.err.String())
}
