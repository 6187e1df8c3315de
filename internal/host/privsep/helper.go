package privsep

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/cli/version"
	"github.com/xmpi-go/xmpi/internal/host/proc"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
)

const (
	helperName = "xmpi-grant"
	// helperTimeout bounds the helper's start and end: sudo may hang on a name service.
	helperTimeout = 5 * time.Second
)

// helperBroker passes each request to a privileged child.
type helperBroker struct {
	conn *rpc.Conn
	cmd  *exec.Cmd
}

// Privileged returns a Broker with the first of these that works: this process if it is root's,
// xmpi-grant with file capabilities, xmpi-grant under sudo -n, and the program self under sudo -n.
// If none does, the Broker gives UDP sockets only, and says why.
func Privileged(self string) Broker {
	if os.Geteuid() == 0 {
		return Local()
	}
	if self == "" {
		return &localBroker{unprivileged: fmt.Errorf("%w; start the program through xmpi-exec", ErrPrivilege)}
	}
	h, _, err := firstHelper(self)
	if err != nil {
		return &localBroker{unprivileged: fmt.Errorf("%w (%w); xmpi-doctor prints the command that grants it, and --link udp does without", ErrPrivilege, err)}
	}
	return h
}

// firstHelper returns the first that starts, with its command line; or else each distinct reason, on one line.
func firstHelper(self string) (*helperBroker, []string, error) {
	var reasons []string
	for _, command := range helperCommands(self) {
		h, err := startHelper(command)
		if err == nil {
			return h, command, nil
		}
		reason := err.Error()
		if errors.Is(err, exec.ErrNotFound) {
			reason = command[0] + " is not installed"
		}
		reasons = append(reasons, reason)
	}
	return nil, nil, errors.New(strings.Join(slices.Compact(reasons), "; "))
}

func helperCommands(self string) (commands [][]string) {
	resolved, _ := filepath.EvalSymlinks(self) // A copy that xmpi-run sent has no path, and nothing beside it.
	for _, name := range []string{filepath.Join(filepath.Dir(cmp.Or(resolved, self)), helperName), helperName} {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		if _, err := unix.Getxattr(path, "security.capability", nil); err == nil {
			commands = append(commands, []string{path})
		}
		commands = append(commands, []string{"sudo", "-n", path})
		break
	}
	return append(commands, []string{"sudo", "-n", self, Role})
}

func startHelper(command []string) (*helperBroker, error) {
	ours, theirs, err := rpc.Pair()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	socket, err := rpc.Socket(ours)
	if err != nil {
		return nil, err
	}
	var stderr proc.Tail
	h := &helperBroker{conn: rpc.New(socket), cmd: exec.Command(command[0], command[1:]...)}
	h.cmd.Stdin, h.cmd.Stderr, h.cmd.WaitDelay = theirs, &stderr, time.Second
	h.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // Signals for the job are not for it.
	if err := h.cmd.Start(); err != nil {
		return nil, errors.Join(err, h.conn.Close())
	}
	theirs.Close()
	go h.conn.Serve()

	timeout := time.AfterFunc(helperTimeout, func() { h.conn.Close() })
	defer timeout.Stop()
	release, err := callHello.Call(h.conn, rpc.None{})
	if err == nil && release == version.Release() {
		return h, nil
	}
	h.Close()
	if err == nil {
		return nil, fmt.Errorf("%s is version %s, and must be %s", command[len(command)-1], release, version.Release())
	}
	return nil, errors.New(cmp.Or(stderr.String(), command[0]+" did not answer"))
}

func (h *helperBroker) OpenSockets(request Request) ([]Sockets, []*os.File, error) {
	if err := request.checkFiles(0); err != nil {
		return nil, nil, err
	}
	return callOpenSockets.CallFiles(h.conn, request)
}

// Close returns once the helper has detached its programs, so that the next job finds none.
func (h *helperBroker) Close() {
	h.conn.Close()
	exited := make(chan struct{})
	go func() {
		_ = h.cmd.Wait() // A daemon's loop may have reaped it first.
		close(exited)
	}()
	select {
	case <-exited:
	case <-time.After(helperTimeout):
	}
}
