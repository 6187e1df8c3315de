package main

import (
	"runtime/debug"
	"slices"
	"time"
)

func init() { register("tail", tail) }

const (
	minSamples = 5000
	// litterSize is what a rank allocates between round trips. With gcPercent of the arenas, a
	// collection starts about every 1,600 of them.
	litterSize = 4096
	gcPercent  = 5
)

// litter keeps the latest garbage reachable, so that the collector has pointers to follow.
var litter [256]*[litterSize / 8]*byte

// tail is the 99.9th percentile of pingpong while the garbage collector is kept busy.
func tail(b *bench, bytes, iterations int) time.Duration {
	defer debug.SetGCPercent(debug.SetGCPercent(gcPercent))
	slots, samples := b.slots(1, bytes), make([]time.Duration, max(iterations, minSamples))
	defer b.requirePatterns(0, slots, "tail")
	for i := range samples {
		litter[i%len(litter)] = new([litterSize / 8]*byte)
		start := time.Now()
		b.bounce(slots[0], b.last-b.rank, 1)
		samples[i] = time.Since(start)
	}
	slices.Sort(samples)
	return samples[len(samples)*999/1000] * time.Duration(iterations) / 2 // which the caller divides again
}
