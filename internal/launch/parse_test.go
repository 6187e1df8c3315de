package launch

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// placement returns the host of each rank of a command line, as one letter each.
func placement(line string) (string, error) {
	options, err := Parse(strings.Fields(line))
	if err != nil {
		return "", err
	}
	l, err := options.layout()
	var letters string
	for _, host := range l.hostOf {
		letters += l.hosts[host].Name
	}
	return letters, err
}

func TestPlacement(t *testing.T) {
	t.Setenv("SLURM_JOB_NODELIST", "")
	for options, want := range map[string]string{
		"-H a,b":                                     "ab",
		"-hosts a,b -np 5":                           "aaabb",
		"--host a,b,a":                               "aab",
		"--host=a:2,b:3,c:1 -n 3":                    "aab",
		"-H a:1,b:3 --map-by node":                   "abbb",
		"-H a:2,b:2,c:2 -n 4 --map-by node":          "abca",
		"-H a:2 -H b:2 -n 6 --oversubscribe":         "aaabbb",
		"-H a:1,b:2 -n 7 -map-by slot:OVERSUBSCRIBE": "aaabbbb",
		"-H a:9,b -ppn 2":                            "aabb",
		"-H a,b,c --map-by ppr:2:node -n 3":          "aab",
		"-H a:2,b:2 -n 1 first : -n 2":               "aab",
	} {
		got, err := placement(options + " program")
		require.NoError(t, err, options)
		require.Equal(t, want, got, options)
	}
}

func TestASlurmAllocationSuppliesHosts(t *testing.T) {
	t.Setenv("SLURM_JOB_NODELIST", "a,b")
	t.Setenv("SLURM_TASKS_PER_NODE", "2,1")
	for line, want := range map[string]string{"program": "aab", "-H b program": "b", "--lab 1 program": "host0"} {
		got, err := placement(line)
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
}

func TestBadCommandLinesNameTheirFault(t *testing.T) {
	t.Setenv("SLURM_JOB_NODELIST", "")
	for line, cause := range map[string]string{
		"":                          "no program",
		"-n 2 p :":                  "no program",
		"--mca btl tcp p":           "unknown option --mca",
		"- p":                       "unknown option -",
		"-n":                        "-n needs a value",
		"-env A":                    "-env A needs a value",
		"-n 2000000 p":              "from 1 to 1048576",
		"-x XMPI_UNSET p":           "XMPI_UNSET",
		"--link tcp p":              "auto, xdp, udp, shm",
		"--ports 80-90 p":           "between 1024",
		"--timeout soon p":          "--timeout soon",
		"--lab 2 --lab-loss NaN p":  "percentage",
		"--lab-loss 1 p":            "need --lab",
		"--lab 2 -H a p":            "its own hosts",
		"-f /no/such/file p":        "/no/such/file",
		"-H a:2 -n 3 p":             "--oversubscribe",
		"-n 1 p : q":                "each needs its -n",
		"-H a -n 1 p : -H b -n 1 q": "whole job",
	} {
		_, err := placement(line)
		require.ErrorContains(t, err, cause, line)
	}
}

func TestOptionsEndAtTheProgram(t *testing.T) {
	o, err := Parse([]string{"--timeout", "1.5", "--ssh", "ssh -o 'A b'", "-env", "A=1", "p", "-n", "3", "--"})
	require.NoError(t, err)
	require.Equal(t, 1500*time.Millisecond, o.Timeout)
	require.Equal(t, []string{"ssh", "-o", "A b"}, o.SSH)
	require.Equal(t, []Program{{Args: []string{"p", "-n", "3", "--"}, Env: []string{"A=1"}}}, o.Programs)
}
