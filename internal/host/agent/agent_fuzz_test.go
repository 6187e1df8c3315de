package agent

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/host/rpc"
)

// FuzzProtocol makes the calls of a script, one a line, as a rank that has been let in. An agent may
// refuse them or keep them waiting, but must outlive them. ListenForProbes is left out, since it would
// open ports on this machine's interfaces; FuzzRails in package netprobe takes what follows from it.
func FuzzProtocol(f *testing.F) {
	f.Add("select-rails null\nopen-links {}\nopen-links {\"ID\":1,\"LocalRanks\":1}\nleave {\"Counters\":{\"a\":1}}")
	f.Add("select-rails []\ncreate-segment {\"Size\":4096,\"Served\":true}\nopen-segment 1\nrelease-segment 1\nrelease-segment 1")
	f.Add("recipient {}\nunwrap \"AAAA\"\nend-probing {}\nprobe-first-host {\"Host\":9,\"Infos\":[{}]}\nselect-rails [{\"0\":7}]")
	f.Add("hello {\"Version\":1,\"Rank\":-1}\nabort {\"Status\":-1}\nselect-rails null\ncreate-segment {\"Size\":-1}")
	f.Add("host-addresses {}\nadd-addresses \"AAAA\"\nadd-addresses null\nhost-addresses {}")
	f.Fuzz(func(t *testing.T, script string) {
		a, err := Start(Config{Ranks: []int{0}, UID: os.Getuid(), Setup: Setup{Options: Options{Link: LinkUDP}}, Observer: unobserved{}})
		require.NoError(t, err)
		defer a.Close()
		conn, hello, err := Dial(a.Ticket(), 0)
		require.NoError(t, err)
		defer conn.Close()
		go conn.Serve()
		_, err = Hello.Call(conn, hello)
		require.NoError(t, err)

		for line := range strings.Lines(script[:min(len(script), 1000)]) {
			name, argument, _ := strings.Cut(line, " ")
			if name == "" || strings.EqualFold(name, string(ListenForProbes)) {
				continue
			}
			answered := make(chan struct{})
			go func() {
				defer close(answered)
				_, _ = rpc.Method[json.RawMessage, json.RawMessage](name).Call(conn, json.RawMessage(argument))
			}()
			select {
			case <-answered:
			case <-time.After(20 * time.Millisecond):
			}
		}
		_, err = Leave.Call(conn, Stats{})
		require.NoError(t, err)
	})
}
