package daemon

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/xmpi-go/xmpi/internal/bootstrap/pmi"
	"github.com/xmpi-go/xmpi/internal/cli/install"
	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
)

// spawn starts the local-th of a world's ranks on this host.
func (d *daemon) spawn(w *world, rank, local, locals int) error {
	pmiSocket, err := w.servePMI(rank)
	if err != nil {
		return err
	}
	defer pmiSocket.Close()
	program := w.Programs[w.programOf(rank)]
	cmd := &exec.Cmd{
		Args: program.Args, Dir: string(program.Dir), ExtraFiles: []*os.File{pmiSocket},
		SysProcAttr: &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL, Credential: d.spec.User.Credential()},
	}
	variables := []string{
		agent.EnvTicket + "=" + w.agent.Ticket(),
		pmi.EnvFD + "=3",
		pmi.EnvRank + "=" + strconv.Itoa(rank),
		pmi.EnvSize + "=" + strconv.Itoa(len(w.Hosts)),
		"MPI_LOCALRANKID=" + strconv.Itoa(local),
		"MPI_LOCALNRANKS=" + strconv.Itoa(locals),
	}
	// A rank may have named these files, and must learn of them only what it could itself.
	if err := d.spec.User.Do(func() error { return resolve(cmd, program, variables) }); err != nil {
		return err
	}

	theirs, err := d.connect(cmd, w.First+rank)
	defer rpc.CloseAll(theirs)
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return &exec.Error{Name: cmd.Path, Err: cmp.Or(errors.Unwrap(err), err)}
	}
	d.running[cmd.Process.Pid] = w.First + rank
	return cmd.Process.Release() // The loop reaps it.
}

// resolve settles a command's directory, file and environment.
func resolve(cmd *exec.Cmd, program Program, variables []string) (err error) {
	if _, err := os.Stat(cmd.Dir); err != nil {
		if !program.DirOptional {
			return fmt.Errorf("working directory: %w", err)
		}
		cmd.Dir, err = os.Getwd()
		if err != nil {
			return err
		}
	}
	cmd.Env = slices.Concat(os.Environ(), []string(program.Env), []string{"PWD=" + cmd.Dir}, variables)
	cmd.Path, err = find(cmd, program.Path)
	if err != nil {
		return err
	}
	if !filepath.IsAbs(cmd.Path) {
		cmd.Path = cmd.Dir + "/" + cmd.Path // Join would resolve ".." without following links.
	}
	// The library is this host's own, which need not be where the launcher's is.
	cmd.Env, err = install.Preload(cmd.Path, cmd.Env)
	return err
}

// find looks for the program in some directories, on the rank's own PATH and then, as mpirun does, in its directory.
// exec.LookPath would use this process's.
func find(cmd *exec.Cmd, first []string) (string, error) {
	name := cmd.Args[0]
	if strings.Contains(name, "/") {
		return name, nil
	}
	var path string
	for _, variable := range cmd.Env {
		if value, ok := strings.CutPrefix(variable, "PATH="); ok {
			path = value
		}
	}
	for _, dir := range slices.Concat(first, filepath.SplitList(cmp.Or(path, "/usr/bin:/bin")), []string{"."}) {
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(cmd.Dir, dir)
		}
		if found, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return found, nil
		}
	}
	return "", &exec.Error{Name: name, Err: exec.ErrNotFound}
}
