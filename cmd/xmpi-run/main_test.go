package main

import (
	"bytes"
	"crypto/rand"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// testTimeout is far more than any step needs, even on a busy machine.
const testTimeout = 60 * time.Second

// The programs under test, in a directory that every user can read.
var bin, launcher, rank, worker, spawner string

func TestMain(m *testing.M) {
	var err error
	if bin, err = os.MkdirTemp("", "xmpi-bin-"); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(bin)
	launcher, rank = filepath.Join(bin, "run", "xmpi-run"), filepath.Join(bin, "rank")
	worker, spawner = filepath.Join(bin, "worker"), filepath.Join(bin, "spawner")
	build := exec.Command("sh", "-ec", `go build -o "$0/" . ../xmpi-exec ../xmpi-grant ../xmpi-attach ./testdata/rank ./testdata/worker ./testdata/sessions ./testdata/spawner
		cd "$0"; mkdir run grant; mv xmpi-run xmpi-exec run; mv xmpi-grant grant; chmod -R a+rX .`, bin)
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		log.Panicf("%v\n%s", err, out)
	}
	for _, name := range []string{"SUDO_UID", "SLURM_JOB_NODELIST", "SSH_CONNECTION"} {
		os.Unsetenv(name)
	}
	// The parallel tests mostly wait, so all of them run at once however few cores there are.
	if err := flag.Set("test.parallel", "12"); err != nil {
		log.Panic(err)
	}
	m.Run()
}

// buffer collects output while a test looks at it.
type buffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

// job is one run of a launcher. Every process of it inherits its mark.
type job struct {
	*exec.Cmd
	t        *testing.T
	mark     string
	longer   time.Duration // than testTimeout, that it may run
	starter  func(*exec.Cmd) error
	out, err buffer
}

func newJob(t *testing.T, cmd *exec.Cmd) *job {
	j := &job{Cmd: cmd, t: t, mark: "XMPI_TEST_JOB=" + rand.Text(), starter: (*exec.Cmd).Start}
	j.Env, j.Dir, j.Stdout, j.Stderr, j.WaitDelay = append(cmd.Environ(), j.mark), "/", &j.out, &j.err, time.Second
	return j
}

// xmpiRun takes the launcher's options as one string, and then the command word by word.
func xmpiRun(t *testing.T, options string, command ...string) *job {
	return newJob(t, exec.Command(launcher, append(strings.Fields(options), command...)...))
}

func (j *job) start() *job {
	j.t.Helper()
	require.NoError(j.t, j.starter(j.Cmd))
	watchdog := time.AfterFunc(testTimeout+j.longer, func() { _ = j.Process.Kill() })
	j.t.Cleanup(func() {
		watchdog.Stop()
		_ = j.Process.Kill()
	})
	return j
}

// ends waits for the job, and checks its status, that its standard error has each of the phrases,
// and that none of its processes is left.
func (j *job) ends(status int, phrases ...string) *job {
	j.t.Helper()
	if j.Process == nil {
		j.start()
	}
	_ = j.Wait()
	require.Equal(j.t, status, j.ProcessState.ExitCode(), "standard error: %s", &j.err)
	for _, phrase := range phrases {
		require.Contains(j.t, j.err.String(), phrase)
	}
	eventually(j.t, "the job's processes to end", func() bool { return len(j.processes("")) == 0 })
	return j
}

// lines returns the standard output in sorted lines.
func (j *job) lines() []string {
	return slices.Sorted(strings.SplitSeq(strings.TrimSuffix(j.out.String(), "\n"), "\n"))
}

func (j *job) awaitOutput(text string, times int) *job {
	j.t.Helper()
	eventually(j.t, "the output "+text, func() bool { return strings.Count(j.out.String(), text) >= times })
	return j
}

// processes returns the job's live processes of that name, or all of them.
func (j *job) processes(name string) (pids []int) {
	paths, _ := filepath.Glob("/proc/[0-9]*")
	for _, path := range paths {
		env, _ := os.ReadFile(path + "/environ")
		comm, _ := os.ReadFile(path + "/comm")
		if bytes.Contains(env, []byte(j.mark)) && (name == "" || string(comm) == name+"\n") {
			pid, _ := strconv.Atoi(filepath.Base(path))
			pids = append(pids, pid)
		}
	}
	return pids
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(10 * time.Millisecond) {
		require.Less(t, time.Since(start), testTimeout, "waiting for %s", what)
	}
}

// ringLines returns what "rank ring" prints, given each rank's "HOST LINKS".
func ringLines(uid int, ranks ...string) (lines []string) {
	for number, text := range ranks {
		host, links, _ := strings.Cut(text, " ")
		lines = append(lines, fmt.Sprintf("%d %s uid=%d %s", number, host, uid, links))
	}
	slices.Sort(lines)
	return lines
}

// sharedDir is a temporary directory that every user can write to.
func sharedDir(t *testing.T) string {
	dir, err := os.MkdirTemp(bin, "")
	require.NoError(t, err)
	require.NoError(t, os.Chmod(dir, 0o777))
	return dir
}

// slow marks a test that waits out one of the launcher's time limits.
func slow(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
}
