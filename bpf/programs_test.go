package bpf_test

import (
	"bytes"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"net"
	"net/netip"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/bpf"
	"github.com/xmpi-go/xmpi/internal/link/udp"
	"github.com/xmpi-go/xmpi/internal/testing/bpftest"
)

var (
	here4 = netip.MustParseAddr("192.0.2.1")
	here6 = netip.MustParseAddr("2001:db8::1")
)

const (
	fastPort, bulkPort, otherQueuePort = 100, 101, 200
	greeting                           = "thirty bytes of a rank's frame"
)

// load gives ports 100 and 101 of local to the rank on queue 0, and 200 to one on queue 1. It returns
// the first one's ring, open.
func load(t *testing.T, local netip.Addr, b ...build) (*bpftest.Programs, *bpf.Ring) {
	p := bpftest.Load(t, b...)
	ring := p.AddRank(0, netip.AddrPortFrom(local, fastPort), netip.AddrPortFrom(local, bulkPort))
	p.AddRank(1, netip.AddrPortFrom(local, otherQueuePort), netip.AddrPortFrom(local, otherQueuePort+1))
	ring.Open()
	return p, ring
}

// frame is built with gopacket, which knows nothing of our code.
func frame(t require.TestingT, to netip.Addr, port layers.UDPPort, payload string, edits ...func(*layers.IPv4)) []byte {
	ethernet := &layers.Ethernet{SrcMAC: bpftest.MAC, DstMAC: bpftest.MAC, EthernetType: layers.EthernetTypeIPv6}
	var ip interface {
		gopacket.SerializableLayer
		gopacket.NetworkLayer
	} = &layers.IPv6{Version: 6, NextHeader: layers.IPProtocolUDP, SrcIP: net.IPv6loopback, DstIP: to.AsSlice()}
	if to.Is4() {
		v4 := &layers.IPv4{Version: 4, Protocol: layers.IPProtocolUDP, SrcIP: net.IP{192, 0, 2, 9}, DstIP: to.AsSlice()}
		for _, edit := range edits {
			edit(v4)
		}
		ethernet.EthernetType, ip = layers.EthernetTypeIPv4, v4
	}
	udp := &layers.UDP{SrcPort: 100, DstPort: port}
	require.NoError(t, udp.SetNetworkLayerForChecksum(ip))
	buffer := gopacket.NewSerializeBuffer()
	options := gopacket.SerializeOptions{FixLengths: true, ComputeChecksums: true}
	require.NoError(t, gopacket.SerializeLayers(buffer, options, ethernet, ip, udp, gopacket.Payload(payload)))
	return buffer.Bytes()
}

func with(frame []byte, at int, b byte) []byte {
	frame[at] = b
	return frame
}

// take returns the oldest entry's port and payload.
func take(ring *bpf.Ring) (port uint16, payload string) {
	if port = ring.Port(); port != 0 {
		payload = string(ring.Front().Payload)
		ring.Pop()
	}
	return port, payload
}

func TestOnlyARanksDatagramsAreTaken(t *testing.T) {
	inEachBuild(t, func(t *testing.T, b build) {
		type example struct {
			frame      []byte
			redirected bool   // by the XDP program
			port       uint16 // of the entry that the tc program makes
			announced  bool   // it passes the frame, and tells the rank
		}
		for local, otherFamily := range map[netip.Addr]netip.Addr{here4: here6, here6: here4} {
			own, protocolAt := func() []byte { return frame(t, local, fastPort, greeting) }, map[bool]int{true: 23, false: 20}[local.Is4()]
			examples := map[string]example{
				"fast port":      {frame: own(), redirected: true, port: fastPort},
				"bulk port":      {frame: frame(t, local, bulkPort, greeting), port: bulkPort},
				"another rank":   {frame: frame(t, local, otherQueuePort, greeting)},
				"another port":   {frame: frame(t, local, 22, greeting)},
				"another host":   {frame: frame(t, local.Next(), fastPort, greeting)},
				"another family": {frame: frame(t, otherFamily, fastPort, greeting)},
				"another MAC":    {frame: with(own(), 5, 1), redirected: true},
				"TCP":            {frame: with(own(), protocolAt, byte(layers.IPProtocolTCP))},
				"no UDP header":  {frame: own()[:len(own())-len(greeting)-1]},
				"cut short":      {frame: own()[:len(own())-1], redirected: true, announced: true},
				"padded":         {frame: append(own(), 0, 0, 0), redirected: true, port: fastPort},
				"empty":          {frame: frame(t, local, bulkPort, ""), announced: true},
			}
			if local.Is4() {
				edited := func(port layers.UDPPort, edit func(*layers.IPv4)) []byte {
					return frame(t, local, port, greeting, edit)
				}
				examples["first fragment"] = example{frame: edited(fastPort, func(ip *layers.IPv4) { ip.Flags = layers.IPv4MoreFragments }), announced: true}
				examples["later fragment"] = example{frame: edited(fastPort, func(ip *layers.IPv4) { ip.FragOffset = 9 })}
				examples["options like a UDP header"] = example{frame: edited(22, func(ip *layers.IPv4) {
					ip.Options = []layers.IPv4Option{{OptionType: 7, OptionLength: 4, OptionData: []byte{0, fastPort}}}
				})}
			}
			p, ring := load(t, local, b)
			for name, e := range examples {
				verdict, out := p.Run(t, bpftest.XDP, e.frame, nil)
				assert.Equal(t, map[bool]bpftest.Verdict{false: bpftest.Passed, true: bpftest.Redirected}[e.redirected], verdict, name)
				assert.Equal(t, e.frame, out, name)

				passed := ring.Passed()
				verdict, out = p.Run(t, bpftest.TC, e.frame, nil)
				port, payload := take(ring)
				assert.Equal(t, e.port, port, name)
				assert.Equal(t, e.announced, ring.Passed() > passed, name)
				if port == 0 {
					assert.Equal(t, bpftest.Passed, verdict, name)
					assert.Equal(t, e.frame, out, name)
				} else {
					assert.Equal(t, bpftest.Dropped, verdict, name)
					assert.Equal(t, greeting, payload, name)
				}
			}
		}
	})
}

// Any flipped bit leaves a sum that does not hold, even one that makes the field look like a checksum
// that was deferred.
func TestTheReaderCanFinishTheChecksum(t *testing.T) {
	for _, local := range []netip.Addr{here4, here6} {
		p, ring := load(t, local)
		holds := func(f []byte) bool {
			verdict, _ := p.Run(t, bpftest.TC, f, nil)
			require.Equal(t, bpftest.Dropped, verdict)
			defer ring.Pop()
			d := ring.Front()
			return d.Checksum == 0 || udp.Fold(uint64(udp.Sum(d.Payload))+uint64(bits.ReverseBytes16(d.Checksum))) == 0xffff
		}
		sound := frame(t, local, bulkPort, greeting+"!")
		require.True(t, holds(sound))
		checksumAt := len(sound) - len(greeting) - 3
		for bit := 8 * (checksumAt + 2); bit < 8*len(sound); bit++ {
			require.False(t, holds(with(bytes.Clone(sound), bit/8, sound[bit/8]^1<<(bit%8))))
		}
		accepted := 0
		for checksum := 1; checksum < 1<<16; checksum++ {
			if holds(with(with(sound, checksumAt, byte(checksum>>8)), checksumAt+1, byte(checksum))) {
				accepted++
			}
		}
		require.Equal(t, 1, accepted)
	}
}

// Each datagram is either in the ring or passed, and none in the ring is newer than one that was passed
// before the ring was opened again.
func TestTheRingIsAQueueThatClosesWhenFullOrAsleep(t *testing.T) {
	inEachBuild(t, func(t *testing.T, b build) {
		p, ring := load(t, here4, b)
		random := rand.New(rand.NewPCG(1, 2))
		var queue []string
		closed, bytesQueued, overflows := false, 0, 0
		for i := range 30_000 {
			switch reading := i/1500%2 == 1; {
			case random.IntN(3) > 0 != reading:
				payload := fmt.Sprintf("%*d", 1+random.IntN(3400), i)
				verdict, _ := p.Run(t, bpftest.TC, frame(t, here4, bulkPort, payload), nil)
				if verdict == bpftest.Dropped {
					require.False(t, closed)
					queue, bytesQueued = append(queue, payload), bytesQueued+len(payload)
				} else if !closed {
					require.Greater(t, bytesQueued, 800<<10)
					closed, overflows = true, overflows+1
				}
			case random.IntN(50) == 0:
				require.Equal(t, len(queue) == 0, ring.Sleep())
				closed = closed || len(queue) == 0
			case reading || random.IntN(4) == 0:
				ring.Open()
				closed = closed && len(queue) > 0
				if _, payload := take(ring); len(queue) > 0 {
					require.Equal(t, queue[0], payload)
					queue, bytesQueued = queue[1:], bytesQueued-len(payload)
				} else {
					require.Empty(t, payload)
				}
			}
		}
		require.Positive(t, overflows)
	})
}

func TestSeveralCPUsWriteAtOnce(t *testing.T) {
	inEachBuild(t, func(t *testing.T, b build) {
		const writers, each = 4, 5000
		p, ring := load(t, here4, b)
		var group sync.WaitGroup
		for w := range writers {
			group.Go(func() {
				for i := 0; i < each; runtime.Gosched() {
					if verdict, _ := p.Run(t, bpftest.TC, frame(t, here4, bulkPort, fmt.Sprintf("%d %*d", w, i%700, i)), nil); verdict == bpftest.Dropped {
						i++
					}
				}
			})
		}
		var next [writers]int
		for taken := 0; taken < writers*each; runtime.Gosched() {
			ring.Open()
			if port, payload := take(ring); port != 0 {
				var w, i int
				_, err := fmt.Sscan(payload, &w, &i)
				require.NoError(t, err)
				require.Equal(t, next[w], i)
				next[w], taken = i+1, taken+1
			}
		}
		group.Wait()
	})
}

func TestAPortHasARingOnOneAddressOnly(t *testing.T) {
	p, ring := load(t, here4)
	other := netip.MustParseAddr("192.0.2.2")
	_, err := p.Ingress.AddRing(netip.AddrPortFrom(other, 300))
	require.ErrorContains(t, err, "the job has those of 192.0.2.1")

	p.Run(t, bpftest.TC, frame(t, other, fastPort, greeting), nil)
	require.Zero(t, ring.Port())
	p.Run(t, bpftest.TC, frame(t, here4, fastPort, greeting), nil)
	require.EqualValues(t, fastPort, ring.Port())
}

func TestARankThatScribblesOnItsRingHarmsNoOther(t *testing.T) {
	inEachBuild(t, func(t *testing.T, b build) {
		p, other := load(t, here4, b)
		file, err := p.Ingress.AddRing(netip.AddrPortFrom(here4, 300))
		require.NoError(t, err)
		defer file.Close()
		header, err := unix.Mmap(int(file.Fd()), 0, 4096, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
		require.NoError(t, err)
		defer unix.Munmap(header) //nolint:errcheck // The test is over.
		random, taken := rand.NewChaCha8([32]byte{}), 0
		for range 2000 {
			_, _ = random.Read(header)
			copy(header[256:264], header) // a tail that leaves room at any head
			if verdict, _ := p.Run(t, bpftest.TC, frame(t, here4, 300, strings.Repeat("x", 3000)), nil); verdict == bpftest.Dropped {
				taken++
			}
		}
		require.Greater(t, taken, 500)
		require.Zero(t, other.Port())
		p.Run(t, bpftest.TC, frame(t, here4, fastPort, greeting), nil)
		_, payload := take(other)
		require.Equal(t, greeting, payload)
	})
}
