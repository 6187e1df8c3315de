package datatype

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestMarkersSetOneBoundEach(t *testing.T) {
	of := func(places []int, types ...*Type) *Type {
		typ, err := Struct([]int{1, 1, 1}[:len(types)], places, types)
		require.NoError(t, err)
		return typ
	}
	lower, upper, integer := Marker(false), Marker(true), Int32.Type()
	nested := of([]int{0, 100}, of([]int{-4, 0}, lower, integer), integer)
	require.Equal(t, []int{-4, 108}, []int{nested.LB(), nested.Extent()})
	twice := of([]int{0, 32, 16}, integer, upper, upper)
	require.Equal(t, []int{0, 32}, []int{twice.LB(), twice.Extent()})
	alone := of([]int{10}, lower)
	require.Equal(t, []int{10, -10}, []int{alone.LB(), alone.Extent()})
}
