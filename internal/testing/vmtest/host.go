package vmtest

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// Host is one of a guest's two. Its methods are for use within the guest.
type Host struct {
	Name string
	Addr string // on eth0 at first, in a subnet of 24 bits
}

// Hosts are those that init.sh makes.
var Hosts = [2]Host{{"host0", "10.0.0.1"}, {"host1", "10.0.0.2"}}

// Command returns a shell's command that runs on the host.
func (h Host) Command(format string, args ...any) *exec.Cmd {
	return exec.Command("rsh", h.Name, "set -e; "+fmt.Sprintf(format, args...))
}

// Run returns the output of a Command, which must succeed.
func (h Host) Run(t *testing.T, format string, args ...any) string {
	t.Helper()
	cmd := h.Command(format, args...)
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s: %s", cmd, output)
	return strings.TrimSpace(string(output))
}

// Do runs f on a thread inside the host, so that the sockets it opens are the host's.
func (h Host) Do(f func() error) error {
	namespace, err := os.Open("/run/netns/" + h.Name)
	if err != nil {
		return err
	}
	defer namespace.Close()
	result := make(chan error)
	go func() {
		runtime.LockOSThread() // and never unlocked, so that nothing else runs there
		err := unix.Setns(int(namespace.Fd()), unix.CLONE_NEWNET)
		if err == nil {
			err = f()
		}
		result <- err
	}()
	return <-result
}
