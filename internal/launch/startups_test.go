package launch

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestOnlyADroppedConnectionIsTriedAgain(t *testing.T) {
	const secondHop = "; kex_exchange_identification: Connection closed by remote host; Connection closed by UNKNOWN port 65535"
	for stderr, want := range map[string]bool{
		"ssh_exchange_identification: read: Connection reset by peer":                                      true,
		"kex_exchange_identification: read: Connection reset by peer; Connection reset by fd00::1 port 22": true,
		"Connection closed by 10.0.0.1 port 22; Connection closed by UNKNOWN port 65535":                   true,
		"banner exchange: Connection to 10.0.0.1 port 22: Broken pipe":                                     true,
		"Connection closed by 10.0.0.1 port 22" + secondHop:                                                true,

		"": false, // as under -q, whatever the cause
		"Your account has expired; please contact your system administrator; Connection closed by 10.0.0.1 port 22": false,

		"ann@node1: Permission denied (publickey).":                                   false,
		"ann@jump: Permission denied (publickey)." + secondHop:                        false,
		"Host key verification failed." + secondHop:                                   false,
		"ssh: connect to host jump port 22: Connection refused" + secondHop:           false,
		"ssh: Could not resolve hostname jump: Name or service not known" + secondHop: false,
		"channel 0: open failed: connect failed: No route to host" + secondHop:        false,
		"Connection to node1 closed by remote host.":                                  false,
		"/home/ann/.ssh/config: terminating, 1 bad configuration options":             false,
	} {
		require.Equal(t, want, wasDropped(sshFailed, stderr), stderr)
		require.False(t, wasDropped(1, stderr), stderr)
	}
}

func TestDropsHalveTheStartupsOnceEachAndNotBelowWhatSSHDAllows(t *testing.T) {
	s := newStartups()
	for _, want := range []float64{32, 16, 8, 8} {
		var ends []func(bool)
		for range int(s.limit) {
			ends = append(ends, s.begin())
		}
		for _, end := range ends {
			end(true)
		}
		require.Equal(t, want, s.limit)
	}
	for range 3000 {
		s.begin()(false)
	}
	require.EqualValues(t, maxStartups, s.limit)
}
