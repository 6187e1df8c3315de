// Package exectest is how a test asks for a program that is not part of xmpi. Without the program
// the test is skipped, and make test lists it at the end. Under CI=true it fails.
package exectest

import (
	"cmp"
	_ "embed" // for programs.txt
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// programs is also what scripts/unpack-programs reads, so a test can ask for nothing that make test
// does not try to get.
//
//go:embed programs.txt
var programs string

// Need ends the test unless each of the programs can be run by its name.
func Need(tb testing.TB, names ...string) {
	tb.Helper()
	for _, name := range names {
		Path(tb, name)
	}
}

// Path returns where a program is, or ends the test.
func Path(tb testing.TB, name string) string {
	tb.Helper()
	for line := range strings.Lines(programs) {
		fields := strings.Fields(line)
		if len(fields) < 2 || filepath.Base(fields[0]) != name {
			continue
		}
		path, err := exec.LookPath(fields[0])
		if err != nil {
			missing(tb, fmt.Sprintf("%s, from Debian's %s", name, fields[1]))
		}
		return path
	}
	tb.Fatal("add " + name + " and its Debian package to internal/testing/exectest/programs.txt")
	return ""
}

// MPICH returns the prefix of conda-forge's MPICH 5, with its mpi4py and gfortran, or ends the
// test. That is XMPI_TEST_MPICH, or else build/mpich in the checkout.
func MPICH(tb testing.TB, checkout string) string {
	tb.Helper()
	prefix := cmp.Or(os.Getenv("XMPI_TEST_MPICH"), filepath.Join(checkout, "build/mpich"))
	if _, err := os.Stat(filepath.Join(prefix, "include/mpi.h")); err != nil {
		missing(tb, "conda-forge's MPICH, from micromamba or XMPI_TEST_MPICH")
	}
	return prefix
}

// OldGlibc returns the root of conda-forge's glibc 2.28, with its headers and loader, or ends the test.
func OldGlibc(tb testing.TB, checkout string) string {
	tb.Helper()
	roots, _ := fs.Glob(os.DirFS(checkout), "build/sysroot/*-conda-linux-gnu/sysroot")
	if len(roots) == 0 {
		missing(tb, "conda-forge's glibc 2.28, from micromamba")
	}
	return filepath.Join(checkout, roots[0])
}

func missing(tb testing.TB, what string) {
	tb.Helper()
	if os.Getenv("CI") == "true" {
		tb.Fatal("needs " + what)
	}
	if list := os.Getenv("XMPI_TEST_SKIPPED"); list != "" {
		record(tb, list, what)
	}
	tb.Skip("needs " + what)
}

// record adds a line to the list that scripts/go-test prints. Test binaries run side by side, so the
// line is a single appending write.
func record(tb testing.TB, list, what string) {
	tb.Helper()
	dir, err := os.Getwd()
	require.NoError(tb, err)
	file, err := os.OpenFile(list, os.O_WRONLY|os.O_APPEND, 0)
	require.NoError(tb, err)
	defer file.Close()
	_, err = fmt.Fprintf(file, "%s\t%s.%s\n", what, filepath.Base(dir), tb.Name())
	require.NoError(tb, err)
}
