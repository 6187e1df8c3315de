package proc

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func TestSweepLetsTheHelperEndByItself(t *testing.T) {
	path := filepath.Join(t.TempDir(), helperName)
	require.NoError(t, os.Symlink("/bin/sh", path))
	helper, rank := exec.Command(path, "-c", "echo; read line; exit 7"), exec.Command("sleep", "100")
	helper.Args[0] = "sh"
	input, err := helper.StdinPipe()
	require.NoError(t, err)
	output, err := helper.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, helper.Start())
	_, err = output.Read(make([]byte, 1))
	require.NoError(t, err)
	require.NoError(t, rank.Start())

	ends := map[int]unix.WaitStatus{}
	Sweep(func(pid int, status unix.WaitStatus) {
		ends[pid] = status
		input.Close()
	})
	require.Equal(t, unix.SIGKILL, ends[rank.Process.Pid].Signal())
	require.Equal(t, 7, ends[helper.Process.Pid].ExitStatus())
}
