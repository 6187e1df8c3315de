package xsk

import (
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// veth has no zero-copy, so the lab cannot show this.
func TestNoBindLeavesTheModeToTheDriver(t *testing.T) {
	for _, mode := range (Config{}).bindModes() {
		require.EqualValues(t, unix.XDP_COPY, mode&(unix.XDP_COPY|unix.XDP_ZEROCOPY))
	}
	for _, mode := range (Config{ZeroCopy: true}).bindModes() {
		require.EqualValues(t, unix.XDP_ZEROCOPY, mode&(unix.XDP_COPY|unix.XDP_ZEROCOPY|unix.XDP_USE_SG))
	}
}
