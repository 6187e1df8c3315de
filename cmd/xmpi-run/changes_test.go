package main

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/cilium/ebpf/link"
	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/lab"
	"github.com/xmpi-go/xmpi/internal/lab/labtest"
)

func TestTheNetworkChangesUnderAJob(t *testing.T) {
	slow(t)
	t.Parallel()
	for _, name := range []string{"auto", "generic", "native"} {
		native := name == "native"
		t.Run(name, func(t *testing.T) {
			s := newSite(t, lab.Config{Native: native})
			// The kernel takes half a minute by default to doubt an address that nobody announces.
			s.shell(0, "ip ntable change name arp_cache dev eth0 base_reachable 500 delay_probe 100 retrans 100")
			fewer, more := "rx 2 tx 2", "rx 4 tx 4"
			if native { // veth then refuses to receive on fewer queues than its peer sends on
				fewer, more = "tx 2", "tx 4"
			}
			s.shell(1, "ethtool -L eth0 "+fewer) // The kernel removes no queue that has an AF_XDP socket.
			j := s.run("--ppn 2 --xdp-mode "+name, worker, "load").working(4)

			s.shell(1, "ip link set eth0 down")
			time.Sleep(3 * time.Second)
			s.shell(1, "ip link set eth0 up")
			j.goesOn()

			s.shell(1, "ip link set eth0 address 02:00:00:00:77:01")
			j.goesOn()

			for _, queues := range []string{more, fewer} {
				s.shell(1, "ethtool -L eth0 "+queues)
				j.goesOn()
			}

			s.detachPrograms(1)
			require.Empty(t, labtest.Attached(t, s.Hosts[1]))
			require.Empty(t, j.goesOn().finishes(4).err.String())
		})
	}
}

func TestAJobOutlivesAPathThatDropsLongFrames(t *testing.T) {
	slow(t)
	t.Parallel()
	for _, rails := range []int{1, 2} {
		t.Run(fmt.Sprint(rails, " rails"), func(t *testing.T) {
			s := newSite(t, lab.Config{Rails: rails})
			j := s.run("--ppn 2 --peer-timeout 8", worker, "load").working(4)
			for host, mtu := range []int{1400, 900} {
				s.shell(host, fmt.Sprintf("ip link set eth%d mtu %d", rails-1, mtu))
				j.goesOn()
			}
			require.Empty(t, j.finishes(4).err.String())
		})
	}
}

// detachXDP does what "bpftool link detach" would.
func (s *site) detachPrograms(host int) {
	programs := labtest.Attached(s.t, s.Hosts[host])
	require.NotEmpty(s.t, programs)
	var links link.Iterator
	defer links.Close()
	for links.Next() {
		if info, err := links.Link.Info(); err == nil && slices.Contains(programs, info.Program) {
			require.NoError(s.t, links.Link.Detach())
		}
	}
	require.NoError(s.t, links.Err())
}
