package rndv_test

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/core/internal/rndv"
	"github.com/xmpi-go/xmpi/core/internal/threshold"
	"github.com/xmpi-go/xmpi/core/internal/transport/transporttest"
	"github.com/xmpi-go/xmpi/internal/link/sim"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/proto"
)

var noise = func() []byte {
	data := make([]byte, 4<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}()

// rank receives whatever is announced to it, into as much room as the message's tag says.
type rank struct {
	*transporttest.Rank
	rndv.Rendezvous
	t     *testing.T
	peers map[int]*rndv.Peer
	seq   proto.Seq

	sent, received int
	seen           func(from int, r *proto.Record)
}

func (*rank) Buffer(owner any) *datatype.Buffer { return owner.(*datatype.Buffer) }

func (r *rank) Matched(any, bool) {}

func (r *rank) Failed(_ any, err error) { r.t.Error(err) }

func (r *rank) Finished(owner any) {
	if b := owner.(*datatype.Buffer); b.Size > 0 && &b.Bytes()[0] == &noise[0] {
		r.sent++
	} else {
		assert.True(r.t, bytes.Equal(noise[:b.Size], b.Bytes()))
		r.received++
	}
}

func (r *rank) peer(rank int) *rndv.Peer {
	if r.peers[rank] == nil {
		r.peers[rank] = r.NewPeer(r.To(rank))
	}
	return r.peers[rank]
}

func (r *rank) send(to, size, room int) {
	buffer := datatype.Of(noise[:size])
	r.seq++
	r.peer(to).Start(proto.Envelope{Seq: r.seq, Tag: int32(room)}, nil, &buffer)
	r.To(to).Push()
}

func (r *rank) apply(from int, record *proto.Record) {
	if r.seen != nil {
		r.seen(from, record)
	}
	if record.Kind != proto.RecordRTS {
		require.True(r.t, r.peer(from).Apply(record))
		return
	}
	buffer := datatype.Of(make([]byte, min(int(record.Value), int(record.Tag))))
	r.peer(from).Receive(rndv.RTS{Envelope: record.Envelope}, &buffer, buffer.Size, &buffer)
}

func run(t *testing.T, network *sim.Network, config rndv.Config, program func(*rank)) {
	transporttest.Run(t, network, func(end *transporttest.Rank) {
		r := &rank{Rank: end, t: t, peers: map[int]*rndv.Peer{}}
		config.Dialer = end.Node.Dialer()
		config.Rails, config.Capacity = end.Network()
		r.Init(&end.Loop, r, config)
		end.OnRecord = r.apply
		end.OnPoll = func() bool {
			moved := r.PollStreams()
			r.Schedule()
			return moved
		}
		program(r)
		r.PollStreams()
		r.Audit(func(n int, what string) { assert.Zero(t, n, what) })
	})
}

func TestEveryWayMovesWhatThereIsRoomFor(t *testing.T) {
	for name, config := range map[string]rndv.Config{
		"put": {Get: threshold.None, Quantum: 5000}, "get": {TCP: threshold.None, Get: 1 << 30, Quantum: 5000}, "tcp": {TCP: 1},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(20) {
				const messages = 20
				run(t, sim.New(sim.Faulty(seed, 2)), config, func(r *rank) {
					random := rand.New(rand.NewPCG(seed, uint64(r.Node.Rank)))
					for range messages {
						size := 1 + random.IntN(1<<random.IntN(19))
						r.send(1-r.Node.Rank, size, []int{0, size / 2, size, size, size + 1}[random.IntN(5)])
					}
					r.Until(func() bool { return r.sent == messages && r.received == messages })
				})
			}
		})
	}
}

func TestDialsBackOffWhereTCPIsBlocked(t *testing.T) {
	const messages = 1000
	network, dials := sim.New(sim.Config{Ranks: 2}), 0
	network.BlocksTCP = true
	run(t, network, rndv.Config{TCP: 1}, func(r *rank) {
		r.seen = func(_ int, record *proto.Record) {
			if record.Kind == proto.RecordDial {
				dials++
			}
		}
		for i := 1; i <= messages; i++ {
			if r.Node.Rank == 0 {
				r.send(1, 10_000, 10_000)
			}
			r.Until(func() bool { return r.sent+r.received >= i })
		}
	})
	assert.Positive(t, dials)
	assert.Less(t, dials, 20)
}

func TestTheBudgetBoundsWhatIsOnItsWayAndSendersTakeTurns(t *testing.T) {
	const senders, quantum, depth = 12, 20_000, 2
	asked, arrived, peak := 0, 0, 0
	run(t, sim.New(sim.Config{Ranks: 1 + senders}), rndv.Config{TCP: threshold.None, Quantum: quantum, Depth: depth}, func(r *rank) {
		from := map[int]int{}
		r.seen = func(rank int, record *proto.Record) {
			switch record.Kind {
			case proto.RecordCTS:
				cts, _ := proto.ParseCTS(record.Payload)
				asked += int(cts.Length)
				peak = max(peak, asked-arrived)
			case proto.RecordData:
				arrived += len(record.Payload)
				from[rank] += len(record.Payload)
			}
		}
		if r.Node.Rank > 0 {
			r.send(0, len(noise), len(noise))
			r.Until(func() bool { return r.sent == 1 })
			return
		}
		r.Until(func() bool { return r.received > 0 })
		for rank := 1; rank <= senders; rank++ {
			assert.Greater(t, from[rank], len(noise)*9/10)
		}
		r.Until(func() bool { return r.received == senders })
	})
	assert.LessOrEqual(t, peak, (depth+1)*quantum)
	assert.Greater(t, peak, quantum)
}

// With an odd seed the costs leave doubt, and a trial would wait for many more messages.
func TestRanksThatShareCoresTakeAStreamWithNoTrial(t *testing.T) {
	const messages, size = 5, 200_000
	for _, shared := range []bool{true, false} {
		run(t, sim.New(sim.Config{Seed: 1, Ranks: 2}), rndv.Config{Oversubscribed: shared}, func(r *rank) {
			other := 1 - r.Node.Rank
			for i := 1; i <= messages; i++ {
				r.send(other, size, size)
				r.Until(func() bool { return r.sent >= i && r.received >= i })
			}
			assert.Equal(t, shared, r.Node.Dialer().Report().BytesReceived >= size)
			assert.Equal(t, threshold.Never, r.Thresholds(r.To(other)).EagerBelow, "a round trip waits for a core")
		})
	}
}
