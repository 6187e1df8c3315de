package lab_test

import (
	"encoding/binary"
	"net"
	"net/netip"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/lab"
)

const patience = 20 * time.Second

// socket is a UDP socket on a host, with room for all that a test sends.
type socket struct {
	*net.UDPConn
	t    testing.TB
	addr netip.AddrPort
}

func listen(tb testing.TB, host *lab.Host, rail int) socket {
	tb.Helper()
	s := socket{t: tb}
	require.NoError(tb, host.Do(func() (err error) {
		s.UDPConn, err = net.ListenUDP("udp", &net.UDPAddr{IP: host.Addrs[rail].AsSlice()})
		return err
	}))
	tb.Cleanup(func() { s.Close() })
	s.addr = netip.MustParseAddrPort(s.LocalAddr().String())
	s.setOption(unix.SOL_SOCKET, unix.SO_RCVBUFFORCE, 64<<20)
	return s
}

func (s socket) setOption(level, name, value int) {
	conn, err := s.SyscallConn()
	require.NoError(s.t, err)
	require.NoError(s.t, conn.Control(func(fd uintptr) { err = unix.SetsockoptInt(int(fd), level, name, value) }))
	require.NoError(s.t, err)
}

func (s socket) send(to socket, data []byte) {
	_, err := s.WriteToUDPAddrPort(data, to.addr)
	require.NoError(s.t, err)
}

func (s socket) receive() []byte {
	s.t.Helper()
	buffer := make([]byte, 1<<16)
	require.NoError(s.t, s.SetReadDeadline(time.Now().Add(patience)))
	n, err := s.Read(buffer)
	require.NoError(s.t, err)
	return buffer[:n:n]
}

// reaches checks that a datagram arrives, and that nothing arrived before it.
func (s socket) reaches(to socket) {
	s.t.Helper()
	s.send(to, []byte("hello"))
	require.Equal(s.t, "hello", string(to.receive()))
}

func counters(t *testing.T, l *lab.Lab) lab.Counters {
	t.Helper()
	c, err := l.Counters()
	require.NoError(t, err)
	return c
}

func eventually(t *testing.T, what string, condition func() bool) {
	t.Helper()
	for start := time.Now(); !condition(); time.Sleep(time.Millisecond) {
		require.Less(t, time.Since(start), patience, "waiting until %s", what)
	}
}

// openRaw sends and receives whole IPv4 frames on a host's first interface.
func openRaw(t *testing.T, host *lab.Host) (file *os.File) {
	t.Helper()
	require.NoError(t, host.Do(func() error {
		eth, err := net.InterfaceByName("eth0")
		require.NoError(t, err)
		fd, err := unix.Socket(unix.AF_PACKET, unix.SOCK_RAW|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
		require.NoError(t, err)
		file = os.NewFile(uintptr(fd), "packet socket")
		protocol := binary.NativeEndian.Uint16(binary.BigEndian.AppendUint16(nil, unix.ETH_P_IP))
		return unix.Bind(fd, &unix.SockaddrLinklayer{Ifindex: eth.Index, Protocol: protocol})
	}))
	t.Cleanup(func() { file.Close() })
	require.NoError(t, file.SetDeadline(time.Now().Add(patience)))
	return file
}

func knowsNeighbour(t *testing.T, host *lab.Host, addr netip.Addr) bool {
	t.Helper()
	var neighbours []netlink.Neigh
	require.NoError(t, host.Do(func() (err error) {
		neighbours, err = netlink.NeighList(0, netlink.FAMILY_ALL)
		return err
	}))
	return slices.ContainsFunc(neighbours, func(n netlink.Neigh) bool {
		return n.IP.Equal(addr.AsSlice()) && n.State == netlink.NUD_REACHABLE
	})
}
