package vm

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cilium/ebpf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/icmp"
	"golang.org/x/net/ipv4"

	"github.com/xmpi-go/xmpi/internal/testing/vmtest"
)

var host0, host1 = vmtest.Hosts[0], vmtest.Hosts[1]

// configure runs a command on both hosts, with $addr as each one's address, and waits until they reach
// each other again.
func configure(t *testing.T, command string) {
	t.Helper()
	for _, host := range vmtest.Hosts {
		host.Run(t, "addr=%s/24; %s", host.Addr, command)
	}
	const hasCarrier = "! grep -q 0 /sys/class/net/*/carrier" // The state that ip shows lags by up to a second.
	eventually(t, "the network", func() bool {
		return host0.Command("ping -c 1 -W 1 %s && "+hasCarrier, host1.Addr).Run() == nil && host1.Command(hasCarrier).Run() == nil
	})
}

// requireNothingAttached waits until the guest has no BPF program at all, since the kernel frees them late.
func requireNothingAttached(t *testing.T) {
	t.Helper()
	eventually(t, "every BPF program to go", func() bool {
		_, err := ebpf.ProgramGetNextID(0)
		return errors.Is(err, os.ErrNotExist)
	})
}

// settings returns the offloads of every interface, and how often its carrier has changed.
func settings(t *testing.T) string {
	const command = "cd /sys/class/net; grep . */carrier_changes; for nic in */; do ethtool -k ${nic%%/}; done"
	return host0.Run(t, command) + host1.Run(t, command)
}

// kernelIs says whether the guest runs one of these versions of Linux.
func kernelIs(t *testing.T, versions ...string) bool {
	release, err := os.ReadFile("/proc/sys/kernel/osrelease")
	require.NoError(t, err)
	return slices.ContainsFunc(versions, func(v string) bool { return strings.HasPrefix(string(release), v+".") })
}

var hasQdisc = map[string]bool{} // by host0's interface

// addQdisc has a first job add the clsact qdisc that a kernel without tcx needs. That loses packets once,
// as docs/drivers.md says.
func addQdisc(t *testing.T) {
	if !kernelIs(t, "5.10", "6.1") {
		return
	}
	if device := host0.Run(t, "ip -o address show to %s | cut -d' ' -f2", host0.Addr); !hasQdisc[device] {
		hasQdisc[device] = true
		host0.Run(t, "xmpi-run --ssh rsh --host host0,host1 worker")
	}
}

// undisturbed runs f, and checks that the hosts' other traffic could not have told: full-size pings before,
// during and after it are all answered, and the settings stay as they were.
func undisturbed(t *testing.T, f func(*pinger)) {
	t.Helper()
	addQdisc(t)
	before := settings(t)
	pings := startPinger(t)
	defer pings.stop()
	pings.await(3)
	f(pings)
	pings.await(3)
	require.Equal(t, before, settings(t))
}

// pinger sends host1 one echo request after another, each as long as the MTU allows. One that is lost
// fails the test.
type pinger struct {
	t        *testing.T
	sent     atomic.Int64
	stopping atomic.Bool
	stopped  chan struct{}
}

func startPinger(t *testing.T) *pinger {
	const headers = ipv4.HeaderLen + 8
	mtu, err := strconv.Atoi(host0.Run(t, "cat /sys/class/net/eth0/mtu"))
	require.NoError(t, err)
	var conn *icmp.PacketConn
	require.NoError(t, host0.Do(func() (err error) {
		conn, err = icmp.ListenPacket("ip4:icmp", host0.Addr)
		return err
	}))
	p := &pinger{t: t, stopped: make(chan struct{})}
	go func() {
		defer close(p.stopped)
		defer conn.Close()
		for !p.stopping.Load() {
			echo := &icmp.Echo{Seq: int(p.sent.Load()), Data: random(mtu - headers)}
			assert.NoError(t, ping(conn, echo), "ping %d", echo.Seq)
			p.sent.Add(1)
			time.Sleep(20 * time.Millisecond)
		}
	}()
	return p
}

func ping(conn *icmp.PacketConn, echo *icmp.Echo) error {
	request, err := (&icmp.Message{Type: ipv4.ICMPTypeEcho, Body: echo}).Marshal(nil)
	if err == nil {
		_, err = conn.WriteTo(request, &net.IPAddr{IP: net.ParseIP(host1.Addr)})
	}
	if err == nil {
		err = conn.SetReadDeadline(time.Now().Add(patience / 10))
	}
	for reply := make([]byte, 1<<16); err == nil; {
		var n int
		n, _, err = conn.ReadFrom(reply)
		if bytes.HasSuffix(reply[:n], echo.Data) {
			break
		}
	}
	return err
}

// await waits for so many further pings.
func (p *pinger) await(count int64) {
	p.t.Helper()
	goal := p.sent.Load() + count
	eventually(p.t, "pings", func() bool { return p.sent.Load() >= goal || p.t.Failed() })
}

func (p *pinger) stop() {
	p.stopping.Store(true)
	<-p.stopped
}

func random(size int) []byte {
	data := make([]byte, size)
	rand.Read(data)
	return data
}

// requireTCP sends a mebibyte from host0 to host1 and back.
func requireTCP(t *testing.T) {
	t.Helper()
	var listener net.Listener
	require.NoError(t, host1.Do(func() (err error) {
		listener, err = net.Listen("tcp", host1.Addr+":0")
		return err
	}))
	defer listener.Close()
	near := dial(t, "tcp", listener.Addr().String())
	far, err := listener.Accept()
	require.NoError(t, err)
	defer far.Close()
	for from, to := range map[net.Conn]net.Conn{near: far, far: near} {
		sent := random(1 << 20)
		go func() { _, _ = from.Write(sent) }() // The reader notices a failure.
		require.NoError(t, to.SetReadDeadline(time.Now().Add(patience)))
		got, err := io.ReadAll(io.LimitReader(to, int64(len(sent))))
		require.NoError(t, err)
		require.True(t, bytes.Equal(sent, got))
	}
}

// dial connects from host0.
func dial(t *testing.T, network, address string) (conn net.Conn) {
	t.Helper()
	require.NoError(t, host0.Do(func() (err error) {
		conn, err = net.DialTimeout(network, address, patience)
		return err
	}))
	t.Cleanup(func() { conn.Close() })
	return conn
}
