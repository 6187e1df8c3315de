package xsk_test

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/asm"
	"github.com/cilium/ebpf/link"
	"github.com/stretchr/testify/require"
	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/lab"
	"github.com/xmpi-go/xmpi/internal/lab/labtest"
	"github.com/xmpi-go/xmpi/xsk"
)

const (
	patience = 30 * time.Second
	indexVar = "XSK_TEST_INDEX"
)

var geometry = xsk.Geometry{ChunkSize: 2048, ReceiveChunks: 256, TransmitChunks: 128}

// end is one end of a veth pair.
type end struct {
	*lab.Host
	index int
}

// cable returns the ends of a veth pair with one queue. Unlike the lab's switch, it carries any bytes.
func cable(t *testing.T, mtu int) []end {
	host := labtest.New(t, lab.Config{Hosts: 1}).Hosts[0]
	ends := []end{{host, 100}, {host, 101}}
	require.NoError(t, host.Do(func() error {
		require.NoError(t, os.WriteFile("/proc/sys/net/ipv6/conf/default/disable_ipv6", []byte("1"), 0))
		pair := netlink.NewVeth(netlink.LinkAttrs{Name: "a", Index: ends[0].index, MTU: mtu, NumTxQueues: 1, NumRxQueues: 1, Flags: net.FlagUp})
		pair.PeerName = "b"
		require.NoError(t, netlink.LinkAdd(pair))
		peer, err := netlink.LinkByName("b")
		require.NoError(t, err)
		ends[1].index = peer.Attrs().Index
		return netlink.LinkSetUp(peer)
	}))
	return ends
}

func create(t *testing.T, host end, config xsk.Config) (handle *xsk.Handle) {
	require.NoError(t, host.Do(func() (err error) {
		handle, err = xsk.Create(config)
		return err
	}))
	return handle
}

// capture returns a socket that gets every frame that reaches an end, once it is bound.
func capture(t *testing.T, host end) *xsk.Handle {
	handle := create(t, host, xsk.Config{Geometry: geometry})
	sockets, err := ebpf.NewMap(&ebpf.MapSpec{Type: ebpf.XSKMap, KeySize: 4, ValueSize: 4, MaxEntries: 1})
	require.NoError(t, err)
	defer sockets.Close()
	require.NoError(t, sockets.Put(uint32(0), uint32(handle.Socket.Fd())))
	program, err := ebpf.NewProgram(&ebpf.ProgramSpec{Type: ebpf.XDP, Instructions: asm.Instructions{
		asm.LoadMapPtr(asm.R1, sockets.FD()), asm.Mov.Imm(asm.R2, 0), asm.Mov.Imm(asm.R3, 0), asm.FnRedirectMap.Call(), asm.Return(),
	}})
	require.NoError(t, err)
	defer program.Close()
	require.NoError(t, host.Do(func() error {
		attached, err := link.AttachXDP(link.XDPOptions{Program: program, Interface: host.index, Flags: link.XDPGenericMode})
		if err == nil {
			t.Cleanup(func() { attached.Close() })
		}
		return err
	}))
	return handle
}

func open(t *testing.T, handle *xsk.Handle) *xsk.Socket {
	socket, err := xsk.Map(handle)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, socket.Close()) })
	return socket
}

func bound(t *testing.T, host end) *xsk.Socket {
	socket := open(t, capture(t, host))
	require.NoError(t, socket.Bind(host.index, 0))
	return socket
}

func queue(s *xsk.Socket, frame []byte) {
	for len(frame) > 0 {
		chunk := s.Chunk()
		size := copy(s.Bytes(chunk, geometry.ChunkSize), frame)
		frame = frame[size:]
		s.Queue(chunk, size, len(frame) > 0)
	}
}

func next(s *xsk.Socket) (frame []byte) {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		if s.Poll() == 0 && s.Arm() {
			_, _ = unix.Poll([]unix.PollFd{{Fd: int32(s.FD()), Events: unix.POLLIN}}, int(patience.Milliseconds()))
			continue
		}
		piece, continued := s.Next()
		if frame = append(frame, piece...); !continued {
			break
		}
	}
	return frame
}

func numbered(n, size int) []byte { return bytes.Repeat(fmt.Appendf(nil, "%07d,", n), size/8) }

func TestBurstsWrapEveryRing(t *testing.T) {
	for _, c := range []struct{ size, burst int }{{64, 128}, {1504, 100}, {9000, 20}} {
		ends := cable(t, 9000)
		from, to := bound(t, ends[0]), bound(t, ends[1])
		require.True(t, from.MultiBuffer())
		chunks := c.burst * (c.size/geometry.ChunkSize + 1)
		for round := range 20 {
			require.True(t, from.Reserve(chunks, chunks))
			for i := range c.burst {
				queue(from, numbered(round*c.burst+i, c.size))
			}
			from.Flush() // once, for more than the kernel sends in one call
			for i := range c.burst {
				require.Equal(t, numbered(round*c.burst+i, c.size), next(to))
			}
		}
		require.False(t, from.Reserve(geometry.TransmitChunks+1, 1))
	}
}

func TestLossesAreCounted(t *testing.T) {
	ends := cable(t, 1500)
	from, to := bound(t, ends[0]), bound(t, ends[1])
	send := func(frame []byte) {
		require.True(t, from.Reserve(1, 1))
		queue(from, frame)
		from.Flush()
	}
	send(numbered(0, 2000)) // past the MTU
	for i := range geometry.ReceiveChunks + 10 {
		send(numbered(i, 64))
	}
	require.Eventually(t, func() bool {
		lost, err := to.Statistics()
		return err == nil && lost.Rx_dropped == 10
	}, patience, time.Millisecond)
	lost, err := from.Statistics()
	require.NoError(t, err)
	require.EqualValues(t, 1, lost.Refused)
	require.Equal(t, numbered(0, 64), next(to))
}

func TestQueueIsExclusiveUntilReleased(t *testing.T) {
	host := cable(t, 1500)[0]
	first, err := xsk.Map(create(t, host, xsk.Config{Geometry: geometry}))
	require.NoError(t, err)
	require.NoError(t, first.Bind(host.index, 0))
	second := open(t, create(t, host, xsk.Config{Geometry: geometry}))
	require.ErrorIs(t, second.Bind(host.index, 0), xsk.ErrQueueBusy)
	require.NoError(t, first.Close())
	require.Eventually(t, func() bool { return second.Bind(host.index, 0) == nil }, patience, 5*time.Millisecond)
}

func TestZeroCopyIsNeverQuietlyACopy(t *testing.T) {
	host := cable(t, 1500)[0]
	config := xsk.Config{Geometry: geometry, ZeroCopy: true}
	_, err := xsk.Create(config)
	require.ErrorContains(t, err, "zero-copy needs chunks of 4096 bytes")
	config.ChunkSize = xsk.ZeroCopyChunk
	require.ErrorIs(t, open(t, create(t, host, config)).Bind(host.index, 0), unix.EOPNOTSUPP)
}

func TestABadGeometryIsRefused(t *testing.T) {
	handle := create(t, cable(t, 1500)[0], xsk.Config{Geometry: geometry})
	handle.TransmitChunks *= 2
	_, err := xsk.Map(handle)
	require.ErrorIs(t, err, xsk.ErrConfig)

	_, err = xsk.Create(xsk.Config{Geometry: xsk.Geometry{ChunkSize: 3000}})
	require.ErrorContains(t, err, "chunk size 3000")
}

func TestUnprivilegedProcessUsesTheSocket(t *testing.T) {
	if index, err := strconv.Atoi(os.Getenv(indexVar)); err == nil {
		sendAsNobody(t, index)
		return
	}
	ends := cable(t, 1500)
	here, there := bound(t, ends[0]), capture(t, ends[1])
	defer there.Close()

	child := exec.Command("/proc/self/exe", "-test.run=^"+t.Name()+"$")
	child.Env, child.ExtraFiles = append(os.Environ(), indexVar+"="+strconv.Itoa(ends[1].index)), []*os.File{there.Socket, there.Memory}
	child.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	output, err := child.CombinedOutput()
	require.NoError(t, err, "%s", output)
	require.Equal(t, numbered(1, 64), next(here))
}

// sendAsNobody runs as nobody, in another namespace and with no right to lock any memory.
func sendAsNobody(t *testing.T, index int) {
	require.NoError(t, unix.Setrlimit(unix.RLIMIT_MEMLOCK, &unix.Rlimit{}))
	_, err := xsk.Create(xsk.Config{Geometry: geometry})
	require.ErrorIs(t, err, xsk.ErrPrivilege)

	handle := xsk.Handle{Config: xsk.Config{Geometry: geometry}, Socket: os.NewFile(3, "socket"), Memory: os.NewFile(4, "memory")}
	require.Error(t, handle.Memory.Truncate(0))
	socket := open(t, &handle)
	require.NoError(t, socket.Bind(index, 0))
	require.True(t, socket.Reserve(1, 1))
	queue(socket, numbered(1, 64))
	socket.Flush()
}
