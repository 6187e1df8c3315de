package boot

import (
	"errors"
	"fmt"
	"os"
	"strconv"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/agent"
	"github.com/xmpi-go/xmpi/internal/pmi"
	"github.com/xmpi-go/xmpi/internal/rpc"
)

// findLauncher returns this rank's PMI socket, or nil if the process is a job of its own. It takes
// the launcher's variables out of the environment, so that children are not mistaken for the rank.
func (j *Job) findLauncher() (*os.File, error) {
	ticket, descriptor := os.Getenv(agent.EnvTicket), os.Getenv(pmi.EnvFD)
	if ticket == "" && descriptor == "" {
		return nil, otherLauncher()
	}
	rank, rankErr := strconv.Atoi(os.Getenv(pmi.EnvRank))
	size, sizeErr := strconv.Atoi(os.Getenv(pmi.EnvSize))
	if rankErr != nil || sizeErr != nil || rank < 0 || rank >= size {
		return nil, fmt.Errorf("%w: %s=%q and %s=%q are not a rank and a size", ErrLauncher, pmi.EnvRank, os.Getenv(pmi.EnvRank), pmi.EnvSize, os.Getenv(pmi.EnvSize))
	}
	j.Rank, j.Size, j.foreign = rank, size, ticket == ""
	if err := errors.Join(os.Unsetenv(agent.EnvTicket), os.Unsetenv(pmi.EnvFD), j.readSetup()); err != nil {
		return nil, err
	}
	if !j.foreign {
		// The inherited descriptor is for other MPI libraries: a wrapper may have closed it.
		return j.greetAgent(ticket)
	}
	fd, err := strconv.Atoi(descriptor)
	if err == nil {
		_, err = unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_TYPE)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %s=%s is not an open socket; did a wrapper close it?", ErrLauncher, pmi.EnvFD, descriptor)
	}
	return os.NewFile(uintptr(fd), pmi.EnvFD), nil
}

// otherLauncher refuses to be one of many jobs of one rank, which is never what the user meant.
func otherLauncher() error {
	if os.Getenv(pmi.EnvSize) != "" { // A child of a rank.
		return nil
	}
	for _, launcher := range []struct{ size, remedy string }{
		{"OMPI_COMM_WORLD_SIZE", "Open MPI's mpirun does not speak PMI-1; use xmpi-run"},
		{"SLURM_STEP_NUM_TASKS", "srun offers no PMI-1 here; add --mpi=pmi2"},
	} {
		if size, _ := strconv.Atoi(os.Getenv(launcher.size)); size > 1 {
			return fmt.Errorf("%w: %s, or unset %s to run one rank alone", ErrLauncher, launcher.remedy, launcher.size)
		}
	}
	return nil
}

// greetAgent returns the PMI socket that the agent holds for this rank, if it holds one.
func (j *Job) greetAgent(ticket string) (*os.File, error) {
	conn, greeting, err := agent.Dial(ticket, j.Rank)
	if err != nil {
		return nil, err
	}
	agent.Query.Handle(conn, func(rpc.None) (string, error) {
		switch describe := j.describe.Load(); {
		case describe == nil:
			return "the other ranks, in Init", nil
		case j.inBarrier.Load():
			return "the other ranks, in Finalize", nil
		default:
			return (*describe)(), nil
		}
	})
	go conn.Serve()
	welcome, files, err := agent.Hello.CallFiles(conn, greeting)
	if err != nil || welcome.Child {
		conn.Close()
		return nil, err
	}
	j.setup.Encrypt = j.setup.Encrypt || welcome.Encrypt
	if j.agent = conn; len(files) == 0 {
		return nil, nil
	}
	return files[0], nil
}
