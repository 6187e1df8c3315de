package rma

import (
	"bytes"
	"math"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/internal/mpi/onesided"
	"github.com/xmpi-go/xmpi/internal/mpi/reduce"
	"github.com/xmpi-go/xmpi/internal/testing/bpftest"
	"github.com/xmpi-go/xmpi/proto"
)

var addStep = proto.Step{Code: proto.StepAdd, Fetch: true, Length: 8, Offset: 16}

func TestProgramAnswersOnce(t *testing.T) {
	eachRig(t, func(t *testing.T, r *rig) {
		le.PutUint64(r.part.memory[16:], 40)
		r.receipts[testOrigins-1].state.Store(receiptState(testOrigins-1, math.MaxUint32-1))
		expect := func(seq proto.Seq, former, after uint64) {
			f := newFrame(seq).add(addStep, 2)
			verdict, out := r.run(t, r.packet(t, ownPort, f.encode()))
			require.Equal(t, bpftest.Answered, verdict)
			require.Equal(t, r.replyTo(t, f, newFrame(0).add(addStep, former).steps), out)
			require.Equal(t, after, le.Uint64(r.part.memory[16:]))
		}
		expect(math.MaxUint32, 40, 42)
		expect(math.MaxUint32, 40, 42)
		expect(0, 42, 44)
		for _, seq := range []proto.Seq{math.MaxUint32, 2} {
			verdict, _ := r.run(t, r.packet(t, ownPort, newFrame(seq).add(addStep, 2).encode()))
			require.Equal(t, bpftest.Dropped, verdict)
		}
		expect(1, 44, 46)
	}, here4, here6)
}

func TestProgramLeavesAloneWhatItMustNotServe(t *testing.T) { eachRig(t, testUnserved, here4) }

func testUnserved(t *testing.T, r *rig) {
	put := func(offset uint64, length int) func(*testFrame) {
		return func(f *testFrame) { f.add(proto.Step{Code: proto.StepPut, Offset: offset, Length: length}) }
	}
	step := func(s proto.Step) func(*testFrame) { return func(f *testFrame) { f.add(s) } }
	before := bytes.Clone(r.memory)
	untouched := func(name string, packet []byte, want bpftest.Verdict) {
		verdict, out := r.run(t, packet)
		require.Equal(t, want, verdict, name)
		require.Equal(t, packet, out, name)
		require.True(t, bytes.Equal(before, r.memory), name)
	}
	for name, corrupt := range map[string]func(*testFrame){
		"job key":            func(f *testFrame) { f.Key++ },
		"window key":         func(f *testFrame) { f.Window ^= 1 << 63 },
		"an unused part":     func(f *testFrame) { f.Part, f.Window, f.Key, f.Destination = 0, 0, 0, 0 },
		"part past the end":  func(f *testFrame) { f.Part = math.MaxUint16 },
		"empty slot":         func(f *testFrame) { f.Segment++ },
		"slot past the end":  func(f *testFrame) { f.Segment = math.MaxUint16 },
		"another rank":       func(f *testFrame) { f.Destination++ },
		"origin":             func(f *testFrame) { f.Origin = testOrigins },
		"unfinished fence":   func(f *testFrame) { f.Fences = 1 },
		"one byte over":      put(testSize-7, 8),
		"past the end":       put(testSize+1, 0),
		"offset that wraps":  put(math.MaxUint64-3, 8),
		"offset before data": put(math.MaxUint64-testData+1, 8),
		"offset of 33 bits":  put(1<<32, 8),
		"frame too long":     put(0, proto.MaxRequestFrame),
		"get over the end":   step(proto.Step{Code: proto.StepGet, Offset: testSize, Length: 1}),
		"misaligned atomic":  step(proto.Step{Code: proto.StepAdd, Offset: 4, Length: 8}),
		"atomic of 2 bytes":  step(proto.Step{Code: proto.StepAdd, Length: 2}),
		"atomic at the end":  step(proto.Step{Code: proto.StepAdd, Offset: testSize - 4, Length: 8}),
		"no code":            step(proto.Step{}),
		"unknown code":       step(proto.Step{Code: proto.StepLock + 1}),
		"step cut short":     func(f *testFrame) { put(0, 16)(f); f.steps = f.steps[:len(f.steps)-8] },
		"odd length":         func(f *testFrame) { f.steps = append(f.steps, 0) },
		"too many results": func(f *testFrame) {
			for range proto.MaxKept {
				f.add(addStep)
			}
		},
	} {
		f := newFrame(1).add(addStep, 1)
		corrupt(f)
		untouched(name, r.packet(t, ownPort, f.encode()), r.unserved)
		if f.Request == newFrame(1).Request && f.Header == newFrame(1).Header && name != "frame too long" {
			require.False(t, r.accepts(f.steps), "the engine accepts: %s", name)
		}
	}
	good := newFrame(1).add(addStep, 1).encode()
	for bit := range 8 * len(good) {
		flipped := bytes.Clone(good)
		flipped[bit/8] ^= 1 << (bit % 8)
		untouched("a flipped bit", r.packet(t, ownPort, flipped), r.unserved)
	}
	whole := r.packet(t, ownPort, good)
	untouched("truncated", whole[:len(whole)-1], r.unserved)
	untouched("bulk port", r.packet(t, bulkPort, good[:len(good)-proto.ChecksumSize]), bpftest.Passed)
	untouched("no rank's port", r.packet(t, 22, good), bpftest.Passed)
	r.control.key.Store(0)
	before = bytes.Clone(r.memory)
	untouched("freed window", whole, r.unserved)
	r.control.key.Store(testKey)
	r.control.data, r.control.size = testSegment-8, math.MaxUint64
	verdict, out := r.run(t, r.packet(t, ownPort, newFrame(1).add(proto.Step{Code: proto.StepGet, Offset: 8, Length: 64}).encode()))
	require.Equal(t, bpftest.Answered, verdict)
	require.Equal(t, make([]byte, 64), out[len(out)-68:][:64], "a control that lies reaches nothing outside the segment")
	require.NoError(t, r.programs.RemoveSegment(testSlot))
	before = bytes.Clone(r.memory)
	untouched("removed segment", whole, r.unserved)
}

func randomFrame(random *rand.Rand, seq proto.Seq, memory []byte) *testFrame {
	f := newFrame(seq)
	for kept := 0; len(f.steps) == 0 || random.IntN(12) > 0; {
		s := proto.Step{Code: proto.StepPut + proto.StepCode(random.IntN(int(proto.StepLock))), Fetch: random.IntN(2) == 0, Length: 4 << random.IntN(2)}
		if s.Code <= proto.StepGet {
			s.Length = random.IntN(1 << random.IntN(12))
		}
		s.Offset = random.Uint64N(uint64(testSize - s.Length + 1))
		if s.Code > proto.StepGet {
			s.Offset &^= 7
		}
		if s.Code == proto.StepLock {
			s.Offset = random.Uint64N(globalLockOffset + 1)
		}
		kept += s.Kept()
		if kept > proto.MaxKept || stepsAt+len(f.steps)+s.Size() > proto.MaxRequestFrame {
			kept = 0
			if len(f.steps) > 0 {
				break
			}
			continue
		}
		var data []byte
		f.steps, data = s.Append(f.steps)
		for i := range data {
			data[i] = byte(random.Uint32())
		}
		if s.Code == proto.StepCompareAndSwap {
			clear(data[8+s.Length:])
			if random.IntN(2) == 0 {
				copy(data[8:8+s.Length], memory[s.Offset:])
			}
		}
	}
	return f
}

// Each frame and its duplicate go to the program or to the engine at random. The replies and the
// memory must be those of an engine alone.
func TestProgramAndEngineAreTwins(t *testing.T) {
	eachRig(t, func(t *testing.T, r *rig) {
		random := rand.New(rand.NewPCG(1, 2))
		reference := make([]byte, testSegment)
		twin := partIn(reference)
		for seq := proto.Seq(1); seq < 1500; seq++ {
			f := randomFrame(random, seq, twin.memory)
			require.True(t, twin.accepts(f.steps))
			for range 1 + random.IntN(2) {
				want, got := bytes.Clone(f.steps), bytes.Clone(f.steps)
				require.True(t, twin.doOnce(twin.claimReceipt(int(f.Origin)), seq, want))
				if random.IntN(4) == 0 {
					require.True(t, r.doOnce(r.claimReceipt(int(f.Origin)), seq, got))
					require.Equal(t, want, got)
					continue
				}
				if !hasResults(want) {
					want = nil
				}
				verdict, out := r.run(t, r.packet(t, ownPort, f.encode()))
				require.Equal(t, bpftest.Answered, verdict)
				require.Equal(t, r.replyTo(t, f, want), out, "frame %d", seq)
			}
			require.True(t, bytes.Equal(reference, r.memory), "frame %d", seq)
		}
	}, here4, here6)
}

// Origins that name the same receipt take the next ones, by the program or the engine, until there is none.
func TestOriginsShareFewReceipts(t *testing.T) {
	eachRig(t, func(t *testing.T, r *rig) {
		r.control.origins = math.MaxInt32
		for round := range 2 { // the second has duplicates
			for i := range maxProbes + 1 {
				f := newFrame(1).add(addStep, 1)
				f.Origin = uint32(testOrigins - 3 + i*testOrigins)
				if i%3 == 1 && round == 0 {
					require.True(t, r.doOnce(r.claimReceipt(int(f.Origin)), f.Seq, f.steps))
					continue
				}
				verdict, out := r.run(t, r.packet(t, ownPort, f.encode()))
				if i == maxProbes {
					require.Equal(t, r.unserved, verdict)
					require.Nil(t, r.claimReceipt(int(f.Origin)))
					continue
				}
				require.Equal(t, r.replyTo(t, f, newFrame(0).add(addStep, uint64(i)).steps), out)
			}
			require.EqualValues(t, maxProbes, le.Uint64(r.part.memory[16:]))
		}
	}, here4)
}

// Two threads run the program and one the engine, all on every frame at once.
func TestDuplicatesRace(t *testing.T) { eachRig(t, testDuplicatesRace, here4) }

func testDuplicatesRace(t *testing.T, r *rig) {
	const frames = 3000
	receipt := r.claimReceipt(testOrigins - 1)
	var racers sync.WaitGroup
	for racer := range 3 {
		racers.Go(func() {
			for seq := proto.Seq(1); seq <= frames; seq = proto.Seq(receipt.state.Load()>>1) + 1 {
				f := newFrame(seq).add(addStep, 1)
				if racer == 0 {
					r.doOnce(receipt, seq, f.steps)
				} else if verdict, out := r.run(t, r.packet(t, ownPort, f.encode())); verdict == bpftest.Answered && receipt.state.Load() == receiptState(testOrigins-1, seq) {
					assert.Equal(t, r.replyTo(t, f, newFrame(0).add(addStep, uint64(seq)-1).steps), out)
				}
			}
		})
	}
	racers.Wait()
	require.EqualValues(t, frames, le.Uint64(r.part.memory[16:]))
}

// A thread makes long accumulates without a pause, while the program and the engine add to the same words.
func TestProgramLosesNoUpdateToLongAccumulates(t *testing.T) {
	eachRig(t, func(t *testing.T, r *rig) {
		const frames, from, size = 2000, 72, testSize&^7 - 72
		var long uint64
		var done atomic.Bool
		var accumulator sync.WaitGroup
		accumulator.Go(func() {
			op := onesided.Op{Kind: onesided.Accumulate, Reduce: reduce.Sum, Element: datatype.Int64, Size: size}
			ones := bytes.Repeat(le.AppendUint64(nil, 1), size/8)
			for ; !done.Load(); long++ {
				op.Update(datatype.Of(r.part.memory[from:][:size]), ones, nil, r.shared)
			}
		})
		defer accumulator.Wait()
		defer done.Store(true)
		random, added := rand.New(rand.NewPCG(1, 2)), make([]uint64, testSize/8)
		for seq := proto.Seq(1); seq <= frames; seq++ {
			f := newFrame(seq)
			for range 50 {
				word := random.IntN(len(added))
				added[word]++
				f.add(proto.Step{Code: proto.StepAdd, Length: 8, Offset: uint64(8 * word)}, 1)
			}
			if seq%4 == 0 {
				require.True(t, r.doOnce(r.claimReceipt(int(f.Origin)), seq, f.steps))
				continue
			}
			verdict, _ := r.run(t, r.packet(t, ownPort, f.encode()))
			require.Equal(t, bpftest.Answered, verdict)
		}
		done.Store(true)
		accumulator.Wait()
		for word, want := range added {
			if 8*word >= from {
				want += long
			}
			require.Equal(t, want, le.Uint64(r.part.memory[8*word:]), "word %d", word)
		}
	}, here4)
}
