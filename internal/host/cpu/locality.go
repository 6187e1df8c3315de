package cpu

import (
	"fmt"
	"io/fs"
	"path"
)

// Locality returns the NUMA node and the last-level cache that all of some cores lie in, each as a number
// or -1. root is the file system that has sys.
func Locality(root fs.FS, cores []int) (node, cache int) {
	// A cache is known by the first of its cores, since not every architecture gives it a number.
	return common(root, cores, "node[0-9]*", func(name string) string { return path.Base(name)[len("node"):] }),
		common(root, cores, "cache/index[0-9]/shared_cpu_list", func(name string) string {
			text, _ := fs.ReadFile(root, name)
			return string(text)
		})
}

// common returns the number that starts the text of each core's last file of a pattern, if that is the same for all.
func common(root fs.FS, cores []int, pattern string, text func(name string) string) int {
	found := -1
	for i, core := range cores {
		names, _ := fs.Glob(root, fmt.Sprintf("sys/devices/system/cpu/cpu%d/%s", core, pattern)) // the pattern is sound
		number := -1
		if len(names) > 0 {
			_, _ = fmt.Sscanf(text(names[len(names)-1]), "%d", &number)
		}
		if i > 0 && number != found {
			return -1
		}
		found = number
	}
	return found
}
