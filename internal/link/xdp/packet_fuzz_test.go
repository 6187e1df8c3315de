package xdp

import (
	"bytes"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/proto"
)

func FuzzAddress(f *testing.F) {
	f.Add(address{1468, 1 << 20, netip.MustParseAddrPort("192.0.2.1:7")}.encode())
	f.Fuzz(func(t *testing.T, published []byte) {
		if a, err := decodeAddress(published); err == nil {
			again, err := decodeAddress(a.encode())
			require.NoError(t, err)
			require.Equal(t, a, again)
			require.Greater(t, int(a.frame), proto.HeaderSize)
		}
	})
}

func FuzzPayload(f *testing.F) {
	packet := make([]byte, 80)
	packet[39], packet[59] = 20, 20
	f.Add(packet)
	f.Fuzz(func(t *testing.T, packet []byte) {
		for _, local := range []netip.Addr{netip.IPv4Unspecified(), netip.IPv6Unspecified()} {
			e := newEnvelope(local)
			if payload := e.payload(packet); payload != nil {
				require.True(t, bytes.HasPrefix(packet[e.size:], payload))
				require.EqualValues(t, udpSize+len(payload), be.Uint16(packet[e.size-4:]))
			}
		}
	})
}
