package agent

import (
	"crypto/rand"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/host/privsep"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
	"github.com/xmpi-go/xmpi/internal/host/stall"
)

type unobserved struct{}

func (unobserved) Notice(string)             {}
func (unobserved) Reported(int, Stats)       {}
func (unobserved) Failed(int, Failure)       {}
func (unobserved) Disconnected(int)          {}
func (unobserved) Ready()                    {}
func (unobserved) Stalled(int, []stall.Lane) {}

func TestOnlyAnAuthenticatedRankIsServed(t *testing.T) {
	a, err := Start(Config{Ranks: []int{3}, UID: os.Getuid(), Setup: Setup{Options: Options{Link: LinkUDP}}, Observer: unobserved{}})
	require.NoError(t, err)
	defer a.Close()
	conn, hello, err := Dial(a.Ticket(), 3)
	require.NoError(t, err)
	defer conn.Close()
	go conn.Serve()

	for cause, bad := range map[string]HelloRequest{
		"not a rank of":      {ProtocolVersion, "guess", 3},
		"not a rank":         {ProtocolVersion, hello.Secret, 4},
		"different versions": {ProtocolVersion + 1, hello.Secret, 3},
	} {
		_, err = Hello.Call(conn, bad)
		require.ErrorContains(t, err, cause)
	}
	_, err = OpenLinks.Call(conn, Device{})
	require.ErrorContains(t, err, "unknown request")

	_, err = Hello.Call(conn, hello)
	require.NoError(t, err)
	_, err = ProbeFirstHost.Call(conn, ProbeRequest{})
	require.ErrorContains(t, err, "out of order")
	_, err = SelectRails.Call(conn, nil)
	require.NoError(t, err)
	links, files, err := OpenLinks.CallFiles(conn, Device{})
	require.NoError(t, err)
	defer rpc.CloseAll(files)
	require.Equal(t, []Rail{{Interface: "lo", MTU: 65535, Sockets: privsep.Sockets{Files: 1}}}, links.Rails)
}

func TestARankWaitsForRoomInTheAgentsBacklog(t *testing.T) {
	name := "@xmpi-" + rand.Text()
	listener, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	require.NoError(t, err)
	defer unix.Close(listener)
	require.NoError(t, unix.Bind(listener, &unix.SockaddrUnix{Name: name}))
	require.NoError(t, unix.Listen(listener, 0)) // room for one
	time.AfterFunc(50*time.Millisecond, func() { _ = unix.Listen(listener, 1) })
	for rank := range 2 {
		conn, _, err := Dial(name+":secret", rank)
		require.NoError(t, err)
		conn.Close()
	}
}
