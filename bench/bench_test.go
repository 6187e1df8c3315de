package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/lab/labtest"
)

func example() results {
	all := results{}
	for _, r := range []struct {
		point
		own, tcp, ucx float64
	}{
		{point{"pingpong", 8}, 1, 8, 9},
		{point{"pingpong", 1024}, 5, 12, 10},
		{point{"pingpong", 2048}, 4, 8, 8},
		{point{"pingpong", 4096}, 3.5, 1.75, 9},
		{point{"tail", 8}, 20, 30, 40},
	} {
		for _, micros := range []float64{r.own, 100 * r.own, r.own / 2} {
			all.add("auto", r.point, "xmpi-go", micros)
		}
		all.add("auto", r.point, "ompi-tcp", r.tcp)
		all.add("auto", r.point, "mpich-ucx", r.ucx)
	}
	return all
}

func TestVerdicts(t *testing.T) {
	var text strings.Builder
	all := example()
	all.add("auto", point{"pingpong", 8}, "mpich-ofi", 8.5)
	all.add("auto", point{"pingpong", 1024}, "ompi-ucx", 10.5)
	all.add("auto", point{"stream", 8}, "ompi-ucx", 0.1)
	for i, p := range []point{files[0], files[2]} {
		all.add("auto", p, "xmpi-go", float64(1+3*i))
		all.add("auto", p, "ompi-tcp", 4)
	}
	all.printVerdicts(&text)
	assert.Equal(t, `auto, xmpi-go: 7 points
  MISS worst ratio: pingpong:4096 0.50x; under 0.95x: 1
         pingpong:4096 0.50x
  ok   geometric mean up to 1 KiB: 4.00x (target 4x)
  MISS geometric mean above 1 KiB: 1.00x (target 1.4x)
  ok   99.9th percentile of pingpong: 1.50x (target 1x)
  MISS files: geometric mean 2.00x; under 1.5x: 1
         array_read:262144 1.00x
  MISS cliffs over 1.3x: 1
         pingpong:1024 takes 1.43x as long as 4096
`, text.String())
}

func TestFiles(t *testing.T) {
	dir, all := t.TempDir(), example()
	require.NoError(t, all.save(dir))
	require.NoError(t, all.plot(dir))
	read := func(name string) string {
		text, err := os.ReadFile(filepath.Join(dir, name))
		require.NoError(t, err)
		return string(text)
	}
	var saved []result
	require.NoError(t, json.Unmarshal([]byte(read("results.json")), &saved))
	assert.Equal(t, all.sorted(), saved)
	assert.Contains(t, read("results.txt"), "\nBenchmarkSweep/layout=auto/case=tail/bytes=8/mpi=ompi-tcp 1 30000.0 ns/op\n")
	assert.Contains(t, read("auto-pingpong.svg"), ">Open MPI<")
}

func TestAPeerRunsOnceOnANetwork(t *testing.T) {
	races, _ := plan(&options{maxBytes: largest}, []contender{{name: "ompi-tcp", hosts: 2}})
	var layouts []string
	for _, r := range races {
		for _, h := range r.heats {
			layouts = append(layouts, h.layout.name)
			for _, l := range h.alike {
				assert.Subset(t, r.points, l.points)
			}
		}
	}
	assert.Equal(t, []string{"auto", "mtu9000", "ranks3", "ranks8"}, layouts)
}

func TestContendersTakeTurnsAndGoOnPastAFailure(t *testing.T) {
	const program = `answer() { [ "$0 $1" != "b stream:2" ] || { echo broken >&2; exit 1; }; echo "${1%:*} ${1#*:} 1.5 us"; }
		answer "$2"; while read -r cue; do answer "$cue"; done <"${3#@}/0"`
	r := &race{network: network{ranks: 1}, points: cross("stream", 1, 2, 3)}
	for _, name := range []string{"a", "b"} {
		command := func(layout, *site) []string { return []string{"sh", "-c", program, name} }
		r.heats = append(r.heats, &heat{contender: contender{name: name, command: command}, layout: layout{points: r.points}})
	}
	var log []string
	r.run(t.Context(), func(h *heat, p point, micros float64, err error) {
		log = append(log, fmt.Sprint(h.contender.name, " ", p, micros, err))
	})
	assert.Equal(t, []string{
		"a stream:1 1.5 <nil>", "b stream:1 1.5 <nil>",
		"a stream:2 1.5 <nil>", "b stream:2 0 the job ended: broken",
		"a stream:3 1.5 <nil>", "b stream:3 1.5 <nil>",
	}, log)
}

func builtCommands(t *testing.T) (bin string) {
	if testing.Short() {
		t.Skip("no program is built with the race detector")
	}
	if _, err := os.Stat("../bin/xmpicc"); err != nil && os.Getenv("CI") == "" {
		t.Skip("run make first")
	}
	bin, err := filepath.Abs("../bin")
	require.NoError(t, err)
	return bin
}

// Each checks its own answer.
func TestEveryApplicationGivesATime(t *testing.T) {
	labtest.Require(t)
	o := &options{bin: builtCommands(t), passes: 1}
	require.NoError(t, errors.Join(o.layouts.set("applications"), o.who.set("xmpi-c"), o.cases.set("poisson|spectral|wavefront")))
	measured, err := measure(t.Context(), o, t.TempDir())
	require.NoError(t, err)
	var text strings.Builder
	measured.printApplications(&text)
	assert.Regexp(t, `^poisson: [\d.]+ s\nspectral: [\d.]+ s\nwavefront: [\d.]+ s\n$`, text.String())
}

// Each case checks the data that it moved.
func TestBothProgramsHaveEveryCase(t *testing.T) {
	var arguments []string
	for _, p := range layouts()[0].points {
		if argument := p.Case + ":192:2"; !slices.Contains(arguments, argument) {
			arguments = append(arguments, argument)
		}
	}
	bin := builtCommands(t)
	files, err := filepath.Glob("c/*.c")
	require.NoError(t, err)
	inC := filepath.Join(t.TempDir(), "bench")
	require.NoError(t, library{compiler: bin + "/xmpicc"}.compile(t.Context(), inC, files...))
	for _, program := range []string{bin + "/xmpi-bench", inC} {
		job := exec.CommandContext(t.Context(), bin+"/xmpi-run", append([]string{"-n", "3", "--oversubscribe", program, "--quick"}, arguments...)...)
		text, err := job.CombinedOutput()
		output := string(text)
		require.NoError(t, err, output)
		for _, argument := range arguments {
			assert.Regexp(t, `(?m)^`+strings.TrimSuffix(argument, ":192:2")+` 192 [\d.]+ us$`, output)
		}
	}
}
