package boot

import (
	"encoding/json"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/agent"
)

// readSetup takes the options that xmpi-exec was given, if it started this rank.
func (j *Job) readSetup() error {
	if setup := os.Getenv(agent.EnvSetup); setup != "" {
		if err := json.Unmarshal([]byte(setup), &j.setup); err != nil {
			return fmt.Errorf("%w: %s: %w", ErrLauncher, agent.EnvSetup, err)
		}
	}
	return nil
}

// hostAgent runs the host's agent in this process, since srun and mpiexec start nothing but ranks.
func (j *Job) hostAgent() (err error) {
	config := agent.Config{Setup: j.setup, Ranks: j.Neighbours(), UID: os.Getuid()}
	if config.Name, err = os.Hostname(); err != nil {
		return err
	}
	j.warden = newWarden(j, config.PeerTimeout)
	config.Observer = j.warden
	if j.hosted, err = agent.Start(config); err != nil {
		return err
	}
	if _, err := j.greetAgent(j.hosted.Ticket()); err != nil {
		return err
	}
	return j.pmi.Put(numbered("agent", j.Hosts[j.Rank]), j.hosted.Ticket())
}

func (j *Job) joinHostedAgent() error {
	var ticket string
	if err := j.pmi.Get(numbered("agent", j.Hosts[j.Rank]), &ticket); err != nil {
		return err
	}
	_, err := j.greetAgent(ticket)
	return err
}

// awaitOutput gives the launcher a second to empty the rank's pipes: mpiexec drops what it has not
// read when the job is aborted, the reason included.
func awaitOutput() {
	start := time.Now()
	for _, fd := range []int{unix.Stdout, unix.Stderr} {
		for time.Since(start) < time.Second {
			if unread, err := unix.IoctlGetUint32(fd, unix.TIOCINQ); err != nil || unread == 0 {
				break
			}
			time.Sleep(time.Millisecond)
		}
	}
}
