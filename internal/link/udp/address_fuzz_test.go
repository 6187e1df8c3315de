package udp

import (
	"net/netip"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/proto"
)

func FuzzAddress(f *testing.F) {
	for _, socket := range []string{"192.0.2.1:7", "[2001:db8::1]:7"} {
		f.Add(address{1500, 1 << 20, netip.MustParseAddrPort(socket)}.encode())
	}
	f.Fuzz(func(t *testing.T, published []byte) {
		a, err := parseAddress(published)
		if err != nil {
			require.ErrorIs(t, err, ErrAddress)
			return
		}
		require.Greater(t, a.payload(a.mtu), proto.HeaderSize)
		require.Positive(t, a.capacity)
		nameOf(a.socket, 0)
	})
}
