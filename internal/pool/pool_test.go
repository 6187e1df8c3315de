package pool

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestQueueAgreesWithSlice(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var queue Queue[int]
		var naive []int
		for i, push := range rapid.SliceOfN(rapid.Bool(), 0, 200).Draw(t, "operations") {
			if push || len(naive) == 0 {
				queue.Push(i)
				naive = append(naive, i)
			} else {
				require.Equal(t, naive[0], queue.Front())
				require.Equal(t, naive[0], queue.Pop())
				naive = naive[1:]
			}
			require.Equal(t, len(naive), queue.Len())
		}
	})
}

func TestBytesAreReusedWithinBounds(t *testing.T) {
	var p Bytes
	for _, size := range []int{0, 1, 64, 65, 4096, 1 << 20} {
		b := p.Get(size)
		require.Len(t, b, size)
		require.Equal(t, Footprint(size), cap(b))
		p.Put(b[:0])
		require.Same(t, &b[:1][0], &p.Get(cap(b))[0])
	}
	for range 10 {
		p.Put(make([]byte, 1<<20))
		p.Put(p.Get(1<<20 + 1))
	}
	require.Len(t, p.free[maxClass], keptPerClass>>maxClass)
}

func TestSparseAgreesWithSlice(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var sparse Sparse[int]
		naive := make([]*int, 5*pageSize)
		for _, i := range rapid.SliceOf(rapid.IntRange(0, len(naive)-1)).Draw(t, "indices") {
			if naive[i] == nil {
				naive[i] = &i
				sparse.Set(i, &i)
			} else {
				naive[i] = nil
				sparse.Remove(i)
			}
		}
		for i, want := range naive {
			require.Equal(t, want, sparse.Get(i))
		}
		require.True(t, slices.Equal(slices.DeleteFunc(naive, func(p *int) bool { return p == nil }), slices.Collect(sparse.All())))
	})
}
