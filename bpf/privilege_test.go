package bpf_test

import (
	"os/exec"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/bpf"
	"github.com/xmpi-go/xmpi/internal/lab"
	"github.com/xmpi-go/xmpi/internal/lab/labtest"
)

func TestARefusalNamesItsCause(t *testing.T) {
	host := labtest.New(t, lab.Config{}).Hosts[0]
	root := []syscall.SysProcIDMap{{Size: 1}}
	for cause, j := range map[string]*job{
		"root lacks CAP_BPF here":         startJob(t, host, nil, 1<<unix.CAP_SYS_ADMIN|1<<unix.CAP_BPF),
		"root lacks CAP_PERFMON here":     startJob(t, host, nil, 1<<unix.CAP_SYS_ADMIN|1<<unix.CAP_PERFMON),
		"this process lacks CAP_PERFMON;": startJob(t, host, asGrant(), 1<<unix.CAP_PERFMON),
		"in a user namespace":             startJob(t, host, &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWUSER, UidMappings: root, GidMappings: root}, 0),
	} {
		require.Contains(t, j.said, cause)
	}
}

func TestNoChildInheritsARaisedMemlockLimit(t *testing.T) {
	var before, raised unix.Rlimit
	require.NoError(t, unix.Getrlimit(unix.RLIMIT_MEMLOCK, &before))
	require.NoError(t, unix.Setrlimit(unix.RLIMIT_MEMLOCK, &unix.Rlimit{Cur: 32 << 10, Max: before.Max}))
	defer unix.Setrlimit(unix.RLIMIT_MEMLOCK, &before) //nolint:errcheck // The test is over.

	done := make(chan struct{})
	defer func() { done <- struct{}{} }()
	restore := bpf.RaiseMemlock()
	err := unix.Getrlimit(unix.RLIMIT_MEMLOCK, &raised)
	go func() {
		for ; ; restore = bpf.RaiseMemlock() {
			restore()
			select {
			case <-done:
				return
			default:
			}
		}
	}()
	require.NoError(t, err)
	require.GreaterOrEqual(t, raised.Cur, before.Max)
	for range 50 {
		limit, err := exec.Command("sh", "-c", "ulimit -l").Output()
		require.NoError(t, err)
		require.Equal(t, "32\n", string(limit))
	}
}
