package pool

import (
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
