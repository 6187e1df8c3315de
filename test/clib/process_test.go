package clib

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheProgramKeepsItsProcess(t *testing.T) {
	program := xmpicc(t, "process.c", "-fopenmp")
	require.Equal(t, passed, run(t, job(t, "--lab 2 -n 2", program)...))
}

func TestEndings(t *testing.T) {
	program := xmpicc(t, "endings.c")
	for ending, want := range map[string][]string{
		"exit":        {"status 7"},
		"exit 0":      {"rank 0", "without calling Finalize"},
		"crash":       {"the program's own handler", "status 9"},
		"abort":       {"MPI_Abort with code 5", "status 5"},
		"unsupported": {"MPIX_Stream_progress: unsupported operation"},
		"bad rank":    {"MPI_Send", "destination 99"},
	} {
		t.Run(ending, func(t *testing.T) {
			output, err := try(t, job(t, "-n 2", program, ending)...)
			require.Error(t, err)
			for _, text := range append(want, "last words") {
				require.Contains(t, output+err.Error(), text)
			}
		})
	}
}

func TestFilesAreFlushedAtAnAbort(t *testing.T) {
	program := xmpicc(t, "endings.c")
	for _, ending := range []string{"abort", "bad rank"} {
		path := filepath.Join(t.TempDir(), "results")
		_, err := try(t, job(t, "-n 2", program, ending, path)...)
		require.Error(t, err)
		written, err := os.ReadFile(path)
		require.NoError(t, err)
		require.Equal(t, "no newline", string(written), ending)
	}
}

func TestSurvivorsCarryOn(t *testing.T) {
	output, _ := try(t, job(t, "--keep-going --lab 2 -n 4", xmpicc(t, "survivors.c"))...)
	require.Contains(t, output, "SIGKILL")
	require.Equal(t, 3, strings.Count(output, "survived\n"), output)
}

func TestOnlyAnMPICallLoadsGo(t *testing.T) {
	maps := run(t, job(t, "-n 1", "sh", "-c", "cat /proc/self/maps")...)
	require.Contains(t, maps, built(t, "lib/libmpi.so.12"))
	require.NotContains(t, maps, "libxmpi.so")
}

func TestAPreloadedProfilerIntercepts(t *testing.T) {
	profiler := xmpicc(t, "profiler.c", "-shared", "-fPIC")
	program := xmpicc(t, "collectives.c")
	output := run(t, append([]string{"env", "LD_PRELOAD=" + profiler}, job(t, "-n 3", program)...)...)
	require.Equal(t, 3, strings.Count(output, "profiled MPI_Finalize\n"), output)
}

func TestAProgramLinkedWithOpenMPIIsRefused(t *testing.T) {
	dir := t.TempDir()
	source := filepath.Join(dir, "stand-in.c")
	require.NoError(t, os.WriteFile(source, []byte("int MPI_Init(void) { return 0; }"), 0o666))
	library := filepath.Join(dir, "libmpi.so.40")
	run(t, "cc", "-shared", "-Wl,-soname,libmpi.so.40", source, "-o", library)
	require.NoError(t, os.WriteFile(source, []byte("int MPI_Init(void); int main(void) { return MPI_Init(); }"), 0o666))
	program := compile(t, "cc", source, library, "-Wl,-rpath,"+dir)

	output, err := try(t, job(t, "-n 2", "sh", "-c", program)...)
	require.Error(t, err)
	require.Contains(t, output, "rebuild it with xmpicc")
}

func TestALauncherWithoutTheLibrarySaysSo(t *testing.T) {
	launcher := filepath.Join(t.TempDir(), "xmpi-run")
	run(t, "cp", built(t, "bin/xmpi-run"), launcher)
	output, err := try(t, launcher, "-n", "1", xmpicc(t, "endings.c"))
	require.Error(t, err)
	require.Contains(t, output, "C library is not installed")
}
