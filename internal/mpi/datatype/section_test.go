package datatype

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestSectionsAgreeWithTypemap(t *testing.T) {
	forRandomTypes(t, func(t *rapid.T, typ *Type, one typemap) {
		var m typemap
		origin := rapid.IntRange(0, 100).Draw(t, "origin")
		m.place(one, origin, max(3, 60/(1+len(one.entries))))
		addresses := m.addresses()
		cut := func() (offset, n int) {
			offset = rapid.IntRange(0, len(addresses)).Draw(t, "offset")
			n = rapid.IntRange(0, len(addresses)-offset).Draw(t, "n")
			addresses = addresses[offset : offset+n]
			return offset, n
		}
		offset, n := cut()
		s, err := typ.Section(origin, offset, n)
		require.NoError(t, err)
		requireSection(t, s, addresses)
		s, err = DecodeSection(s.Slice(cut()).Encode(nil))
		require.NoError(t, err)
		requireSection(t, s, addresses)
	})
}

func requireSection(t *rapid.T, s Section, addresses []int) {
	var walked, starts []int
	s.Walk(func(disp, stride, size, count int) bool {
		for i := range count {
			starts = append(starts, disp+i*stride)
			for j := range size {
				walked = append(walked, disp+i*stride+j)
			}
		}
		return true
	})
	require.True(t, slices.Equal(addresses, walked), "want %v, got %v", addresses, walked)
	require.Equal(t, []int{len(addresses), len(starts)}, []int{s.Size(), s.Runs()})
	if len(addresses) == 0 {
		return
	}
	lo, hi := s.Bounds()
	require.Equal(t, []int{slices.Min(addresses), slices.Max(addresses) + 1}, []int{lo, hi})
	offset := rapid.IntRange(0, len(addresses)-1).Draw(t, "byte")
	require.Equal(t, addresses[offset], s.Displacement(offset))

	switch {
	case slices.IsSorted(addresses) && len(slices.Compact(slices.Clone(addresses))) == len(addresses):
		require.Equal(t, Ascending, s.Monotony())
		disp := rapid.IntRange(lo-1, hi+1).Draw(t, "displacement")
		before, _ := slices.BinarySearch(addresses, disp)
		require.Equal(t, before, s.Before(disp))
	case slices.IsSorted(starts):
		require.Equal(t, Overlapping, s.Monotony())
	default:
		require.Equal(t, Unordered, s.Monotony())
	}

	memory, want, got := make([]byte, hi-lo+3), make([]byte, len(addresses)), make([]byte, len(addresses))
	for i := range memory {
		memory[i] = byte(i * 7)
	}
	for i, address := range addresses {
		want[i] = memory[address-lo+3]
	}
	buffer := s.In(memory, lo-3)
	require.NoError(t, buffer.Pack(0, got))
	require.Equal(t, want, got)
}

func TestSectionOfAnArrayIsNotFlattened(t *testing.T) {
	const side = 1 << 18
	sizes := []int{side, side, side}
	for _, typ := range []*Type{
		must(Subarray(sizes, []int{side / 2, side / 2, side / 2}, []int{1, 2, 3}, OrderC, Float64.Type())),
		must(Darray(8, 5, sizes, []Distribution{DistributeCyclic, DistributeBlock, DistributeCyclic}, []int{7, DefaultBlock, 3},
			[]int{2, 2, 2}, OrderFortran, Float64.Type())),
	} {
		s, err := typ.Section(100, 1<<40+5, 1<<50+3)
		require.NoError(t, err)
		require.Equal(t, Ascending, s.Monotony())
		require.Less(t, len(s.Encode(nil)), 500)
		require.Equal(t, 1<<49, s.Before(s.Displacement(1<<49)))
	}
}

func TestSectionRefusesOverflow(t *testing.T) {
	wide := must(Resized(Byte.Type(), 0, 1<<40))
	for _, c := range []struct {
		typ               *Type
		origin, offset, n int
	}{{wide, 0, 1 << 23, 1}, {Byte.Type(), math.MaxInt, 0, 1}, {Byte.Type(), 0, math.MaxInt, 1}} {
		_, err := c.typ.Section(c.origin, c.offset, c.n)
		require.ErrorIs(t, err, ErrOverflow)
	}
}
