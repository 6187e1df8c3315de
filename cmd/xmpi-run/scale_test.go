package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/lab/labtest"
)

// limited is xmpiRun under the options of ulimit.
func limited(t *testing.T, limit, options string, command ...string) *job {
	shell := []string{"-c", "ulimit " + limit + `; exec "$@"`, "sh", launcher}
	return newJob(t, exec.Command("sh", slices.Concat(shell, strings.Fields(options), command)...))
}

func TestRanksInheritASoftLimitThatTheirDaemonOutgrows(t *testing.T) {
	j := limited(t, "-S -n 50", "-n 30", "sh", "-c", "ulimit -S -n").ends(0)
	require.Equal(t, slices.Repeat([]string{"50"}, 30), j.lines())
}

func TestAHardLimitOnFilesIsNamedBeforeAnyRankStarts(t *testing.T) {
	for options, purpose := range map[string]string{
		"-n 100": "100 ranks",
		"-n 50 --trace " + sharedDir(t) + "/trace.json": "50 ranks",
	} {
		j := limited(t, "-n 200", options, "echo", "started").ends(125, "open files are needed for "+purpose, "the limit is 200: raise ulimit -Hn")
		require.Empty(t, j.out.String())
	}
}

func TestAHardLimitOnFilesIsNamedBeforeAnyLinkOpens(t *testing.T) {
	labtest.Require(t)
	j := limited(t, "-n 150", "--lab 2 -n 40", rank, "ring").ends(125, "needed for the links of 20 ranks on eth0, and the limit is 150")
	require.NotContains(t, j.err.String(), "using udp")
}
