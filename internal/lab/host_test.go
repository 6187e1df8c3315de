package lab_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/vishvananda/netlink"

	"github.com/xmpi-go/xmpi/internal/lab"
	"github.com/xmpi-go/xmpi/internal/lab/labtest"
)

func TestDoNestsAndSurvivesGoexit(t *testing.T) {
	machine, err := os.Hostname()
	require.NoError(t, err)
	host := labtest.New(t, lab.Config{}).Hosts[1]

	require.Error(t, host.Do(func() error { runtime.Goexit(); return nil }))
	var name string
	require.NoError(t, host.Do(func() error {
		return host.Do(func() (err error) { name, err = os.Hostname(); return err })
	}))
	require.Equal(t, "host1", name)

	name, err = os.Hostname()
	require.NoError(t, err)
	require.Equal(t, machine, name)
}

func TestProcessLivesOnItsHostUntilClose(t *testing.T) {
	l := labtest.New(t, lab.Config{})
	cmd := exec.Command("sh", "-c", "uname -n; exec sleep 60")
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, l.Hosts[1].Start(cmd))
	name, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	require.Equal(t, "host1\n", name)

	require.NoError(t, l.Close())
	require.EqualError(t, cmd.Wait(), "signal: killed")
	require.ErrorIs(t, l.Hosts[1].Start(exec.Command("true")), lab.ErrClosed)
}

// watchNamespace returns whether the network namespace at path still exists.
// It asks an observer host, whose number for the namespace does not hold it.
func watchNamespace(t *testing.T, path string) (exists func() bool) {
	observer := labtest.New(t, lab.Config{}).Hosts[0]
	file, err := os.Open(path)
	require.NoError(t, err)
	defer file.Close()
	const id = 77
	require.NoError(t, observer.Do(func() error { return netlink.SetNetNsIdByFd(int(file.Fd()), id) }))

	// The number is free again only once the namespace is gone.
	return func() bool {
		return observer.Do(func() error { return netlink.SetNetNsIdByPid(os.Getpid(), id) }) != nil
	}
}

func TestLabWithoutPrivilegeNamesTheRemedy(t *testing.T) {
	if os.Getenv(childVariable) != "" {
		const nobody = 65534
		require.NoError(t, syscall.Setuid(nobody))
		_, err := lab.New(lab.Config{})
		fmt.Println(errors.Is(err, lab.ErrPrivilege), err)
		return
	}
	labtest.Require(t)
	out, _ := thisTestAsChild(t).Output()
	require.Contains(t, string(out), "true the lab needs privilege: run with sudo")
}

func thisTestAsChild(t *testing.T) *exec.Cmd {
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), childVariable+"=1")
	return child
}

const childVariable = "XMPI_LAB_TEST_CHILD"

func TestNothingOutlivesTheLab(t *testing.T) {
	if os.Getenv(childVariable) != "" {
		holdLab(t)
		return
	}
	labtest.Require(t)
	for _, kill := range []bool{false, true} {
		child := thisTestAsChild(t)
		stdin, err := child.StdinPipe()
		require.NoError(t, err)
		stdout, err := child.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, child.Start())
		t.Cleanup(func() { _ = child.Process.Kill(); _ = child.Wait() })
		path, err := bufio.NewReader(stdout).ReadString('\n')
		require.NoError(t, err)

		exists := watchNamespace(t, strings.TrimSpace(path))
		require.True(t, exists())
		if kill {
			require.NoError(t, child.Process.Signal(syscall.SIGKILL))
		} else {
			_, err = fmt.Fprintln(stdin)
			require.NoError(t, err)
		}
		eventually(t, "the host is gone", func() bool { return !exists() })
	}
}

// holdLab runs a process on a host and prints the path of its namespace. It
// closes the lab at the first line of input, and returns at the end of input.
func holdLab(t *testing.T) {
	l := labtest.New(t, lab.Config{Hosts: 3})
	sleeper := exec.Command("sleep", "60")
	require.NoError(t, l.Hosts[0].Start(sleeper))
	fmt.Printf("/proc/%d/ns/net\n", sleeper.Process.Pid)

	_, _ = fmt.Scanln()
	require.NoError(t, l.Close())
	_, _ = io.Copy(io.Discard, os.Stdin)
}
