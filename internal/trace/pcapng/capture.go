// Package pcapng writes frames to a pcapng file, as the packets that could have carried them.
package pcapng

import (
	"io"
	"net"
	"strconv"
	"time"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"github.com/gopacket/gopacket/pcapgo"

	"github.com/xmpi-go/xmpi/proto"
)

const (
	firstPort = 50000
	portPairs = 7000
	snapLen   = 1 << 17 // above every frame
)

// Writer writes one capture. Its interface i is rank i.
type Writer struct {
	file   *pcapgo.NgWriter
	hosts  []int
	packet gopacket.SerializeBuffer
}

// New begins the capture of a job whose ranks are on these hosts.
func New(out io.Writer, hosts []int) (*Writer, error) {
	file, err := pcapgo.NewNgWriterInterface(out, interfaceOf(0), pcapgo.NgWriterOptions{SectionInfo: pcapgo.NgSectionInfo{Application: "xmpi-run"}})
	if err != nil {
		return nil, err
	}
	w := &Writer{file, hosts[:1], gopacket.NewSerializeBuffer()}
	return w, w.Grow(hosts)
}

func interfaceOf(rank int) pcapgo.NgInterface {
	return pcapgo.NgInterface{Name: "rank" + strconv.Itoa(rank), LinkType: layers.LinkTypeEthernet, SnapLength: snapLen}
}

// Grow takes the hosts of the job's ranks again, which are more after a spawn.
func (w *Writer) Grow(hosts []int) (err error) {
	for rank := len(w.hosts); rank < len(hosts) && err == nil; rank++ {
		_, err = w.file.AddInterface(interfaceOf(rank))
	}
	w.hosts = hosts
	return err
}

// Add writes a frame that a rank sent or received on the link of a lane.
func (w *Writer) Add(rank int, at time.Time, lane proto.Lane, sent bool, frame []byte) error {
	return w.AddOfWorld(0, rank, at, lane, sent, frame)
}

// AddOfWorld is Add for a rank whose world begins at the job rank first. It takes the other end to be of that world.
func (w *Writer) AddOfWorld(first, rank int, at time.Time, lane proto.Lane, sent bool, frame []byte) error {
	h := proto.Header{Source: uint32(len(w.hosts))} // stays so if the frame is not one of xmpi's
	h.Parse(frame)
	from, to, direction := w.end(first+int(h.Source), lane), w.end(rank, lane), pcapgo.NgEpbFlagDirectionInbound
	if sent {
		from, to, direction = to, w.end(first+int(h.Destination), lane), pcapgo.NgEpbFlagDirectionOutbound
	}
	if lane == proto.FastLane(lane.Rail()) {
		frame = proto.AppendChecksum(frame[:len(frame):len(frame)])
	}

	ethernet := &layers.Ethernet{SrcMAC: from.mac(), DstMAC: to.mac(), EthernetType: layers.EthernetTypeIPv4}
	ip := &layers.IPv4{Version: 4, TTL: 64, Flags: layers.IPv4DontFragment, Protocol: layers.IPProtocolUDP, SrcIP: from.ip, DstIP: to.ip}
	udp := &layers.UDP{SrcPort: from.port, DstPort: to.port}
	if err := udp.SetNetworkLayerForChecksum(ip); err != nil {
		return err
	}
	options := gopacket.SerializeOptions{FixLengths: true, ComputeChecksums: true}
	if err := gopacket.SerializeLayers(w.packet, options, ethernet, ip, udp, gopacket.Payload(frame)); err != nil {
		return err
	}
	packet := w.packet.Bytes()
	info := gopacket.CaptureInfo{Timestamp: at, CaptureLength: len(packet), Length: len(packet), InterfaceIndex: rank}
	return w.file.WritePacketWithOptions(info, packet, pcapgo.NgPacketOptions{Flags: &pcapgo.NgEpbFlags{Direction: direction}})
}

// Flush writes out whole packets. The file may end there.
func (w *Writer) Flush() error { return w.file.Flush() }

// end is the address that stands for one of a rank's links.
type end struct {
	ip   net.IP
	port layers.UDPPort
}

func (w *Writer) end(rank int, lane proto.Lane) end {
	host := 0 // for a sender outside the job
	if rank < len(w.hosts) {
		host = w.hosts[rank] + 1
	}
	return end{net.IP{10, byte(lane.Rail()), byte(host >> 8), byte(host)}, layers.UDPPort(firstPort + rank%portPairs*2 + int(lane%2))}
}

func (e end) mac() net.HardwareAddr { return append(net.HardwareAddr{2, 0}, e.ip...) }
