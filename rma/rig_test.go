package rma

import (
	"fmt"
	"net"
	"net/netip"
	"testing"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/mpi/onesided"
	"github.com/xmpi-go/xmpi/internal/mpi/segment"
	"github.com/xmpi-go/xmpi/internal/testing/bpftest"
	"github.com/xmpi-go/xmpi/proto"
)

const (
	testJob, testKey   = 0x1122334455667788, 0x99aabbccddeeff01
	testSlot, testPart = 5, 1
	testOrigins        = 40 // their receipts cross a page
	testData, testSize = 2 * segment.PageSize, 2*segment.PageSize + 100
	testShadow         = 5 * segment.PageSize
	testSegment        = 8 * segment.PageSize
	ownPort, bulkPort  = 100, 101
	replyFrom, replyTo = 50000, 300
)

var (
	hereMAC, thereMAC = bpftest.MAC, net.HardwareAddr{2, 0, 0, 0, 0, 2}
	here4, here6      = netip.MustParseAddr("192.0.2.1"), netip.MustParseAddr("2001:db8::1")
)

// rig is a loaded program with one segment, run on frames by hand.
type rig struct {
	programs *bpftest.Programs
	hook     bpftest.Hook
	// unserved is the verdict on a frame that is left to the rank, whose ring is closed.
	unserved bpftest.Verdict
	here     netip.Addr
	memory   []byte
	*part
}

func partIn(memory []byte) *part {
	const receipts = 2 * controlSize
	p := &part{memory: memory[testData:][:testSize], control: controlAt(memory, testPart), receipts: receiptsAt(memory, receipts, testOrigins)}
	c := p.control
	c.job, c.rank, c.origins, c.data, c.size, c.receipts = testJob, 7, testOrigins, testData, testSize, uint64(receipts)
	c.receiptCount = testOrigins
	p.shared = &onesided.Shared{Segment: memory, Stripes: &c.stripes, Shadow: testShadow, Broken: func() bool { return false }}
	c.key.Store(testKey)
	return p
}

// eachRig runs a test on the program of each hook, for each of some addresses.
func eachRig(t *testing.T, test func(*testing.T, *rig), addresses ...netip.Addr) {
	for _, hook := range bpftest.Hooks {
		for _, here := range addresses {
			t.Run(fmt.Sprint(hook, " ", here), func(t *testing.T) { test(t, newRig(t, hook, here)) })
		}
	}
}

func newRig(t *testing.T, hook bpftest.Hook, here netip.Addr) *rig {
	programs := bpftest.Load(t)
	programs.AddRank(0, netip.AddrPortFrom(here, ownPort), netip.AddrPortFrom(here, bulkPort))
	file, err := programs.AddSegment(testSlot, testSegment)
	require.NoError(t, err)
	mapped, err := segment.Map(segment.Info{Size: testSegment}, file, func() error { return nil })
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, mapped.Close()) })
	unserved := map[bpftest.Hook]bpftest.Verdict{bpftest.XDP: bpftest.Redirected, bpftest.TC: bpftest.Passed}[hook]
	return &rig{programs, hook, unserved, here, mapped.Memory, partIn(mapped.Memory)}
}

// testFrame is a request before it is encoded.
type testFrame struct {
	proto.Header
	proto.Request
	steps []byte
}

func newFrame(seq proto.Seq) *testFrame {
	return &testFrame{
		Header:  proto.Header{Kind: proto.FrameRequest, Source: 3, Key: testJob, Destination: 7, Seq: seq},
		Request: proto.Request{Window: testKey, Segment: testSlot, Part: testPart, Origin: testOrigins - 1},
		steps:   make([]byte, 0, 1<<17),
	}
}

func (f *testFrame) add(s proto.Step, words ...uint64) *testFrame {
	var data []byte
	f.steps, data = s.Append(f.steps)
	for i, word := range words {
		le.PutUint64(data[8*i:], word)
	}
	return f
}

func (f *testFrame) encode() []byte {
	frame := append(make([]byte, stepsAt, stepsAt+len(f.steps)), f.steps...)
	f.Header.Put(frame)
	f.Request.Put(frame[proto.HeaderSize:])
	if f.Kind == proto.FrameRequest {
		proto.SetReplyPorts(frame, replyFrom, replyTo)
	}
	return proto.AppendChecksum(frame)
}

// wrap builds a packet with gopacket, which knows nothing of our code.
func wrap(t require.TestingT, from, to netip.AddrPort, fromMAC, toMAC net.HardwareAddr, hops uint8, payload []byte) []byte {
	ethernet := &layers.Ethernet{SrcMAC: fromMAC, DstMAC: toMAC, EthernetType: layers.EthernetTypeIPv6}
	udp := &layers.UDP{SrcPort: layers.UDPPort(from.Port()), DstPort: layers.UDPPort(to.Port())}
	var ip interface {
		gopacket.SerializableLayer
		gopacket.NetworkLayer
	} = &layers.IPv6{Version: 6, HopLimit: hops, NextHeader: layers.IPProtocolUDP, SrcIP: from.Addr().AsSlice(), DstIP: to.Addr().AsSlice()}
	if to.Addr().Is4() {
		ethernet.EthernetType = layers.EthernetTypeIPv4
		ip = &layers.IPv4{Version: 4, TTL: hops, Protocol: layers.IPProtocolUDP, SrcIP: from.Addr().AsSlice(), DstIP: to.Addr().AsSlice()}
	}
	require.NoError(t, udp.SetNetworkLayerForChecksum(ip))
	buffer := gopacket.NewSerializeBuffer()
	options := gopacket.SerializeOptions{FixLengths: true, ComputeChecksums: true}
	require.NoError(t, gopacket.SerializeLayers(buffer, options, ethernet, ip, udp, gopacket.Payload(payload)))
	packet := buffer.Bytes()
	if to.Addr().Is4() {
		clear(packet[len(packet)-len(payload)-2:][:2]) // xmpi leaves that checksum out
	}
	return packet
}

func (r *rig) packet(t require.TestingT, port uint16, payload []byte) []byte {
	return wrap(t, netip.AddrPortFrom(r.here.Next(), 9), netip.AddrPortFrom(r.here, port), thereMAC, hereMAC, 3, payload)
}

// replyTo returns the packet that answers a frame with these steps.
func (r *rig) replyTo(t require.TestingT, f *testFrame, steps []byte) []byte {
	reply := *f
	reply.Kind, reply.Flags, reply.Source, reply.Destination, reply.steps = proto.FrameReply, proto.FlagKernel, f.Destination, f.Source, steps
	return wrap(t, netip.AddrPortFrom(r.here, replyFrom), netip.AddrPortFrom(r.here.Next(), replyTo), hereMAC, thereMAC, 64, reply.encode())
}

func (r *rig) run(t require.TestingT, packet []byte) (verdict bpftest.Verdict, out []byte) {
	return r.programs.Run(t, r.hook, packet, nil)
}
