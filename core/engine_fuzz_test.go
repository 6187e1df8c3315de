package core_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"runtime/metrics"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/link/sim"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/proto"
)

// A script is frames from a peer that has the job's key and no scruples. Each is a byte that says
// how it is sent, its length in two, and its bytes.
const (
	asRecords = iota // under a sound header, with the next number
	asFrame          // with only the job key put right
	asShared         // over the reliable link
	ways
)

// In a script, these stand for keys that are random.
var regionMark, queueMark = []byte("<region>"), []byte("<queue >")

// fuzzMemory is far more than the limits on unexpected messages allow a script to claim.
const fuzzMemory = 256 << 20

func scriptOf(way byte, frames ...func(*proto.Packer)) (script []byte) {
	for _, pack := range frames {
		var packer proto.Packer
		packer.Reset(make([]byte, 1400), 1400, 0)
		pack(&packer)
		script = binary.LittleEndian.AppendUint16(append(script, way), uint16(len(packer.Frames())))
		script = append(script, packer.Frames()...)
	}
	return script
}

func nth(n, tag int, flags proto.RecordFlags) proto.Envelope {
	return proto.Envelope{Context: testContext, Seq: proto.FirstSeq + proto.Seq(n), Tag: int32(tag), Flags: flags}
}

// toDevice packs the peer's nth message: an order with a notice, and a payload of size bytes.
func toDevice(n int, op core.Op, key []byte, inline, size int, kind proto.RecordKind) func(*proto.Packer) {
	header := slices.Concat([]byte{1, byte(op), 1, 0, 0, 0, 0}, key, make([]byte, 8), queueMark, make([]byte, 8+inline))
	envelope := nth(n, len(header), proto.Active)
	envelope.Context = core.Internal
	return func(p *proto.Packer) { copy(p.First(kind, envelope, size, len(header)), header) }
}

func seedScripts(f *testing.F) {
	const first = proto.FirstSeq
	for _, way := range []byte{asRecords, asShared} {
		f.Add(scriptOf(way, func(p *proto.Packer) {
			p.Control(proto.RecordMiddle, 0, first+2, 40, 60)
			p.Message(nth(0, 0, 0), 200)
			p.Message(nth(1, 9, proto.Synchronous), 8)
			p.First(proto.RecordFirst, nth(2, 1, 0), 100, 40)
			p.First(proto.RecordRTS, nth(3, 2, proto.Get), 50, 0)
			p.First(proto.RecordFirst, nth(4, 9, 0), 1000, 10)
		}, func(p *proto.Packer) {
			p.Control(proto.RecordData, 0, 0, 0, 20)
			p.Control(proto.RecordData, 0, 0, 20, 30)
			p.Control(proto.RecordCancel, 0, first+4, uint64(first+1), 0)
		}))
		f.Add(scriptOf(way, func(p *proto.Packer) {
			proto.CTS{Length: 100}.Put(p.Control(proto.RecordCTS, 0, first, 10, proto.CTSSize))
			proto.CTS{Length: 3000}.Put(p.Control(proto.RecordCTS, proto.Last, first, 110, proto.CTSSize))
			p.Control(proto.RecordLoan, 0, proto.LoanRecall, 1<<40, 0)
			p.Control(proto.RecordCredit, 0, 0, 100, 0)
			p.Control(proto.RecordCancelled, 0, first, 0, 0)
		}))
		f.Add(scriptOf(way, func(p *proto.Packer) {
			p.Control(proto.RecordDial, 0, 1, 0, 0)
			proto.StreamCTS{Length: 100, Stream: 1}.Put(p.Control(proto.RecordStreamCTS, 0, first, 10, proto.StreamCTSSize))
			p.Control(proto.RecordFIN, 0, first, 0, 0)
			p.Control(proto.RecordDial, proto.Last, 1, 0, 0)
		}))
		f.Add(scriptOf(way,
			toDevice(0, core.Put, regionMark, 8, 0, proto.RecordFirst), toDevice(1, core.Add, regionMark, 16, 0, proto.RecordFirst),
			toDevice(2, core.Put, regionMark, 0, 64, proto.RecordFirst), func(p *proto.Packer) { p.Control(proto.RecordMiddle, 0, first+2, 0, 64) },
			toDevice(3, core.Get, regionMark, 8, 0, proto.RecordFirst), toDevice(4, core.Call, make([]byte, 8), 4, 5000, proto.RecordRTS)))
		f.Add(scriptOf(way, func(p *proto.Packer) {
			for n := range 40 { // more than an eager message may be
				p.First(proto.RecordFirst, nth(n, 9, 0), 32<<20<<(n%7), 0)
			}
		}))
		f.Add(scriptOf(way, toDevice(0, core.Call, make([]byte, 8), 4, 1<<60, proto.RecordRTS)))
	}
	ack := make([]byte, 3+proto.HeaderSize+8)
	ack[0], ack[1] = asFrame, proto.HeaderSize+8
	(&proto.Header{Kind: proto.FrameAck, Flags: proto.FlagAckNow | proto.FlagEcho, Source: 2, Ack: first}).Put(ack[3:])
	f.Add(ack)
}

func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// FuzzEngine plays a script to an engine that has every kind of operation under way.
func FuzzEngine(f *testing.F) {
	seedScripts(f)
	f.Fuzz(func(t *testing.T, script []byte) {
		network, before := sim.New(sim.Config{Ranks: 3, RanksPerHost: 2}), allocated()
		require.NoError(t, network.Run(func(node *sim.Node) {
			if node.Rank == 0 {
				play(t, node, script)
			}
		}))
		require.Less(t, allocated()-before, uint64(fuzzMemory))
	})
}

// fenced hands out buffers with bytes between them that nothing may write.
type fenced struct {
	memory []byte
	used   int
}

const fencedSize = 64

func (f *fenced) next() []byte {
	f.used += 2 * fencedSize
	return f.memory[f.used-fencedSize : f.used] // with capacity to spare, as a user's slice may have
}

func (f *fenced) check(t *testing.T) {
	for at := 0; at < f.used; at += 2 * fencedSize {
		copy(f.memory[at+fencedSize:][:fencedSize], noise[at+fencedSize:])
	}
	require.True(t, bytes.Equal(noise[:len(f.memory)], f.memory), "a write outside a buffer")
}

func play(t *testing.T, node *sim.Node, script []byte) {
	const neighbour, remote = 1, 2
	links := node.Links()
	e := must(core.New(core.Config{Identity: node.Identity, Links: links, Dialer: node.Dialer(), Simulation: node, Overrides: core.Overrides{Eager: 1000}}))
	e.Lock()
	device := e.Device()
	e.Unlock()
	buffers := fenced{memory: slices.Clone(noise[:8192])}
	region, queue := must(device.Register(buffers.next(), allowAll)), must(device.NewQueue(4))
	device.Handle(0, core.Handlers{Run: func(int, []byte, []byte) {}})
	script = bytes.ReplaceAll(script, regionMark, binary.LittleEndian.AppendUint64(nil, uint64(region.Key())))
	script = bytes.ReplaceAll(script, queueMark, binary.LittleEndian.AppendUint64(nil, uint64(queue.Key())))
	for _, peer := range []int{neighbour, remote} {
		e.Lock()
		e.Send(new(core.Request), peer, testContext, 0, datatype.Of(buffers.memory[3000:]), core.Standard)
		for tag := range 3 {
			e.Recv(new(core.Request), peer, testContext, tag, datatype.Of(buffers.next()))
		}
		e.Unlock()
		must(device.Connect(peer, core.EndpointConfig{Credits: 2}))
		require.NoError(t, queue.Post(&core.Descriptor{Op: core.Add, Bits: 64, Rank: peer, Key: 1}))
		require.NoError(t, queue.Post(&core.Descriptor{Op: core.Get, Rank: peer, Key: 1, Data: buffers.next()}))
	}

	e.Lock()
	defer e.Unlock()
	linger := func() {
		until := node.Now().Add(20 * time.Microsecond)
		node.Network.After(20*time.Microsecond, node.Wake)
		require.NoError(t, e.Wait(context.Background(), core.ConditionFunc(func() bool { return node.Now() >= until })))
	}
	header := proto.Header{Kind: proto.FrameData, Key: node.Key, Source: remote, Ack: proto.FirstSeq, Seq: proto.FirstSeq}
	fast, shared := links[0].(*sim.Link), must(node.Network.Nodes[neighbour].Links()[len(links)-1].Connect(0))
	for len(script) > 3 {
		way, frame := script[0]%ways, script[3:]
		frame = frame[:min(len(frame), 1+int(binary.LittleEndian.Uint16(script[1:])-1)%1400)]
		switch script = script[3+len(frame):]; way {
		case asRecords:
			frame = append(make([]byte, proto.HeaderSize), frame...)
			header.Put(frame)
			header.Seq++
			fast.Inject(frame)
		case asFrame:
			if h := (proto.Header{}); h.Parse(frame) {
				h.Key = node.Key
				h.Put(frame)
			}
			fast.Inject(frame)
		case asShared:
			shared.Send(&proto.Batch{Heads: frame, HeadStride: len(frame)})
		}
		linger()
	}
	for range 8 { // whatever was unexpected
		e.Recv(new(core.Request), core.Any, testContext, core.Any, datatype.Of(buffers.next()))
	}
	linger()
	buffers.check(t)
}
