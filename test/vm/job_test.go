package vm

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/launch"
	"github.com/xmpi-go/xmpi/rma"
)

// patience is far more than any step needs, even on a busy machine.
const patience = 3 * time.Minute

// sizes are those of a job's messages, broadcasts, puts and gets, one for each round. Some nearly fill a
// frame of either MTU, or a zero-copy buffer.
const sizes = "0,8,1400,3000,8900,70000,1048576"

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(50 * time.Millisecond) {
		require.Less(t, time.Since(start), patience, "waiting for %s", what)
	}
}

// process runs beside a test, which shows its output if it fails.
type process struct {
	*exec.Cmd
	t     *testing.T
	log   string
	ended chan struct{}
}

func startProcess(t *testing.T, cmd *exec.Cmd) *process {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	require.NoError(t, err)
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	require.NoError(t, cmd.Start())
	p := &process{cmd, t, log.Name(), make(chan struct{})}
	go func() {
		_ = cmd.Wait() // ProcessState says how it ended.
		close(p.ended)
	}()
	t.Cleanup(func() {
		_ = cmd.Process.Kill() // It has usually ended.
		<-p.ended
		if t.Failed() {
			t.Logf("%s\n%s", cmd, strings.ReplaceAll(p.output(), "round\n", "."))
		}
	})
	return p
}

func (p *process) output() string {
	text, err := os.ReadFile(p.log)
	require.NoError(p.t, err)
	return string(text)
}

func (p *process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// await waits until the process has printed a text so many times in all.
func (p *process) await(text string, times int) {
	p.t.Helper()
	eventually(p.t, fmt.Sprintf("%q", text), func() bool {
		require.False(p.t, p.hasEnded(), "it ended early")
		return strings.Count(p.output(), text) >= times
	})
}

// end sends a signal, on which the process must end well.
func (p *process) end(signal syscall.Signal) {
	p.t.Helper()
	require.NoError(p.t, p.Process.Signal(signal))
	eventually(p.t, "its end", p.hasEnded)
	require.Zero(p.t, p.ProcessState.ExitCode())
}

// job is xmpi-run with workers on both hosts. They check all that they receive, in rounds of messages,
// collectives and one-sided operations.
type job struct {
	*process
	ranks int
	stats string
}

// startJob returns once the job has sent every size.
func startJob(t *testing.T, ranksPerHost int, options ...string) *job {
	t.Helper()
	j := &job{ranks: 2 * ranksPerHost, stats: filepath.Join(t.TempDir(), "stats")}
	args := []string{"--ssh", "rsh", "--host", "host0,host1", "--ppn", strconv.Itoa(ranksPerHost), "--stats", "--stats-json", j.stats}
	args = append(append(args, options...), "worker", "-size", sizes, "-pause", "0", "load")
	j.process = startProcess(t, exec.Command("xmpi-run", args...))
	return j.goesOn()
}

// goesOn waits for a further round of every size.
func (j *job) goesOn() *job {
	j.t.Helper()
	rounds := strings.Count(j.output(), "round\n")
	for range strings.SplitSeq(sizes, ",") {
		rounds++
		j.await("round\n", rounds)
	}
	return j
}

func (j *job) signal(rank int, signal syscall.Signal) {
	j.t.Helper()
	prefix := fmt.Sprintf("rank %d is process ", rank)
	j.await(prefix, 1)
	pid, err := strconv.Atoi(regexp.MustCompile(prefix + `(\d+)`).FindStringSubmatch(j.output())[1])
	require.NoError(j.t, err)
	require.NoError(j.t, syscall.Kill(pid, signal))
}

// The modes that a rank's link for single frames may have.
const (
	byRing     = `^(AF_XDP|socket) out, ring in$`
	byXDP      = `^(native|generic), (copy|zero-copy)$`
	byNative   = `^native, (copy|zero-copy)$`
	byCopy     = `^native, copy$`
	byZeroCopy = `^native, zero-copy$`
)

// finishes ends the job, and checks that every rank has had frames by a fast path of that mode.
func (j *job) finishes(mode string) []launch.RankStats {
	j.t.Helper()
	j.end(syscall.SIGUSR1)
	text, err := os.ReadFile(j.stats)
	require.NoError(j.t, err)
	var stats launch.Stats
	require.NoError(j.t, json.Unmarshal(text, &stats))
	require.Len(j.t, stats.Ranks, j.ranks)
	var servedByBPF uint64
	for _, rank := range stats.Ranks {
		servedByBPF += rank.Counters[rma.BPFCounter]
		fast := rank.Links[0]
		j.t.Logf("rank %d: %s; %.0f%% by AF_XDP, %.0f%% by the ring", rank.Rank, fast.Mode, 100*rank.XDPShare, 100*rank.RingShare)
		require.Regexp(j.t, mode, fast.Mode, "rank %d", rank.Rank)
		require.Positive(j.t, fast.FramesSent, "rank %d", rank.Rank)
		require.Greater(j.t, fast.FramesReceived, fast.BySocket, "rank %d", rank.Rank)
	}
	require.Equal(j.t, !kernelIs(j.t, "5.10"), servedByBPF > 0, "whether the kernel served one-sided operations")
	return stats.Ranks
}

// finishesByXDP is for a rank whose queue all frames reach.
func (j *job) finishesByXDP(mode string) {
	j.t.Helper()
	for _, rank := range j.finishes(mode) {
		require.Positive(j.t, rank.XDPShare, "rank %d", rank.Rank)
	}
}
