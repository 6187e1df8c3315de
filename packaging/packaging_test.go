// Package packaging tests the ways to install xmpi. Each runs as root in a mount namespace of its
// own, where all that it could change is an overlay, and the checkout is out of sight.
package packaging

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/lab/labtest"
	"github.com/xmpi-go/xmpi/internal/testing/exectest"
)

func TestInstalling(t *testing.T) {
	if testing.Short() {
		t.Skip("builds everything")
	}
	labtest.Require(t)
	exectest.Need(t, "git")
	work, err := os.MkdirTemp("", "xmpi-packaging-")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(work)) })
	require.NoError(t, os.Chmod(work, 0o755))
	checkout, err := filepath.Abs("..")
	require.NoError(t, err)

	step := func(t *testing.T, name string, env ...string) {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), "bash", "testdata/steps.sh", name, checkout, work)
		cmd.Env = append(os.Environ(), env...)
		cmd.SysProcAttr = &syscall.SysProcAttr{Unshareflags: syscall.CLONE_NEWNS}
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", out)
	}
	step(t, "publish")
	t.Run("go install", func(t *testing.T) {
		t.Parallel()
		step(t, "go_install")
	})
	t.Run("make", func(t *testing.T) {
		t.Parallel()
		exectest.Need(t, "pkg-config", "dpkg-deb")
		step(t, "from_git")
		t.Run("deb", func(t *testing.T) {
			exectest.Need(t, "ip", "setcap", "setpriv", "sudo")
			step(t, "from_deb")
		})
		t.Run("tarball", func(t *testing.T) { step(t, "from_tarball") })
		t.Run("symbol versions", func(t *testing.T) { step(t, "symbol_versions") })
		t.Run("glibc 2.28", func(t *testing.T) { step(t, "on_old_glibc", "SYSROOT="+exectest.OldGlibc(t, checkout)) })
	})
}
