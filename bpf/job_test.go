package bpf_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/bpf"
	"github.com/xmpi-go/xmpi/internal/lab"
)

// envJob makes the test binary a job. Its value is the mask of the capabilities that the job drops.
const envJob = "XMPI_TEST_BPF_JOB"

func TestMain(m *testing.M) {
	dropped, err := strconv.ParseUint(os.Getenv(envJob), 10, 64)
	if err != nil {
		os.Exit(m.Run())
	}
	if err := runJob(dropped); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

// runJob attaches a filter to eth0 and prints its program's id. It detaches it when its input ends.
func runJob(dropped uint64) error {
	runtime.LockOSThread()
	header, sets := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, [2]unix.CapUserData{}
	if err := unix.Capget(&header, &sets[0]); err != nil {
		return err
	}
	sets[0].Effective &^= uint32(dropped)
	sets[1].Effective &^= uint32(dropped >> 32)
	if err := unix.Capset(&header, &sets[0]); err != nil {
		return err
	}
	ingress, err := attachFilter()
	if err != nil {
		return err
	}
	info, err := ingress.Program().Info()
	if err != nil {
		return err
	}
	id, _ := info.ID()
	fmt.Println(id)
	_, err = io.Copy(io.Discard, os.Stdin)
	return errors.Join(err, ingress.Close())
}

func attachFilter() (*bpf.Ingress, error) {
	segments, err := bpf.NewSegments()
	if err != nil {
		return nil, err
	}
	defer segments.Close()
	ingress, err := bpf.LoadIngress(segments)
	if err != nil {
		return nil, err
	}
	device, err := net.InterfaceByName("eth0")
	if err != nil {
		return nil, err
	}
	return ingress, ingress.AttachFilter(device.Index)
}

// asGrant is a user with the capabilities that docs/cluster.md gives xmpi-grant.
func asGrant() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{
		Credential:  &syscall.Credential{Uid: 65534, Gid: 65534},
		AmbientCaps: []uintptr{unix.CAP_NET_ADMIN, unix.CAP_NET_RAW, unix.CAP_BPF, unix.CAP_PERFMON, unix.CAP_IPC_LOCK},
	}
}

type job struct {
	*exec.Cmd
	input io.Closer
	said  string // its program's id, or its error
}

func startJob(t *testing.T, host *lab.Host, as *syscall.SysProcAttr, dropped uint64) *job {
	j := &job{Cmd: exec.Command("/proc/self/exe")}
	j.Env, j.SysProcAttr = append(os.Environ(), fmt.Sprint(envJob, "=", dropped)), as
	var err error
	j.input, err = j.StdinPipe()
	require.NoError(t, err)
	output, err := j.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, host.Start(j.Cmd))
	t.Cleanup(j.kill)
	line, err := bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err)
	j.said = strings.TrimSpace(line)
	return j
}

func (j *job) kill() {
	_ = j.Process.Kill() // It may have ended.
	_ = j.Wait()
}

func (j *job) end() error { return errors.Join(j.input.Close(), j.Wait()) }
