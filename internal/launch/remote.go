package launch

import (
	_ "embed"
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"syscall"

	"github.com/kballard/go-shellquote"

	"github.com/xmpi-go/xmpi/internal/cli/version"
	"github.com/xmpi-go/xmpi/internal/host/daemon"
	"github.com/xmpi-go/xmpi/internal/host/proc"
	"github.com/xmpi-go/xmpi/internal/launch/hostfile"
)

// copyRequest is the line by which bootstrap asks for this program.
const copyRequest = "xmpi-send-copy"

//go:embed bootstrap.sh
var bootstrap string

const srun = "srun"

// defaultSSH never prompts, since many hosts would prompt at once.
var defaultSSH = []string{"ssh", "-T", "-x", "-o", "BatchMode=yes"}

// remoteShell returns the command that runs one more argument in a shell on a host, or nil if the
// host is this machine.
func (j *job) remoteShell(where hostfile.Host, here string) []string {
	allocated := slices.ContainsFunc(j.layout.allocated, func(node hostfile.Host) bool { return node.Name == where.Name })
	switch {
	case allocated && j.options.SSH == nil:
		return []string{
			srun, "--nodes=1", "--ntasks=1", "--ntasks-per-node=1", "--nodelist=" + where.Name, "--overlap", "--whole",
			"--export=ALL", "--cpu-bind=none", "--mpi=none", "--unbuffered", "--quiet", "--job-name=" + daemon.DaemonName, "sh", "-c",
		}
	case where.Name == here && where.User == "":
		return nil
	case j.options.SSH != nil:
		return append(slices.Clone(j.options.SSH), where.Destination())
	}
	return append(slices.Clone(defaultSSH), where.Destination())
}

// runThrough gives the shell no terminal: it must not prompt, nor get the user's Ctrl-C.
func (h *host) runThrough(shell []string, user *proc.User, command string) {
	h.command = func() *exec.Cmd {
		cmd := exec.Command(shell[0], append(shell[1:], command)...)
		cmd.Env = user.Environ()
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGTERM, Credential: user.Credential()}
		return cmd
	}
}

// remoteCommand returns the command line that runs bootstrap. The login shell that reads it may be
// csh or fish, so all that needs quoting travels in base64.
func remoteCommand(name string) (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	self, err := os.Stat("/proc/self/exe")
	if err != nil {
		return "", err
	}
	machine := map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[runtime.GOARCH]
	script := shellquote.Join("set", "--", path, version.String(), strconv.FormatInt(self.Size(), 10), machine, name)
	return fmt.Sprintf(`exec sh -c 'eval "$(echo %s | base64 -d)"'`, base64.StdEncoding.EncodeToString([]byte(script+"\n"+bootstrap))), nil
}
