package wireshark_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi"
	"github.com/xmpi-go/xmpi/internal/testing/exectest"
	"github.com/xmpi-go/xmpi/internal/testing/jobtest"
	"github.com/xmpi-go/xmpi/internal/trace/pcapng"
	"github.com/xmpi-go/xmpi/proto"
)

// packet holds the fields that tshark printed; one that occurs often has commas in it.
type packet map[string]string

func dissect(t *testing.T, path, fields string, options ...string) (packets []packet) {
	exectest.Need(t, "tshark")
	args := append([]string{"-n", "-r", path, "-X", "lua_script:xmpi.lua", "-T", "fields"}, options...)
	for field := range strings.FieldsSeq(fields) {
		args = append(args, "-e", field)
	}
	var complaints strings.Builder
	tshark := exec.CommandContext(t.Context(), "tshark", args...)
	tshark.Stderr = &complaints
	output, err := tshark.Output()
	require.NoError(t, err, complaints.String())
	for line := range strings.Lines(string(output)) {
		p, names := packet{}, strings.Fields(fields)
		for i, value := range strings.Split(strings.TrimSuffix(line, "\n"), "\t") {
			if value != "" {
				p[strings.TrimPrefix(names[i], "xmpi.")] = value
			}
		}
		packets = append(packets, p)
	}
	return packets
}

func frame(kind proto.FrameKind, body ...byte) []byte {
	b := make([]byte, proto.HeaderSize, 200)
	(&proto.Header{Kind: kind, Source: 0, Destination: 1, Key: 0xabc, Ack: 5 | 6<<16, Seq: proto.FirstSeq}).Put(b)
	return append(b, body...)
}

func TestEveryKindOfFrame(t *testing.T) {
	var p proto.Packer
	p.Reset(make([]byte, 500), 500, 0)
	copy(p.Message(proto.Envelope{Context: 2, Seq: 1<<32 - 1, Tag: 7}, 2), "hi")
	p.Message(proto.Envelope{Context: 2, Seq: 0, Tag: 8}, 0)
	copy(p.First(proto.RecordFirst, proto.Envelope{Context: 3, Seq: 1, Tag: 1, Flags: proto.Active}, 1<<40, 2), "HP")
	messages := frame(proto.FrameData, append(p.Frames(), 0, 0)...)

	p.Reset(make([]byte, 500), 500, 0)
	p.Control(proto.RecordMiddle, 0, 1, 10, 1)[0] = 0xdd
	p.Control(proto.RecordCredit, 0, 2, 20, 0)
	p.Control(proto.RecordCancel, 0, 3, 30, 0)
	p.Control(proto.RecordCancelled, 0, 4, 40, 0)
	proto.CTS{Length: 77}.Put(p.Control(proto.RecordCTS, proto.Last, 5, 50, proto.CTSSize))
	p.Control(proto.RecordData, 0, 6, 60, 1)[0] = 0xee
	p.Control(proto.RecordFIN, 0, 7, 70, 0)
	p.Control(proto.RecordLoan, 0, proto.LoanRecall, 80, 0)
	controls := frame(proto.FrameData, p.Frames()...)

	p.Reset(make([]byte, 500), 500, 0)
	p.First(proto.RecordRTS, proto.Envelope{Seq: 1, Flags: proto.Get}, 99, proto.SpeculatedSize)[0] = 9
	p.Control(proto.RecordDial, 0, 2, 0, 0)
	proto.StreamCTS{Length: 99, Stream: 2, Ordinal: 3}.Put(p.Control(proto.RecordStreamCTS, 0, 4, 5, proto.StreamCTSSize))
	streaming := frame(proto.FrameData, p.Frames()...)

	request := frame(proto.FrameRequest, make([]byte, proto.RequestSize)...)
	(&proto.Request{Fences: 4}).Put(request[proto.HeaderSize:])
	request, _ = (&proto.Step{Code: proto.StepPut, Length: 3, Offset: 16}).Append(request)
	request, _ = (&proto.Step{Code: proto.StepCompareAndSwap, Length: 4, Offset: 24}).Append(request)

	cases := []struct {
		frame []byte
		want  packet
	}{
		{messages, packet{"kind": "1", "record.kind": "1,2,3", "record.seq": "4294967295,0,1", "record.tag": "7,8,1",
			"record.size": "1099511627776", "record.header": "48", "record.payload": "6869,50", "padding": "0000"}},
		{controls, packet{"kind": "1", "record.kind": "5,6,7,8,9,10,11,14", "record.seq": "1,2,3,4,5,6,7,2",
			"record.value": "10,20,30,40,50,60,70,80", "record.payload": "dd,ee", "record.wanted": "77"}},
		{streaming, packet{"kind": "1", "record.kind": "4,12,13", "record.seq": "1,2,4", "record.tag": "0", "record.size": "99", "record.speculated": "9",
			"record.value": "0,5", "record.wanted": "99", "record.stream": "2", "record.ordinal": "3"}},
		{frame(proto.FrameProbe, 0, 0), packet{"kind": "6"}},
		{frame(proto.FrameFragment, 200, 0, 64, 0, 1), packet{"kind": "7", "fragment.offset": "64"}},
		{frame(proto.FrameAck, 6, 0, 0, 0, 0, 0, 0, 0), packet{"kind": "2", "bitmap": "0600000000000000"}},
		{frame(proto.FrameSteer, 3, 0, 1, 1), packet{"kind": "3", "steer.argument": "257"}},
		{request, packet{"kind": "4", "reply_to": "6", "request.fences": "4", "step.code": "1,9", "step.offset": "16,24"}},
		{frame(proto.FrameReply, make([]byte, proto.RequestSize)...), packet{"kind": "5", "request.fences": "0"}},
		{messages[:proto.HeaderSize+proto.MessageSize+1], packet{"kind": "1", "_ws.expert.message": "Malformed frame"}},
		{frame(proto.FrameData, 2, 0, 0, 0, 0, 0, 0, 0), packet{"kind": "1", "_ws.expert.message": "Malformed frame"}},
		{frame(9), packet{}},
	}
	file, err := os.Create(filepath.Join(t.TempDir(), "frames.pcapng"))
	require.NoError(t, err)
	defer file.Close()
	w, err := pcapng.New(file, []int{0, 1})
	require.NoError(t, err)
	var want []packet
	for _, lane := range []proto.Lane{proto.FastLane(0), proto.BulkLane(0)} { // with a checksum and without
		for _, c := range cases {
			require.NoError(t, w.Add(0, time.Now(), lane, true, c.frame))
			want = append(want, c.want)
		}
	}
	require.NoError(t, w.Flush())
	assert.Equal(t, want, dissect(t, file.Name(), `_ws.expert.message xmpi.kind xmpi.padding xmpi.bitmap xmpi.steer.argument
		xmpi.record.kind xmpi.record.seq xmpi.record.tag xmpi.record.size xmpi.record.value xmpi.record.header xmpi.record.payload
		xmpi.record.speculated xmpi.record.stream xmpi.record.ordinal
		xmpi.record.wanted xmpi.fragment.offset xmpi.reply_to xmpi.request.fences xmpi.step.code xmpi.step.offset`))
}

const greeting = "68656c6c6f" // hello

// captured returns the packets of a job that sends a short message, a long one, and a put.
func captured(t *testing.T, flags string, options ...string) []packet {
	path := filepath.Join(t.TempDir(), "job.pcapng")
	jobtest.Run(t, "--lab 2 -n 2 --pcap "+path+" "+flags, func(world *xmpi.Comm) {
		ctx, other := context.Background(), 1-world.Rank()
		for _, data := range [][]byte{[]byte("hello"), make([]byte, 600_000)} {
			_, err := xmpi.SendrecvReplace(ctx, world, data, other, 7, other, 7)
			require.NoError(t, err)
		}
		window, err := world.AllocateWindow(ctx, 64, 1)
		require.NoError(t, err)
		require.NoError(t, window.Lock(ctx, xmpi.LockShared, other, 0))
		require.NoError(t, window.Put(xmpi.Slice([]byte{1}), xmpi.At(other, 0)))
		require.NoError(t, window.Unlock(ctx, other))
		require.NoError(t, window.Free(ctx))
	})
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Zero(t, info.Mode()&0o077, "others can read the job's key")
	packets := dissect(t, path, `_ws.expert.message frame.interface_name frame.packet_flags_direction udp.checksum.status
		xmpi.kind xmpi.lane xmpi.source xmpi.destination xmpi.checksum xmpi.record.payload xmpi.sealed.counter`,
		append(options, "-o", "udp.check_checksum:true")...)
	require.Greater(t, len(packets), 4*600_000/1500)
	for _, p := range packets {
		require.Empty(t, p["_ws.expert.message"], p)
		require.Equal(t, "1", p["udp.checksum.status"], p)
		end := map[string]string{"0x00000001": "destination", "0x00000002": "source"}[p["frame.packet_flags_direction"]]
		require.Equal(t, p["frame.interface_name"], "rank"+p[end], p)
	}
	return packets
}

func TestCaptureOfAJob(t *testing.T) {
	seen := map[string]int{}
	for _, p := range captured(t, "--lab-queues 4") {
		seen["kind "+p["kind"]]++
		seen["lane "+p["lane"]]++
		if strings.Contains(p["record.payload"], greeting) && p["checksum"] != "" {
			seen[greeting]++
		}
	}
	assert.GreaterOrEqual(t, seen[greeting], 4, "each rank sends it and receives it")
	for _, wanted := range []string{"kind 1", "kind 2", "kind 4", "kind 5", "lane 0", "lane 1"} {
		assert.Positive(t, seen[wanted], wanted)
	}
}

func TestCaptureOfAnEncryptedJob(t *testing.T) {
	for _, p := range captured(t, "--encrypt", "-o", "xmpi.encrypted:true") {
		require.NotEmpty(t, p["sealed.counter"], p)
	}
}
