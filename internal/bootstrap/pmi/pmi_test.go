package pmi

import (
	"bytes"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/xmpi-go/xmpi/internal/host/rpc"
)

// fences is an Observer that passes on the barriers.
type fences chan map[string]string

func (fences) Joined(int)                        {}
func (fences) Left(int)                          {}
func (fences) Aborted(int, int)                  {}
func (f fences) Fenced(values map[string]string) { f <- values }

func TestValuesCrossABarrier(t *testing.T) {
	fenced := make(fences, 1)
	server := NewServer([]int{0}, 0, fenced)
	ours, theirs, err := rpc.Pair()
	require.NoError(t, err)
	served := make(chan error)
	go func() { served <- server.Serve(ours, 0, 0) }()
	client, err := Dial(theirs)
	require.NoError(t, err)

	long := strings.Repeat("a b=c\n", 1000)
	require.NoError(t, client.Put("long", long))
	var got string
	require.ErrorContains(t, client.Get("long", &got), "key_not_found")
	hosts, err := client.Hosts(1)
	require.NoError(t, err)
	require.Equal(t, []int{0}, hosts)
	go func() { server.Release(<-fenced) }()
	require.NoError(t, client.Barrier())
	require.NoError(t, client.Get("long", &got))
	require.Equal(t, long, got)
	require.NoError(t, client.Finalize())
	require.NoError(t, <-served)
	require.ErrorIs(t, client.Barrier(), ErrProtocol)
}

func TestMappingsOfOtherLaunchers(t *testing.T) {
	for text, want := range map[string][]int{
		"(vector,(0,2,1))":         {0, 1, 0, 1, 0},
		"(vector,(0,1,2),(1,3,1))": {0, 0, 1, 2, 3},
		"(vector,(3,1,1),(0,1,9))": {0, 1, 1, 1, 1},
	} {
		hosts, err := parseMapping(text, 5)
		require.NoError(t, err)
		require.Equal(t, want, hosts)
	}
	for _, text := range []string{"", "(vector)", "(vector,(0,0,1))", "(vector,(0,1))"} {
		_, err := parseMapping(text, 5)
		require.ErrorIs(t, err, ErrProtocol)
	}
}

func TestEveryPlacementHasAMapping(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		hosts := []int{0}
		for range rapid.IntRange(0, 30).Draw(t, "ranks") {
			hosts = append(hosts, rapid.IntRange(0, slices.Max(hosts)+1).Draw(t, "host"))
		}
		got, err := parseMapping(formatMapping(hosts), len(hosts))
		require.NoError(t, err)
		require.Equal(t, hosts, got)
	})
}

func FuzzServer(f *testing.F) {
	f.Add("cmd=init\ncmd=put key=a value=b\ncmd=barrier_in\ncmd=get key=a\nmcmd=spawn\n")
	f.Fuzz(func(t *testing.T, requests string) {
		var responses bytes.Buffer
		conn := struct {
			io.Reader
			io.Writer
		}{strings.NewReader(requests), &responses}
		if err := NewServer([]int{0}, 0, make(fences, 1)).Serve(conn, 0, 0); err != nil {
			require.ErrorIs(t, err, ErrProtocol)
		}
		for response := range strings.Lines(responses.String()) {
			_, err := parseLine(response)
			require.NoError(t, err)
		}
	})
}

func FuzzMapping(f *testing.F) {
	f.Add("(vector,(0,2,1),(2,1,3))")
	f.Fuzz(func(t *testing.T, text string) {
		if hosts, err := parseMapping(text, 7); err == nil {
			require.Len(t, hosts, 7)
			require.Less(t, slices.Max(hosts), 7)
		}
	})
}

func TestRanksThatCallAndRanksOnSocketsMeetInOneBarrier(t *testing.T) {
	fenced := make(fences, 1)
	server := NewServer([]int{0, 0}, 0, fenced)
	ours, theirs, err := rpc.Pair()
	require.NoError(t, err)
	go func() { _ = server.Serve(ours, 0, 0) }()
	onSocket, err := Dial(theirs)
	require.NoError(t, err)
	calling, err := DialBy(func(request string) (string, error) { return server.Call(request, 1, 0) })
	require.NoError(t, err)

	require.NoError(t, calling.Put("key", "value"))
	through := make(chan error)
	go func() { through <- calling.Barrier() }()
	go func() { server.Release(<-fenced) }()
	require.NoError(t, onSocket.Barrier())
	require.NoError(t, <-through)
	var got string
	require.NoError(t, onSocket.Get("key", &got))
	require.Equal(t, "value", got)
	require.NoError(t, calling.Abort(1))
	require.NoError(t, onSocket.Finalize())
}

func TestGatherTakesFewRoundTripsFromItsOwnServer(t *testing.T) {
	fenced, calls := make(fences, 1), 0
	server := NewServer([]int{0}, 0, fenced)
	client, err := DialBy(func(request string) (string, error) {
		calls++
		return server.Call(request, 0, 0)
	})
	require.NoError(t, err)
	want := make([]string, 1000)
	for i := range want {
		want[i] = strings.Repeat("a.", 4*i)
		require.NoError(t, client.Put("host-"+strconv.Itoa(i), want[i]))
	}
	go func() { server.Release(<-fenced) }()
	require.NoError(t, client.Barrier())

	calls = 0
	got, err := Gather[string](client, "host-", len(want))
	require.NoError(t, err)
	require.Equal(t, want, got)
	require.Equal(t, 2, calls, "for 5 MiB")
	_, err = Gather[string](client, "host-", len(want)+1)
	require.ErrorIs(t, err, ErrRefused)
	require.ErrorContains(t, err, "host-1000")
}
