package launch

import (
	"errors"
	"io"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/shepherd"
)

const (
	inputChunk     = 256 << 10
	foregroundPoll = 200 * time.Millisecond
)

// forwardInput copies standard input to rank 0, no faster than it reads.
func (j *job) forwardInput(to *host) {
	buffer := make([]byte, inputChunk)
	for {
		j.inputRoom <- struct{}{}
		awaitInput()
		n, err := os.Stdin.Read(buffer)
		to.send(shepherd.Input{Data: append([]byte(nil), buffer[:n]...)})
		if err == nil {
			continue
		}
		// nohup leaves a standard input that cannot be read. Any other error has cut the data short.
		if !errors.Is(err, io.EOF) && !errors.Is(err, syscall.EBADF) {
			j.timers <- func() { j.fail(StatusLauncher, "cannot read the job's input: "+err.Error()) }
		}
		return
	}
}

// awaitInput keeps a job in the background from reading its terminal, which would stop it.
func awaitInput() {
	for {
		_, _ = unix.Poll([]unix.PollFd{{Fd: 0, Events: unix.POLLIN}}, -1) // The read reports errors.
		if group, err := unix.IoctlGetUint32(0, unix.TIOCGPGRP); err != nil || int(group) == unix.Getpgrp() {
			return
		}
		time.Sleep(foregroundPoll)
	}
}
