package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/lab"
	"github.com/xmpi-go/xmpi/internal/lab/labtest"
)

// site is a cluster whose hosts are reached by nsenter in place of ssh. Its launcher thus has a
// network of its own, which no Cut touches.
type site struct {
	*cluster
	hosts string
}

// receivePaths are the options for each way that frames arrive.
var receivePaths = map[string]string{"ring": "", "AF_XDP": "--link xdp --xdp-mode generic"}

// onEachPath runs a test with each of them.
func onEachPath(t *testing.T, name string, test func(t *testing.T, path string)) {
	for pathName, path := range receivePaths {
		t.Run(name+" by "+pathName, func(t *testing.T) { test(t, path) })
	}
}

func newSite(t *testing.T, config lab.Config) *site {
	t.Parallel()
	s := &site{cluster: &cluster{Lab: labtest.New(t, config), t: t, dir: sharedDir(t)}}
	need(t, "nsenter", "ip", "ethtool")
	script := "case $1 in\n"
	for _, h := range s.Hosts {
		holder := exec.Command("sleep", "infinity")
		require.NoError(t, h.Start(holder))
		script += fmt.Sprintf("%s) exec nsenter --net --uts --target %d sh -c \"$2\";;\n", h.Name, holder.Process.Pid)
		s.hosts += "," + h.Name
	}
	require.NoError(t, os.WriteFile(filepath.Join(s.dir, "ssh"), []byte(script+"esac\n"), 0o644))
	return s
}

// run returns a job with a rank on each host, unless options say otherwise.
func (s *site) run(options string, command ...string) *job {
	j := xmpiRun(s.t, "-H "+s.hosts[1:]+" "+options+" --ssh", append([]string{"sh " + filepath.Join(s.dir, "ssh")}, command...)...)
	// In a session of its own like its hosts', it gets as much of a busy machine as they do.
	j.starter, j.SysProcAttr = s.Hosts[0].Start, &syscall.SysProcAttr{Setsid: true}
	return j
}

// working starts a job of workers, and waits until it is under way.
func (j *job) working(ranks int) *job {
	j.t.Helper()
	return j.start().awaitOutput("is process", ranks).awaitOutput("round", 1)
}

// goesOn waits for more rounds than can have been under way, and for every size of message.
func (j *job) goesOn() *job {
	j.t.Helper()
	return j.awaitOutput("round", strings.Count(j.out.String(), "round")+9)
}

// finishes tells the workers to stop, and checks that so many do, in good order.
func (j *job) finishes(ranks int, phrases ...string) *job {
	j.t.Helper()
	require.NoError(j.t, j.Process.Signal(syscall.SIGUSR1))
	require.Equal(j.t, ranks, strings.Count(j.ends(0, phrases...).out.String(), "finished"))
	return j
}

func (j *job) pidOf(rank int) int {
	j.t.Helper()
	j.awaitOutput(fmt.Sprintf("rank %d is process", rank), 1)
	pid, err := strconv.Atoi(regexp.MustCompile(fmt.Sprintf(`rank %d is process (\d+)`, rank)).FindStringSubmatch(j.out.String())[1])
	require.NoError(j.t, err)
	return pid
}

func (j *job) signal(signal syscall.Signal, ranks ...int) *job {
	j.t.Helper()
	for _, rank := range ranks {
		require.NoError(j.t, syscall.Kill(j.pidOf(rank), signal))
	}
	return j
}

func (j *job) awaitStderr(text string) *job {
	j.t.Helper()
	eventually(j.t, "the message "+text, func() bool { return strings.Contains(j.err.String(), text) })
	return j
}
