package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

// place is a point of a layout.
type place struct {
	Layout string
	point
}

// result holds each contender's microseconds at a place, one for each pass.
type result struct {
	place
	Microseconds map[string][]float64
}

type results map[place]result

func (all results) add(layout string, p point, who string, micros float64) {
	at := place{layout, p}
	if all[at].Microseconds == nil {
		all[at] = result{at, map[string][]float64{}}
	}
	all[at].Microseconds[who] = append(all[at].Microseconds[who], micros)
}

// sorted returns the results by layout, case and size.
func (all results) sorted() []result {
	return slices.SortedFunc(maps.Values(all), func(a, b result) int {
		return cmp.Or(cmp.Compare(a.Layout, b.Layout), cmp.Compare(a.Case, b.Case), cmp.Compare(a.Bytes, b.Bytes))
	})
}

// of returns a layout's results, by case and size.
func (all results) of(layout string) []result {
	return slices.DeleteFunc(all.sorted(), func(r result) bool { return r.Layout != layout })
}

// median returns a contender's time, or zero if it has none.
func (r result) median(who string) float64 {
	times := slices.Sorted(slices.Values(r.Microseconds[who]))
	if len(times) == 0 {
		return 0
	}
	return (times[(len(times)-1)/2] + times[len(times)/2]) / 2
}

// best returns the time of the quickest peer whose name passes, or zero.
func (r result) best(passes func(name string) bool) (best float64) {
	for who := range r.Microseconds {
		if time := r.median(who); passes(who) && (best == 0 || time < best) {
			best = time
		}
	}
	return best
}

// save writes results.json, and results.txt in the format of Go's benchmarks.
func (all results) save(dir string) error {
	sorted := all.sorted()
	encoded, err := json.MarshalIndent(sorted, "", " ")
	if err != nil {
		return err
	}
	var text bytes.Buffer
	fmt.Fprintf(&text, "goos: %s\ngoarch: %s\n", runtime.GOOS, runtime.GOARCH)
	for _, r := range sorted {
		for _, who := range slices.Sorted(maps.Keys(r.Microseconds)) {
			for _, micros := range r.Microseconds[who] {
				fmt.Fprintf(&text, "BenchmarkSweep/layout=%s/case=%s/bytes=%d/mpi=%s 1 %.1f ns/op\n", r.Layout, r.Case, r.Bytes, who, micros*1000)
			}
		}
	}
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "results.json"), append(encoded, '\n'), 0o666),
		os.WriteFile(filepath.Join(dir, "results.txt"), text.Bytes(), 0o666),
	)
}
