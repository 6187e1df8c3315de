package main

import (
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/host/rpc"
	"github.com/xmpi-go/xmpi/internal/lab"
	"github.com/xmpi-go/xmpi/internal/lab/labtest"
)

func inLab(t *testing.T, options string, scenario ...string) *job {
	labtest.Require(t)
	return xmpiRun(t, "--lab 2 "+options, append([]string{spawner}, scenario...)...)
}

// alone returns a job without a launcher, which finds one on its PATH.
func alone(t *testing.T, scenario ...string) *job {
	j := newJob(t, exec.Command(spawner, scenario...))
	j.Env = append(j.Env, "PATH="+filepath.Dir(launcher)+":"+os.Getenv("PATH"))
	return j
}

func (j *job) on(host *lab.Host) *job {
	j.starter = host.Start
	return j
}

// linksOf leaves out whether long messages took TCP, which a trial decides, and the AF_XDP queues, which others may hold.
func linksOf(j *job) []string {
	return strings.Split(strings.NewReplacer(" tcp", "", "ring", "xdp").Replace(strings.Join(j.lines(), "\n")), "\n")
}

func TestChildrenGetTheFastPaths(t *testing.T) {
	t.Parallel()
	for options, want := range map[string][]string{
		"-n 1":              {"child 0 host1 xdp", "child 1 host0 shm", "child 2 host1 xdp", "parent 0 host0 xdp shm xdp"},
		"-n 1 --encrypt":    {"child 0 host1 xdp", "child 1 host0 shm", "child 2 host1 xdp", "parent 0 host0 xdp shm xdp"},
		"-n 1 --link udp":   {"child 0 host1 udp", "child 1 host0 udp", "child 2 host1 udp", "parent 0 host0 udp udp udp"},
		"-n 2 --lab-loss 2": {"child 0 host1 xdp shm", "child 1 host0 shm xdp", "child 2 host1 xdp shm", "parent 0 host0 xdp shm xdp", "parent 1 host1 shm xdp shm"},
	} {
		require.Equal(t, want, linksOf(inLab(t, options, "spawn", "host1", "host0", "host1").ends(0)), options)
	}
}

func TestLongMessagesToChildrenTakeTCP(t *testing.T) {
	t.Parallel()
	j := inLab(t, "-n 1 --tag-output -x XMPI_THRESHOLDS=tcp=65536", "spawn", "-").ends(0)
	require.Regexp(t, `^\[0\] parent 0 host0 \w+ tcp,\[1\] child 0 host1 \w+ tcp$`, strings.Join(j.lines(), ","))
}

func TestFramesToChildrenAreEncrypted(t *testing.T) {
	t.Parallel()
	for option, readable := range map[string]bool{"": true, "--encrypt": false} {
		j := inLab(t, "-n 1 --stats "+option, "spawn", "host1").ends(0)
		for line := range strings.Lines(j.err.String()) {
			if strings.Contains(line, " udp ") || strings.Contains(line, "ring in") {
				require.Equal(t, !readable, strings.Contains(line, "encrypted"), line)
			}
		}
		require.Equal(t, !readable, strings.Count(j.err.String(), "encrypted") == 4, "two links of two ranks: %s", &j.err)
	}
}

func TestChildrenOfDifferentSpawnsMeet(t *testing.T) {
	t.Parallel()
	require.Equal(t, []string{"met"}, inLab(t, "-n 1 --encrypt", "cousins").ends(0).lines())
}

func TestASpawnThatFailsLeavesTheJobWell(t *testing.T) {
	t.Parallel()
	require.Empty(t, inLab(t, "-n 2", "refused", sharedDir(t)).ends(0).err.String())
}

func TestASpawnWhoseContextEndsLeavesNoChild(t *testing.T) {
	t.Parallel()
	dir := sharedDir(t)
	require.Empty(t, xmpiRun(t, "-n 2 --init-timeout 1h", spawner, "cancel", dir+"/in-job").ends(0).err.String())
	require.Empty(t, alone(t, "cancel", dir+"/alone").ends(0).err.String())
}

func TestSpawnsLeaveNothingBehind(t *testing.T) {
	t.Parallel()
	j := inLab(t, "-n 1", "many")
	input, err := j.StdinPipe()
	require.NoError(t, err)
	agent := strings.Fields(j.start().awaitOutput("done", 1).out.String())[4]
	eventually(t, "the agent to close the files of 16 worlds", func() bool {
		files, err := os.ReadDir("/proc/" + agent + "/fd")
		require.NoError(t, err)
		return len(files) < 40
	})
	_, err = input.Write([]byte{0})
	require.NoError(t, err)
	j.ends(0)
}

func TestAChildsFailureIsNamed(t *testing.T) {
	t.Parallel()
	const named = "rank 2 (rank 1 of spawn 1) on host0 was killed by SIGKILL"
	inLab(t, "-n 1", "outlive", "die").ends(137, named)
	j := inLab(t, "-n 1 --keep-going", "outlive", "die").ends(0, named)
	require.Contains(t, j.out.String(), "true xmpi: rank 2 has failed: as rank 1 of spawn 1 on host0, it was killed by SIGKILL")
}

func TestChildrenEndWithWhoeverStartedThem(t *testing.T) {
	t.Parallel()
	for _, j := range []*job{xmpiRun(t, "-n 1", spawner, "outlive", "hang"), alone(t, "outlive", "hang")} {
		require.NoError(t, j.start().awaitOutput("spawned", 1).Process.Kill())
		j.ends(-1)
	}
}

func TestAProgramWithoutALauncherSpawns(t *testing.T) {
	t.Parallel()
	here, err := os.Hostname()
	require.NoError(t, err)
	require.Equal(t, []string{"child 0 " + here + " shm", "child 1 " + here + " shm", "parent 0 " + here + " shm shm"}, alone(t, "spawn", "-", "-").ends(0).lines())
	require.Contains(t, alone(t, "try", "no-such-program", "/").ends(0).out.String(), "executable file not found")
	alone(t, "outlive", "die").ends(2, "rank 1 on "+here+" was killed by SIGKILL", "the job of the spawned ranks has failed")

	j := alone(t, "try", "true", "/")
	j.Env = append(j.Env, "PATH=/nowhere")
	require.Contains(t, j.ends(0).out.String(), "needs it on the PATH")
}

func TestASpawnStartsAHostThatHadNoRank(t *testing.T) {
	s := newSite(t, lab.Config{Hosts: 3})
	want := []string{"child 0 host2 xdp", "child 1 host1 xdp", "parent 0 host0 xdp xdp"}
	require.Equal(t, want, linksOf(s.run("-n 1", spawner, "spawn", "host2", "host1").ends(0)))
}

func TestChildrenHaveNoMoreRightsThanTheirParent(t *testing.T) {
	t.Parallel()
	underSudo := func(scenario ...string) string {
		j := inLab(t, "-n 1", scenario...)
		j.Env = append(j.Env, "SUDO_UID=65534", "SUDO_GID=65534", "SUDO_USER=nobody")
		return j.ends(0).out.String()
	}
	require.Equal(t, "Uid:\t65534\t65534\t65534\t65534\nSigBlk:\t0000000000000000\nCapPrm:\t0000000000000000\n/usr yes a b;$c\n", underSudo("describe"))

	// What root could see there must not show in the error.
	private := filepath.Join(sharedDir(t), "private")
	require.NoError(t, os.MkdirAll(private+"/there", 0o700))
	for _, dir := range []string{"there", "missing"} {
		require.Contains(t, underSudo("try", "true", filepath.Join(private, dir)), "working directory: stat "+filepath.Join(private, dir)+": permission denied")
	}
	require.Contains(t, inLab(t, "-n 1", "drop").ends(0).out.String(), "no longer the job's user")
}

// serve starts a job that accepts, and returns its port.
func serve(j *job) (port string) {
	return regexp.MustCompile(`port (\S+)\n`).FindStringSubmatch(j.start().awaitOutput("\n", 1).out.String())[1]
}

func TestTwoJobsConnect(t *testing.T) {
	t.Parallel()
	hosts := labtest.New(t, lab.Config{Hosts: 2}).Hosts
	for _, options := range []string{"-n 2", "-n 2 --encrypt"} {
		server := xmpiRun(t, options, spawner, "serve", "service").on(hosts[0])
		client := xmpiRun(t, options, spawner, "connect", serve(server), "work").on(hosts[1])
		require.Equal(t, []string{"client 0 host1 xdp xdp", "client 1 host1 xdp xdp"}, linksOf(client.ends(0)))
		require.Equal(t, []string{"server 0 host0 xdp xdp", "server 1 host0 xdp xdp"}, linksOf(server.ends(0))[1:])
	}

	service := rand.Text()
	server := xmpiRun(t, "-n 2", spawner, "serve", service).on(hosts[0])
	serve(server)
	require.Equal(t, []string{"client 0 host0 shm shm"}, alone(t, "connect", service, "work").on(hosts[0]).ends(0).lines())
	server.ends(0)
}

func TestAPortAdmitsOnlyWhoHoldsItsName(t *testing.T) {
	t.Parallel()
	hosts := labtest.New(t, lab.Config{Hosts: 2}).Hosts
	server := xmpiRun(t, "-n 1 --encrypt", spawner, "serve", "service").on(hosts[0])
	port := serve(server)
	parts := strings.Split(port, "/")
	mistyped := strings.Join(slices.Concat(parts[:1], []string{rand.Text()}, parts[2:]), "/")
	for _, host := range hosts {
		require.Contains(t, alone(t, "connect", mistyped, "work").on(host).ends(0).out.String(), "true xmpi: no connection through the port")
	}
	// The server is still waiting, and will not send in the clear.
	const refusal = "only some of the jobs were given --encrypt"
	require.Contains(t, alone(t, "connect", port, "work").on(hosts[1]).ends(0).out.String(), refusal)
	require.Contains(t, server.ends(0).out.String(), refusal)
}

func TestAJobHearsThatTheOtherHasFailed(t *testing.T) {
	t.Parallel()
	hosts := labtest.New(t, lab.Config{Hosts: 2}).Hosts
	for _, host := range hosts {
		server := xmpiRun(t, "-n 2", spawner, "serve", "service").on(hosts[0])
		xmpiRun(t, "-n 1", spawner, "connect", serve(server), "die").on(host).ends(9)
		require.Equal(t, 2, strings.Count(server.ends(0).out.String(), "true xmpi: rank 2 has failed: it is rank 0 of another job"), "%s", &server.out)
	}
}

func TestProcessesJoinThroughASocket(t *testing.T) {
	t.Parallel()
	hosts := labtest.New(t, lab.Config{Hosts: 2}).Hosts
	a, b, err := rpc.Pair()
	require.NoError(t, err)
	defer rpc.CloseAll([]*os.File{a, b})
	first, second := alone(t, "join", "first").on(hosts[0]), alone(t, "join", "second").on(hosts[1])
	first.ExtraFiles, second.ExtraFiles = []*os.File{a}, []*os.File{b}
	first.start()
	require.Equal(t, []string{"second 0 host1 xdp"}, linksOf(second.ends(0)))
	require.Equal(t, []string{"first 0 host0 xdp"}, linksOf(first.ends(0)))
}
