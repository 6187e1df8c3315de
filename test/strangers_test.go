package test

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/bootstrap/pmi"
	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/lab/labtest"
	"github.com/xmpi-go/xmpi/internal/testing/jobtest"
	"github.com/xmpi-go/xmpi/proto"
)

const randomBatch = 40

// randomFrames returns a batch for one of the job's ports. Most frames lack only the job's key.
func (s *stranger) randomFrames(random *rand.Rand, bytes []byte) (to netip.AddrPort, frames []byte, stride int) {
	rank, size := random.IntN(2), 1+random.IntN([]int{100, 200, 1468}[random.IntN(3)])
	for range randomBatch {
		frame := append([]byte(nil), bytes[random.IntN(len(bytes)-size):][:size]...)
		if size >= proto.HeaderSize && random.IntN(4) > 0 {
			header := proto.Header{
				Kind: proto.FrameKind(1 + random.IntN(5)), Lane: proto.Lane(random.IntN(2)), Flags: proto.Flags(random.IntN(4)),
				Key: proto.JobKey(random.Uint64()), Source: uint32(1 - rank), Destination: uint32(rank),
				Ack: proto.FirstSeq, Seq: proto.FirstSeq + proto.Seq(random.IntN(proto.MaxWindow)),
			}
			header.Put(frame)
		}
		frames = append(frames, proto.AppendChecksum(frame)...)
	}
	return netip.AddrPortFrom(s.Hosts[rank].Addrs[0], uint16(lastPort-random.IntN(2))), frames, size + proto.ChecksumSize
}

// withstandsStrangers sends a job random frames, and those of an earlier job on the same ports.
func withstandsStrangers(t *testing.T, s *stranger, options ...string) {
	count, random, bytes := floodSize(), rand.New(rand.NewPCG(1, 8)), noise(1<<20)
	earlier := s.overhear(func() {
		job := startTarget(t, s, "the earlier job", options, options)
		job.work(12)
		job.finish()
	})
	require.Greater(t, len(earlier), 500)

	job := startTarget(t, s, "the later job", options, options)
	idle := earlier
	for range 1000 {
		to, frames, stride := s.randomFrames(random, bytes)
		idle = append(idle, datagram{to, frames[:stride]})
	}
	job.work(0)
	require.Empty(t, s.answersTo(job, idle))
	before := job.work(0)
	require.Greater(t, int(before.Foreign+before.Forged), len(earlier)/2, "the earlier job's frames did not arrive")

	after := job.workDuring(func() {
		for sent := 0; sent < count; sent += randomBatch {
			s.send(s.randomFrames(random, bytes))
			if sent%(count/5) == 0 {
				s.replay(earlier)
			}
		}
	})
	refused := after.Foreign + after.Malformed + after.Forged
	t.Logf("%d random frames, and 6 times %d of an earlier job: ranks refused %d and links dropped %d", count, len(earlier), refused, after.Dropped)
	require.Greater(t, int(refused), count/50, "too few arrived to show anything")
	job.finish()
}

func floodSize() int {
	if testing.Short() {
		return 20_000
	}
	return 1_000_000
}

// onEachPath runs a test against jobs that receive by the ring, and against those that do by AF_XDP.
func onEachPath(t *testing.T, test func(*testing.T, *stranger)) {
	for _, link := range []string{"auto", "xdp"} {
		t.Run(link, func(t *testing.T) {
			s := newStranger(t)
			s.link = link
			test(t, s)
		})
	}
}

func TestFramesOfStrangersChangeNothing(t *testing.T) {
	onEachPath(t, func(t *testing.T, s *stranger) { withstandsStrangers(t, s) })
}

func TestAnotherUserStaysOut(t *testing.T) {
	labtest.Require(t)
	const owner, other = 54321, 54322
	dir := must(os.MkdirTemp("", "xmpi-strangers-"))
	defer os.RemoveAll(dir)
	require.NoError(t, exec.Command("cp", jobtest.Build(t, "cmd/xmpi-run"), jobtest.Build(t, "test/testdata/target"), dir).Run())
	require.NoError(t, exec.Command("chmod", "-R", "a+rX", dir).Run())
	as := func(uid uint32, args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
		cmd.Dir, cmd.Env = dir, []string{"PATH=/usr/bin:/bin"}
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uid, Gid: uid}}
		return cmd
	}

	// Rank 0 gives its ticket away, and leaves its place open until it reads a line.
	job := as(owner, "./xmpi-run", "--oversubscribe", "--timeout=3m", "-n", "1", "sh", "-c", "echo $$ $"+agent.EnvTicket+"; read go; exec ./target job",
		":", "-n", "1", "./target", "job")
	job.Stderr = os.Stderr
	orders, output := must(job.StdinPipe()), bufio.NewReader(must(job.StdoutPipe()))
	require.NoError(t, job.Start())
	var pid, ticket string
	must(fmt.Fscanln(output, &pid, &ticket))

	impostor := as(other, "./target", "job")
	impostor.Env = append(impostor.Env, agent.EnvTicket+"="+ticket, pmi.EnvRank+"=0", pmi.EnvSize+"=2")
	complaint, err := impostor.CombinedOutput()
	require.Error(t, err)
	require.Contains(t, string(complaint), "connection closed")

	fmt.Fprint(orders, "go\n0\n")
	require.Contains(t, must(output.ReadString('\n')), `"shm"`)
	proc := filepath.Join("/proc", pid)
	_, secret, _ := strings.Cut(ticket, ":")
	require.NotContains(t, string(must(os.ReadFile(proc+"/cmdline"))), secret)
	ways, shared := []string{proc + "/environ", proc + "/mem"}, 0
	for line := range strings.Lines(string(must(os.ReadFile(proc + "/maps")))) {
		if fields := strings.Fields(line); strings.HasSuffix(fields[1], "s") {
			require.Contains(t, line, "/memfd:", "shared memory has no name")
			ways, shared = append(ways, proc+"/map_files/"+fields[0]), shared+1
		}
	}
	require.GreaterOrEqual(t, shared, 2, "the link's memory and the window's")
	// The agent, which is the rank's parent, keeps the window's file open, and has closed the link's.
	parent := strings.Fields(string(must(os.ReadFile(proc + "/stat"))))[3]
	open := func(uid uint32, path string) ([]byte, error) { return as(uid, "head", "-c0", path).CombinedOutput() }
	for _, path := range must(filepath.Glob("/proc/" + parent + "/fd/*")) {
		if name, _ := os.Readlink(path); strings.HasPrefix(name, "/memfd:") {
			must(open(owner, path))
			ways, shared = append(ways, path), shared-1
		}
	}
	require.Equal(t, 1, shared)
	for _, path := range ways {
		complaint, _ := open(other, path)
		require.Regexp(t, "Permission denied|not permitted", string(complaint), path)
	}
	orders.Close()
	require.NoError(t, job.Wait())
}
