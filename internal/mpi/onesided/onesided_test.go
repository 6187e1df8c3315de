package onesided

import (
	"bytes"
	"math"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/internal/mpi/reduce"
)

func TestAMessageIsParsedAsItWasEncoded(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		word := rapid.OneOf(rapid.Just[uint64](0), rapid.Uint64())
		size := rapid.OneOf(rapid.IntRange(0, 20), rapid.IntRange(MaxInline-20, MaxInline+20))
		h := Header{WantsReply: rapid.Bool().Draw(t, "wants reply"), Fragment: rapid.Bool().Draw(t, "fragment"), Sequence: rapid.Uint32().Draw(t, "sequence"), Key: word.Draw(t, "key")}
		h.Kind, h.Offset, h.Size = Kind(rapid.IntRange(int(Put), int(Reply)).Draw(t, "kind")), rapid.Int().Draw(t, "offset"), size.Draw(t, "size")
		h.Compare, h.Notify = word.Draw(t, "compare"), rapid.Bool().Draw(t, "notify")
		if h.Notify {
			h.Queue, h.Value = word.Draw(t, "queue"), word.Draw(t, "value")
		}
		var prefix []byte
		if h.Kind == Reply {
			h.Refusal = Refusal(rapid.IntRange(0, int(Invalid)).Draw(t, "refusal"))
		} else {
			h.Reduce = rapid.SampledFrom([]*reduce.Op{nil, reduce.Sum, reduce.NoOp}).Draw(t, "reduction")
			prefix = bytes.Repeat([]byte{1}, size.Draw(t, "prefix"))
		}
		data := bytes.Repeat([]byte{2}, h.DataSize())

		header, payload, err := h.Encode(make([]byte, MaxHeaderSize+MaxInline), prefix, datatype.Of(data))
		require.NoError(t, err)
		require.Equal(t, len(prefix)+len(data) > MaxInline, payload.Size > 0)
		var got Header
		inline, ok := got.Parse(header, payload.Size)
		require.True(t, ok)
		require.Equal(t, h, got)
		empty := Header{Op: Op{Kind: Reply}, Sequence: h.Sequence, Refusal: h.Refusal}
		require.Equal(t, empty.Put(make([]byte, MaxHeaderSize)), PutEmptyReply(bytes.Repeat([]byte{1}, MaxHeaderSize), h.Sequence, h.Refusal))
		require.Equal(t, string(prefix)+string(data), string(inline)+string(payload.Bytes()))

		_, ok = new(Header).Parse(header[:rapid.IntRange(0, len(header)-len(inline)-1).Draw(t, "cut")], payload.Size)
		require.False(t, ok, "cut short")
		if h.DataSize() != h.Size {
			_, ok = new(Header).Parse(header, payload.Size+1)
			require.False(t, ok, "data for an operation that takes none")
		}
	})
}

// The processor's atomics, the update of private memory and a request frame's step must agree.
func TestEveryWayOfExecutionGivesTheSameResult(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		op := Op{Kind: GetAccumulate, Size: 4 << rapid.IntRange(0, 1).Draw(t, "width"), Offset: 8}
		op.Element = WordKind(op.Size)
		before := rapid.SliceOfN(rapid.Byte(), 24, 24).Draw(t, "memory")
		operand := rapid.SliceOfN(rapid.Byte(), op.Size, op.Size).Draw(t, "operand")
		op.Reduce = rapid.SampledFrom(stepReductions[1:]).Draw(t, "reduction")
		if op.Reduce == nil {
			op.Kind, op.Compare = CompareAndSwap, Word(before[8:][:op.Size])^uint64(rapid.IntRange(0, 1).Draw(t, "miss"))
		}
		require.True(t, op.Valid())

		want, former := bytes.Clone(before), make([]byte, op.Size)
		op.Update(datatype.Of(want[8:][:op.Size]), operand, former, nil)
		require.Equal(t, before[8:][:op.Size], former)

		memory, result := bytes.Clone(before), make([]byte, op.Size)
		op.Update(datatype.Of(memory[8:][:op.Size]), operand, result, &Shared{Segment: memory, Stripes: new(Stripes)})
		require.Equal(t, [][]byte{want, former}, [][]byte{memory, result})

		memory, step := bytes.Clone(before), op.Step()
		data := le.AppendUint64(le.AppendUint64(nil, Word(operand)), op.Compare)
		require.True(t, step.Valid(len(memory)))
		ExecuteStep(&step, memory, data, &Shared{Segment: memory, Stripes: new(Stripes)})
		require.Equal(t, [][]byte{want, former}, [][]byte{memory, data[:op.Size]})

		require.Equal(t, Misaligned, op.Execute(memory[9:][:op.Size], operand, result))
		require.Equal(t, want, memory)
	})
}

func TestInvalidOperations(t *testing.T) {
	for name, op := range map[string]Op{
		"no kind":            {Size: 8},
		"a reply":            {Kind: Reply},
		"no element":         {Kind: Accumulate, Reduce: reduce.Sum, Size: 8},
		"no reduction":       {Kind: Accumulate, Element: datatype.Int64, Size: 8},
		"part of an element": {Kind: Accumulate, Element: datatype.Int64, Reduce: reduce.Sum, Size: 12},
		"bits of a float":    {Kind: GetAccumulate, Element: datatype.Float64, Reduce: reduce.BitOr, Size: 8},
		"a swap of two":      {Kind: CompareAndSwap, Element: datatype.Int32, Size: 8},
		"a swap of a float":  {Kind: CompareAndSwap, Element: datatype.Float64, Size: 8},
		"a swap of nothing":  {Kind: CompareAndSwap},
	} {
		require.False(t, op.Valid(), name)
	}
}

func TestLocateStaysInItsMemory(t *testing.T) {
	memory := make([]byte, 16)[:8]
	for _, span := range [][2]int{{0, 9}, {8, 1}, {9, 0}, {-1, 1}, {1, -1}, {1, math.MaxInt}, {math.MinInt, 0}} {
		_, ok := Locate(memory, span[0], span[1])
		require.False(t, ok, span)
	}
	_, ok := Locate(memory, 8, 0)
	require.True(t, ok)
}

func TestAtomicsAgreeWithPlainUpdates(t *testing.T) {
	for code := reduce.Code(1); code.Op() != nil; code++ {
		for _, element := range []datatype.Kind{datatype.Int32, datatype.Uint32, datatype.Int64, datatype.Uint64} {
			op := Op{Kind: GetAccumulate, Reduce: code.Op(), Element: element, Size: 64}
			if !op.Valid() {
				continue
			}
			before, data := make([]byte, 64), make([]byte, 1+64)[1:]
			random := rand.NewChaCha8([32]byte{byte(code)})
			_, _ = random.Read(before[8:56]) // so that each, and both, are zero somewhere
			_, _ = random.Read(data[:48])
			want, got := bytes.Clone(before), bytes.Clone(before)
			op.Update(datatype.Of(want), data, nil, nil)
			require.Zero(t, op.Execute(got, data, data))
			require.Equal(t, [][]byte{want, before}, [][]byte{got, data}, "%v of %v", op.Reduce, element)
		}
	}
}

// Goroutines count in one word, each by another operation.
func TestNoUpdateIsLost(t *testing.T) {
	const rounds = 20_000
	for _, size := range []int{4, 8} {
		counter, one := make([]byte, 16)[:size], le.AppendUint64(nil, 1)[:size]
		var all sync.WaitGroup
		for _, increment := range []func(result []byte) bool{
			func(result []byte) bool { return FetchAdd(counter, one, result) },
			func([]byte) bool {
				return (&Op{Kind: Accumulate, Reduce: reduce.Sum, Element: WordKind(size)}).Execute(counter, one, nil) == 0
			},
			func(seen []byte) bool {
				op := Op{Kind: CompareAndSwap, Element: WordKind(size), Compare: Word(seen)}
				op.Execute(counter, le.AppendUint64(nil, op.Compare+1)[:size], seen)
				return Word(seen) == op.Compare
			},
			func(seen []byte) bool { // only a greater maximum is stored, so this counts if it finds what it saw
				last := Word(seen)
				(&Op{Kind: GetAccumulate, Reduce: reduce.Max, Element: WordKind(size)}).Execute(counter, le.AppendUint64(nil, last+1)[:size], seen)
				return Word(seen) == last
			},
		} {
			all.Go(func() {
				for result, done := make([]byte, size), 0; done < rounds; {
					if increment(result) {
						done++
					}
				}
			})
		}
		all.Wait()
		require.EqualValues(t, 4*rounds, Word(counter))
	}
}
