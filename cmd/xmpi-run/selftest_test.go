package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/lab"
)

// host1's firewall stands in for a driver of host0's that loses one kind of frame. It meets them at the port
// that the self-test runs against.
func TestAPathThatLosesFramesIsNotUsed(t *testing.T) {
	t.Parallel()
	const withoutChecksum = "udp checksum 0" // Only AF_XDP leaves it out.
	for name, c := range map[string]struct{ lost, notice, stats string }{
		"batches":     {"meta l4proto udp meta length > 1500", "UDP segmentation offload loses frames; sending them one by one", `host0 +udp +0 +plain, ring`},
		"AF_XDP":      {withoutChecksum, "AF_XDP in copy mode loses full-size frames; using the receive ring", `host0 +ring +0 +socket out`},
		"long AF_XDP": {withoutChecksum + " meta length > 1100", "AF_XDP in copy mode loses full-size frames; using the receive ring", `host0 +ring +0 +socket out`},
		"replies":     {"meta l4proto udp @th,64,16 0x0305", "the receive ring loses the replies to one-sided requests; using udp", `host0 +udp +0 +offloaded  `},
	} {
		t.Run(name, func(t *testing.T) {
			hosts := pair(t, lab.Config{})
			hosts.shell(1, fmt.Sprintf(`nft 'add table ip t; add chain ip t i { type filter hook input priority 0; }; add rule ip t i %s drop'`, c.lost))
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

func TestLossIsNotTakenForABrokenPath(t *testing.T) {
	c := pair(t, lab.Config{Loss: 20})
	j := c.ring("").ends(0)
	require.Equal(t, pairOverXDP, j.lines())
	require.Empty(t, j.err.String())
}
