package onesided

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/internal/mpi/reduce"
)

// share returns memory, and the views that some processes have of it. The race detector ignores it.
func share(t testing.TB, size, processes int) (memory []byte, views []*Shared) {
	start := (processes + 1) * 2 * blockSize
	segment, err := unix.Mmap(-1, 0, start+size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED|unix.MAP_ANON)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, unix.Munmap(segment)) })
	stripes := new(Stripes)
	for i := range processes {
		views = append(views, &Shared{Segment: segment, Stripes: stripes, Shadow: cacheLine + i*ShadowSize(size), Broken: func() bool { return false }})
	}
	return segment[start:], views
}

func sum(size int) *Op {
	return &Op{Kind: GetAccumulate, Reduce: reduce.Sum, Element: datatype.Int64, Size: size}
}

func ones(size int) []byte { return bytes.Repeat(le.AppendUint64(nil, 1), size/8) }

func requireIdle(t *testing.T, s *Shared) {
	for i := range s.Stripes {
		require.Zero(t, s.Stripes[i].Load()&^(visited|overdue))
	}
}

func TestShadowsAgreeWithPlainUpdates(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []int{minShadowed, 1000, blockSize + 8, 3 * blockSize} {
		got, views := share(t, size, 2)
		want, data := make([]byte, size), make([]byte, size+1)[1:]
		other := views[1].Segment[views[1].Shadow:][:ShadowSize(size)]
		for code := reduce.Code(1); code.Op() != nil; code++ {
			for _, element := range []datatype.Kind{datatype.Int32, datatype.Uint32, datatype.Int64, datatype.Uint64} {
				op := Op{Kind: GetAccumulate, Reduce: code.Op(), Element: element}
				op.Offset = random.IntN(size/8/8) * element.Size()
				op.Size = size - op.Offset - random.IntN(2)*element.Size()
				if !op.Valid() {
					continue
				}
				_, _ = rand.NewChaCha8([32]byte{byte(code), byte(element)}).Read(data)
				former, fetched := make([]byte, op.Size), make([]byte, op.Size)
				op.Update(datatype.Of(want[op.Offset:][:op.Size]), data[:op.DataSize()], former, nil)
				op.Update(datatype.Of(got[op.Offset:][:op.Size]), data[:op.DataSize()], fetched, views[0])
				require.True(t, bytes.Equal(want, got) && bytes.Equal(former, fetched), "%+v", op)
			}
		}
		require.Zero(t, slices.Max(other), "a shadow has left its room")
		requireIdle(t, views[0])
	}
}

func TestAProcessThatStopsWithAShadowHoldsUpNobody(t *testing.T) {
	const from, to = 72, 1000
	memory, views := share(t, 2048, 2)
	stopped, stripe := views[0], &views[0].Stripes[stripeOf(views[0].offsetOf(memory))]
	copied := stopped.commit(sum(to-from).kernel(), stripe, memory[from:to], ones(to-from), nil)
	copy(memory[from:to], copied[:80])
	stale := bytes.Clone(copied)

	require.False(t, views[1].Pin(memory))
	fetched := make([]byte, len(memory))
	sum(len(memory)).Update(datatype.Of(memory), ones(len(memory)), fetched, views[1])
	want := make([]byte, len(memory))
	copy(want[from:to], ones(to-from))
	require.Equal(t, want, fetched)

	copy(memory[from:to], stale) // it had loaded these
	stopped.close(stripe, memory[from:to], copied)
	sum(len(want)).Update(datatype.Of(want), ones(len(want)), nil, nil)
	require.Equal(t, want, memory)
	requireIdle(t, stopped)
}

func TestAProcessThatStopsInAnAtomicHoldsUpNobody(t *testing.T) {
	memory, views := share(t, 1024, 2)
	stripe, stopped := &views[0].Stripes[stripeOf(views[0].offsetOf(memory))], visit{Shared: views[0]}
	stopped.enter(stripe)
	sum(len(memory)).Update(datatype.Of(memory), ones(len(memory)), nil, views[1])
	require.Equal(t, ones(len(memory)), memory)
	stopped.leave()

	copied := views[1].commit(sum(len(memory)).kernel(), stripe, memory, ones(len(memory)), nil)
	require.NotNil(t, copied, "shadows work again")
	stopped.enter(stripe) // and dies
	views[1].Broken = func() bool { return true }
	views[1].close(stripe, memory, copied)
}

// Every update adds one and fetches, so between them they must see each number once in each word.
func TestLongAndSingleUpdatesLoseNothing(t *testing.T) {
	const size, rounds = blockSize + 512, 20_000
	memory, views := share(t, size, 4)
	var counts, fetchedSums [4][size / 8]uint64
	var processes sync.WaitGroup
	for i, s := range views {
		processes.Go(func() {
			random, data, fetched := rand.New(rand.NewPCG(uint64(i), 0)), ones(size), make([]byte, size)
			for round := range rounds << (i / 2 * 4) {
				at, n := 8*random.IntN(size/8), 8
				if i < 2 {
					at, n = at%512, size-512
				}
				if i == 3 && round%8 == 0 && s.Pin(memory[at:]) {
					FetchAdd(memory[at:][:8], data, fetched)
					s.Unpin()
				} else {
					sum(n).Update(datatype.Of(memory[at:][:n]), data[:n], fetched[:n], s)
				}
				for k := 0; k < n; k += 8 {
					counts[i][(at+k)/8]++
					fetchedSums[i][(at+k)/8] += le.Uint64(fetched[k:])
				}
			}
		})
	}
	processes.Wait()
	for i := range size / 8 {
		var n, fetchedSum uint64
		for process := range views {
			n, fetchedSum = n+counts[process][i], fetchedSum+fetchedSums[process][i]
		}
		require.Equal(t, []uint64{n, n * (n - 1) / 2}, []uint64{le.Uint64(memory[8*i:]), fetchedSum}, "word %d", i)
	}
	requireIdle(t, views[0])
}

func BenchmarkLongAccumulate(b *testing.B) {
	const size = 64 << 10
	memory, views := share(b, size, 1)
	op, data := sum(size), ones(size)
	for name, shared := range map[string]*Shared{"private": nil, "shared": views[0]} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				op.Update(datatype.Of(memory), data, nil, shared)
			}
		})
	}
}
