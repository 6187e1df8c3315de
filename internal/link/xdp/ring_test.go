package xdp_test

import (
	"encoding/binary"
	"net"
	"slices"
	"testing"
	"time"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"github.com/stretchr/testify/require"
	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/bpf"
	"github.com/xmpi-go/xmpi/internal/lab"
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/link/nic"
	"github.com/xmpi-go/xmpi/internal/link/xdp"
	"github.com/xmpi-go/xmpi/internal/link/xdp/xdptest"
	"github.com/xmpi-go/xmpi/proto"
)

func (j job) bulkRoute(from, to int) link.Route {
	route, err := j.Bulk[from].Connect(to)
	require.NoError(j.tb, err)
	return route
}

// receiveBoth polls a rank's two links, as its engine does, until they have delivered so many frames.
func (j job) receiveBoth(rank, count int) [][]byte {
	j.tb.Helper()
	var got inbox
	for deadline := time.Now().Add(patience); len(got.frames) < count; {
		j.Bulk[rank].Poll(now(), &got)
		j.Links[rank].Poll(now(), &got)
		require.True(j.tb, time.Now().Before(deadline), "%d of %d frames arrived", len(got.frames), count)
	}
	return got.frames
}

func TestBatchesAndFramesShareARingInOrder(t *testing.T) {
	// With a rate, the switch splits batches and completes their checksums, which the rank then checks.
	for _, config := range []lab.Config{{}, {MTU: 9000}, {IPv6: true}, {Rate: 10e9}, {Rate: 10e9, IPv6: true}} {
		j := newJob(t, config, 1)
		j.pass(0, 1, 64)
		fast, bulk := j.route(0, 1), j.bulkRoute(0, 1)
		j.Bulk[1].Poll(now(), new(tally))
		stride := bulk.Limits().Frame
		for size := 1; size <= bulk.Limits().BatchBytes; size += 1 + size/8 {
			batch, frame := randomize(make([]byte, size)), dataFrame(0, 1, 40)
			require.True(t, bulk.Send(&proto.Batch{Heads: batch, HeadStride: stride}))
			require.True(t, fast.Send(single(frame)))
			want := append(slices.Collect(slices.Chunk(batch, stride)), frame)
			require.Equal(t, want, j.receiveBoth(1, len(want)))
		}
		stats := j.Bulk[1].Stats()
		require.Equal(t, stats.FramesReceived, stats.ByRing, "%+v", config)
	}
}

func TestAFlippedBitNeverLeavesTheRing(t *testing.T) {
	for _, ipv6 := range []bool{false, true} {
		j := newJob(t, lab.Config{Corrupt: 50, IPv6: ipv6}, 1)
		frame, arrived := dataFrame(0, 1, 333), 0
		for range 5000 {
			j.bulkRoute(0, 1).Send(single(frame))
			var got inbox
			j.Bulk[1].Poll(now(), &got)
			for _, f := range got.frames {
				require.Equal(t, frame, f)
				arrived++
			}
		}
		require.Greater(t, arrived, 2000)
		require.Greater(t, int(j.Bulk[1].Stats().Dropped), 1500)
	}
}

func TestAFullRingLosesAndReordersNothing(t *testing.T) {
	const frames = 2000
	j := newJob(t, lab.Config{}, 1)
	j.pass(0, 1, 64)
	route, sent := j.bulkRoute(0, 1), uint32(0)
	for range 3 {
		for range 2 { // opens the ring, and finds the socket empty
			require.False(t, j.Bulk[1].Poll(now(), new(tally)))
		}
		for range frames {
			require.True(t, route.Send(single(binary.BigEndian.AppendUint32(make([]byte, 1400), sent))))
			sent++
		}
		for i, frame := range j.receiveBoth(1, frames) {
			require.Equal(t, sent-frames+uint32(i), binary.BigEndian.Uint32(frame[1400:]))
		}
	}
	stats := j.Bulk[1].Stats()
	require.Greater(t, int(stats.ByRing), 3*600)
	require.Greater(t, int(stats.BySocket), 3*600)
}

func TestARingThatOverflowsAgainAndAgainKeepsOrder(t *testing.T) {
	const frames, inFlight = 8000, 2000
	j := newJob(t, lab.Config{}, 1)
	j.pass(0, 1, 64)
	j.Bulk[1].Poll(now(), new(tally))
	route, sent, received := j.bulkRoute(0, 1), uint32(0), uint32(0)
	require.True(t, j.route(0, 1).Send(single(dataFrame(0, 1, 40)))) // the other port's entry is in front
	for received < frames {
		for ; sent < min(received+inFlight, frames); sent++ {
			require.True(t, route.Send(single(binary.BigEndian.AppendUint32(make([]byte, 1400), sent))))
		}
		for _, frame := range j.receiveBoth(1, 1) {
			if len(frame) > 1400 {
				require.Equal(t, received, binary.BigEndian.Uint32(frame[1400:]))
				received++
			}
		}
	}
	require.Greater(t, int(j.Bulk[1].Stats().BySocket), inFlight/2)

	for range 2 {
		j.Bulk[1].Poll(now(), new(tally))
	}
	byRing := j.Bulk[1].Stats().ByRing
	require.True(t, route.Send(single(make([]byte, 1400))))
	j.receiveBoth(1, 1)
	require.Equal(t, byRing+1, j.Bulk[1].Stats().ByRing, "the ring is open again")
}

// sendTagged sends a datagram to a rank's bulk port in a frame with a VLAN tag.
func (j job) sendTagged(from, to int, vlan uint16, payload []byte) {
	var destination net.HardwareAddr
	j.configure(to, func(port netlink.Link) error {
		destination = port.Attrs().HardwareAddr
		return nil
	})
	j.configure(from, func(port netlink.Link) error {
		frame := gopacket.NewSerializeBuffer()
		ip := &layers.IPv4{Version: 4, Protocol: layers.IPProtocolUDP, SrcIP: j.Lab.Hosts[from].Addrs[0].AsSlice(), DstIP: j.Lab.Hosts[to].Addrs[0].AsSlice()}
		udp := &layers.UDP{DstPort: layers.UDPPort(xdptest.BulkPort + to)}
		require.NoError(j.tb, udp.SetNetworkLayerForChecksum(ip))
		require.NoError(j.tb, gopacket.SerializeLayers(frame, gopacket.SerializeOptions{FixLengths: true, ComputeChecksums: true},
			&layers.Ethernet{SrcMAC: port.Attrs().HardwareAddr, DstMAC: destination, EthernetType: layers.EthernetTypeDot1Q},
			&layers.Dot1Q{Priority: 3, VLANIdentifier: vlan, Type: layers.EthernetTypeIPv4}, ip, udp, gopacket.Payload(payload)))
		fd, err := unix.Socket(unix.AF_PACKET, unix.SOCK_RAW|unix.SOCK_CLOEXEC, 0)
		require.NoError(j.tb, err)
		defer unix.Close(fd)
		return unix.Sendto(fd, frame.Bytes(), 0, &unix.SockaddrLinklayer{Ifindex: port.Attrs().Index})
	})
}

func TestATaggedFrameIsLeftToItsVLAN(t *testing.T) {
	j := newJob(t, lab.Config{}, 1)
	j.pass(0, 1, 64)
	j.Bulk[1].Poll(now(), new(tally))
	for _, vlan := range []uint16{7, 0} { // 0 only carries a priority
		j.sendTagged(0, 1, vlan, []byte{byte(vlan)})
	}
	require.Equal(t, [][]byte{{0}}, j.receiveBoth(1, 1))
	require.EqualValues(t, 1, j.Bulk[1].Stats().ByRing)
}

func TestRanksPastTheLastQueueHaveRings(t *testing.T) {
	const perHost = 5
	for _, mode := range modes {
		j := newJobIn(t, mode, lab.Config{Queues: 2}, perHost)
		for from := range perHost {
			require.Equal(t, from < 2, j.Links[from].Socket() != nil)
			for to := perHost; to < 2*perHost; to++ {
				j.pass(from, to, 100)
				j.pass(to, from, 1400)
			}
		}
		for _, l := range j.Links {
			require.Zero(t, l.Stats().BySocket)
		}
	}
}

func TestAClosedRankGivesBackItsQueueAndPorts(t *testing.T) {
	for _, mode := range modes {
		j := newJobIn(t, mode, lab.Config{Queues: 1}, 1)
		for last := 0; len(j.Links) < 6; {
			j.CloseRank(last)
			next := j.AddRank(0)
			require.NotNil(t, j.Links[next].Socket())
			j.pass(1, next, 64)

			stranger := j.listen(0, uint16(xdptest.BulkPort+last))
			_, err := j.listen(1, 0).WriteToUDPAddrPort([]byte("mine"), j.port(0, uint16(xdptest.BulkPort+last)))
			require.NoError(t, err)
			n, err := stranger.Read(make([]byte, 10))
			require.True(t, n == 4 && err == nil)
			last = next
		}
	}
}

func TestASecondJobSharesTheInterface(t *testing.T) {
	for _, mode := range modes { // the first job's
		j := newJobIn(t, mode, lab.Config{Queues: 2}, 1)
		require.NoError(t, j.Lab.Hosts[0].Do(func() (err error) {
			first := j.Hosts[0]
			t.Cleanup(func() { require.NoError(t, first.Close()) })
			j.Hosts[0], err = xdp.Attach("eth0", xdp.Options{})
			return err
		}))
		second := j.AddRank(0)
		j.Links[second].Poll(now(), new(tally))
		require.NotNil(t, j.Links[second].Socket())
		for _, rank := range []int{0, second} {
			j.pass(1, rank, 64)
			j.pass(rank, 1, 64)
			require.Zero(t, j.Links[rank].Stats().BySocket)
		}
	}
}

func TestTheRingWorksOnABridge(t *testing.T) {
	j := newJob(t, lab.Config{}, 0)
	for i, host := range j.Lab.Hosts {
		require.NoError(t, j.Hosts[i].Close())
		j.configure(i, func(port netlink.Link) (err error) {
			bridge := &netlink.Bridge{LinkAttrs: netlink.LinkAttrs{Name: "br0", HardwareAddr: port.Attrs().HardwareAddr}}
			require.NoError(t, netlink.LinkAdd(bridge))
			addresses, err := netlink.AddrList(port, netlink.FAMILY_V4)
			require.NoError(t, err)
			require.NoError(t, netlink.AddrDel(port, &addresses[0]))
			require.NoError(t, netlink.AddrAdd(bridge, &netlink.Addr{IPNet: addresses[0].IPNet}))
			require.NoError(t, netlink.LinkSetMaster(port, bridge))
			require.NoError(t, netlink.LinkSetUp(bridge))
			_, err = xdp.Attach("br0", xdp.Options{Required: true})
			require.ErrorIs(t, err, xdp.ErrNoSteering)
			j.Hosts[i], err = xdp.Attach("br0", xdp.Options{})
			return err
		})
		host.Interfaces[0] = "br0"
		j.Links[j.AddRank(i)].Poll(now(), new(tally))
	}
	j.eventuallyPass(0, 1)
	for range 10 {
		j.pass(0, 1, 1000)
	}
	require.NotNil(t, j.Links[0].Socket())
	require.Zero(t, j.Links[1].Stats().BySocket)
}

func TestRefusalsNameTheirCause(t *testing.T) {
	j := newJobIn(t, bpf.Generic, lab.Config{Queues: 1}, 1)
	host := j.Lab.Hosts[0]
	attach := func(iface string, options xdp.Options) error {
		return host.Do(func() error { _, err := xdp.Attach(iface, options); return err })
	}
	for _, options := range []xdp.Options{{Required: true}, {Required: true, Mode: bpf.Native}} {
		err := attach("eth0", options)
		require.ErrorIs(t, err, bpf.ErrOccupied)
		require.ErrorContains(t, err, "xmpi_steer")
	}
	require.ErrorIs(t, attach("lo", xdp.Options{}), nic.ErrNotEthernet)
	require.ErrorContains(t, attach("eth9", xdp.Options{}), "eth9")
	require.ErrorContains(t, attach("eth0", xdp.Options{Mode: "fast"}), `"fast"`)
	j.pass(1, 0, 64)
}
