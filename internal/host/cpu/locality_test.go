package cpu

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"
)

func TestLocality(t *testing.T) {
	sys := fstest.MapFS{} // two nodes of two caches of four cores, whose second threads count from 16
	for thread := range 32 {
		dir, core := fmt.Sprintf("sys/devices/system/cpu/cpu%d/", thread), thread%16
		first := core / 4 * 4
		sys[fmt.Sprint(dir, "node", core/8)] = &fstest.MapFile{}
		sys[dir+"cache/index2/shared_cpu_list"] = &fstest.MapFile{Data: fmt.Appendf(nil, "%d,%d\n", core, core+16)}
		sys[dir+"cache/index3/shared_cpu_list"] = &fstest.MapFile{Data: fmt.Appendf(nil, "%d-%d,%d-%d\n", first, first+3, first+16, first+19)}
	}
	for _, c := range []struct {
		cores       []int
		node, cache int
	}{{[]int{5, 21}, 0, 4}, {[]int{12, 15, 30}, 1, 12}, {[]int{8, 12}, 1, -1}, {[]int{0, 8, 1}, -1, -1}, {[]int{40}, -1, -1}, {nil, -1, -1}} {
		node, cache := Locality(sys, c.cores)
		require.Equal(t, []int{c.node, c.cache}, []int{node, cache}, "%v", c.cores)
	}
}
