package vmtest

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestJudge(t *testing.T) {
	const (
		ready = "<4>[ 1.0] a warning about the emulated board\r\n<13>[ 2.0] init: ready\r\n"
		ended = "<13>[ 9.0] init: status 0\r\n<0>[ 9.1] reboot: Power down\r\n"
	)
	require.NoError(t, judge(ready+"<6>[ 3.0] igb: NIC Link is Up\r\n<4>[ 4.0] hrtimer: interrupt took 9 ns\r\n"+ended))
	for log, complaint := range map[string]string{
		"":                                      "died",
		ready:                                   "died",
		ready + "<13>[ 9.0] init: status 3\r\n": "status 3",
		ready + "<3>[ 3.0] igb: Detected Tx Unit Hang\r\n" + ended: "Tx Unit Hang",
	} {
		require.ErrorContains(t, judge(log), complaint)
	}
}

func TestSelection(t *testing.T) {
	const exactly = `^TestMatrix$/^7\.3$`
	for pattern, want := range map[string]string{
		"":                                   exactly,
		"Matrix":                             exactly,
		"Matrix/7.3/(auto|xdp)/ppn1":         exactly + "/(auto|xdp)/ppn1",
		"Matrix/5.10/auto|Matrix/7/xdp|Zero": exactly + "/xdp",
	} {
		require.Equal(t, want, selection("TestMatrix/7.3", pattern))
	}
}
