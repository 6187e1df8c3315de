package doctor

import (
	"testing"

	"github.com/safchain/ethtool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/link/nic"
)

// veth has few of a NIC's settings, so these tests judge descriptions of others.

func described(driver string) adapter {
	return adapter{Device: nic.Device{
		Name: "eth0", Kind: "device", Driver: driver, MTU: 1500, Queues: 4, RSSQueues: 4, Features: nic.Features{Known: true, Redirect: true},
	}}
}

// commandOf returns that of the one finding, or nothing if there is none.
func commandOf(t *testing.T, findings []Finding) string {
	t.Helper()
	if findings == nil {
		return ""
	}
	require.Len(t, findings, 1)
	require.NotEmpty(t, findings[0].Command)
	return findings[0].Command
}

func TestModeration(t *testing.T) {
	for _, c := range []struct {
		driver           string
		adaptive, rx, tx uint32
		want             string
	}{
		{"virtio_net", 0, 0, 0, ""},
		{"virtio_net", 1, 0, 0, "ethtool -C eth0 adaptive-rx off adaptive-tx off"},
		{"igb", 0, 3, 0, "ethtool -C eth0 rx-usecs 0"},
		{"igb", 0, 3, 3, "ethtool -C eth0 rx-usecs 0 tx-usecs 0"},
		{"igb", 0, 10, 0, ""},
		{"igc", 0, 3, 3, "ethtool -C eth0 rx-usecs 0"},
		{"igc", 0, 0, 3, "ethtool -C eth0 tx-usecs 0"},
		{"ixgbe", 0, 1, 0, "ethtool -C eth0 rx-usecs 0"},
		{"mlx5_core", 1, 8, 8, "ethtool -C eth0 adaptive-rx off rx-usecs 0 adaptive-tx off tx-usecs 0"},
		{"mlx5_core", 0, 3, 8, ""},
		{"ena", 0, 0, 64, "ethtool -C eth0 tx-usecs 0"},
		{"tg3", 0, 20, 72, "ethtool -C eth0 rx-usecs 1 tx-usecs 1"},
		{"tg3", 0, 1, 1, ""},
	} {
		a := described(c.driver)
		a.coalesce = ethtool.Coalesce{UseAdaptiveRxCoalesce: c.adaptive, UseAdaptiveTxCoalesce: c.adaptive, RxCoalesceUsecs: c.rx, TxCoalesceUsecs: c.tx}
		assert.Equal(t, c.want, commandOf(t, a.judgeModeration()), "%+v", c)
	}
}

func TestHashingByAddress(t *testing.T) {
	a := described("igb")
	assert.Equal(t, "ethtool -N eth0 rx-flow-hash udp4 sdfn", commandOf(t, a.judgeHash(false, false, 2)))
	assert.Equal(t, "ethtool -N eth0 rx-flow-hash udp6 sdfn", commandOf(t, a.judgeHash(true, true, 1)))
	assert.Empty(t, a.judgeHash(false, false, 1), "one core serves every queue")
	a.RSSQueues = 1
	assert.Empty(t, a.judgeHash(false, true, 2))
}

func TestWhyNativeModeWasRefused(t *testing.T) {
	ena := described("ena")
	ena.channels.MaxCombined = 4
	assert.Equal(t, "ethtool -L eth0 combined 2", commandOf(t, ena.judgeNative()))
	assert.Empty(t, ena.judgeQueues(8), "more would bar it again")

	igb := described("igb")
	assert.Empty(t, igb.judgeNative())
	igb.MTU = 9000
	assert.Equal(t, "ip link set dev eth0 mtu 3046", commandOf(t, igb.judgeNative()))
	igb.Features.Redirect = false
	assert.Empty(t, igb.judgeNative(), "no MTU would help")
}

func TestAdviceToAttachIsNoWarning(t *testing.T) {
	advice := described("igb").adviseAttach()
	assert.Equal(t, "systemctl enable --now xmpi-attach@eth0", commandOf(t, advice))
	report := Report{Hosts: []Host{{Interfaces: []Interface{{Tested: true}}, Advice: advice}}}
	assert.Regexp(t, `advice: eth0: (?s:.*)Nothing stands in the way`, report.String())

	assert.Empty(t, described("sfc").adviseAttach(), "a job attaches there itself")
	plain := described("e1000e")
	plain.Features.Redirect = false
	assert.Empty(t, plain.adviseAttach())
}

// No namespace has limits of its own for these.
func TestUDPBuffers(t *testing.T) {
	assert.Equal(t, "sysctl -w net.core.rmem_max=4194304 net.core.wmem_max=4194304", commandOf(t, judgeUDPBuffers(212992, 212992)))
	assert.Equal(t, "sysctl -w net.core.wmem_max=4194304", commandOf(t, judgeUDPBuffers(16<<20, 212992)))
	assert.Empty(t, judgeUDPBuffers(4<<20, 4<<20))
}
