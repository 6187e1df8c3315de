package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/lab"
)

const withoutChecksum = "udp checksum 0" // Only AF_XDP leaves it out.

// dropAtHost1 has host1's firewall stand in for a driver of host0's that loses one kind of frame. It meets
// them at the port that the self-test runs against.
func (c *cluster) dropAtHost1(match string) {
	c.shell(1, fmt.Sprintf(`nft 'add table ip t; add chain ip t i { type filter hook input priority 0; }; add rule ip t i %s drop'`, match))
}

func TestAPathThatLosesFramesIsNotUsed(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ lost, notice, stats string }{
		"batches":     {"meta l4proto udp meta length > 1500", "UDP segmentation offload loses frames; sending them one by one", `host0 +udp +0 +plain, ring`},
		"AF_XDP":      {withoutChecksum, "AF_XDP in copy mode loses full-size frames; using the receive ring", `host0 +ring +0 +socket out`},
		"long AF_XDP": {withoutChecksum + " meta length > 1100", "AF_XDP in copy mode loses full-size frames; using the receive ring", `host0 +ring +0 +socket out`},
		"replies":     {"meta l4proto udp @th,64,16 0x0305", "the receive ring loses the replies to one-sided requests; using udp", `host0 +udp +0 +offloaded  `},
	} {
		t.Run(name, func(t *testing.T) {
			hosts := pair(t, lab.Config{})
			hosts.dropAtHost1(c.lost)
			said := hosts.xmpiRun("ann", "-H host0:2,host1 --stats", rank, "ring").ends(0).err.String()
			require.Equal(t, 1, strings.Count(said, "host0: eth0: "+c.notice), said)
			require.Regexp(t, c.stats, said)
			require.Regexp(t, `host1 +xdp +0 +AF_XDP out, ring in`, said)
			if name == "AF_XDP" {
				hosts.ring("--link xdp").ends(125, "--link xdp: no AF_XDP on eth0: AF_XDP in copy mode loses full-size frames")
			}
		})
	}
}

func TestAHostWithALargerMTUIsTestedToo(t *testing.T) {
	c := pair(t, lab.Config{MTU: 9000})
	c.shell(1, "ip link set eth0 mtu 1500")
	c.dropAtHost1(withoutChecksum)
	c.ring("").ends(0, "host0: eth0: AF_XDP in copy mode loses full-size frames")
}

// A busy route gets a socket of its own, where no echo would be read.
func TestALongSilenceIsNotTakenForABrokenPath(t *testing.T) {
	slow(t)
	c := pair(t, lab.Config{})
	const ringTest, framesAndControls = "@th,80,8 3", 4 * 30 // by the number in its lane
	c.dropAtHost1(fmt.Sprintf("meta l4proto udp @th,96,32 0xffffffff %s numgen inc mod 100000 < %d", ringTest, framesAndControls))
	j := c.ring("").ends(0)
	require.Equal(t, pairOverXDP, j.lines())
	require.Empty(t, j.err.String())
}

func TestADriverThatRecoversIsNotTakenForABrokenPath(t *testing.T) {
	c := pair(t, lab.Config{})
	c.dropAtHost1(withoutChecksum + " numgen inc mod 100000 < 300")
	j := c.ring("").ends(0)
	require.Equal(t, pairOverXDP, j.lines())
	require.Empty(t, j.err.String())
}

func TestLossIsNotTakenForABrokenPath(t *testing.T) {
	c := pair(t, lab.Config{Loss: 20})
	j := c.ring("").ends(0)
	require.Equal(t, pairOverXDP, j.lines())
	require.Empty(t, j.err.String())
}
