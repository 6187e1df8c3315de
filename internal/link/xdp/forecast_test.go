package xdp

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/bpf"
)

// No driver in the lab has zero-copy or lacks multi-buffer, so these cards are only described.
func TestForecastOfHardware(t *testing.T) {
	for name, c := range map[string]struct {
		features features
		mtu      int
		asked    bpf.Mode
		want     Forecast
	}{
		"no XDP":             {features{}, 1500, bpf.Auto, Forecast{Mode: bpf.Generic}},
		"no XDP, but asked":  {features{}, 1500, bpf.Native, Forecast{}},
		"copy only":          {features{redirect: true}, 1500, bpf.Auto, Forecast{Mode: bpf.Native}},
		"zero-copy":          {features{redirect: true, zeroCopy: 1}, 1500, bpf.Auto, Forecast{Mode: bpf.Native, ZeroCopy: true}},
		"generic on request": {features{redirect: true, zeroCopy: 1}, 1500, bpf.Generic, Forecast{Mode: bpf.Generic}},
		"jumbo, one page":    {features{redirect: true, zeroCopy: 1}, 9000, bpf.Auto, Forecast{Mode: bpf.Generic, BetterMTU: 3498}},
		"jumbo, one chunk":   {features{redirect: true, pieces: true, zeroCopy: 1}, 9000, bpf.Auto, Forecast{Mode: bpf.Native, BetterMTU: 3814}},
		"jumbo, many chunks": {features{redirect: true, pieces: true, zeroCopy: 8}, 9000, bpf.Auto, Forecast{Mode: bpf.Native, ZeroCopy: true}},
	} {
		c.features.known, c.want.HasNative, c.want.HasZeroCopy = true, c.features.redirect, c.features.zeroCopy > 0
		require.Equal(t, c.want, device{kind: "device", mtu: c.mtu, features: c.features}.foresee(c.asked), name)
	}
}
