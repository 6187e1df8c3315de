package daemon

import (
	"errors"
	"os"
	"os/exec"

	"github.com/xmpi-go/xmpi/internal/host/rpc"
)

const (
	// chunkSize is what a pipe holds by default. Output is acknowledged only once in so many bytes: the
	// ranks have all the cores, so each message to or from here stops one, and with it the job.
	chunkSize = 64 << 10
	// leastCharge bounds the number of short messages that the launcher has to hold.
	leastCharge = 1 << 10
)

// connect gives a job rank its standard streams, and returns the ends to close once it has started.
func (d *daemon) connect(cmd *exec.Cmd, rank int) (theirs []*os.File, err error) {
	if rank == 0 {
		r, w, err := d.pipe()
		if err != nil {
			return nil, err
		}
		cmd.Stdin, theirs = r, append(theirs, r)
		go d.forwardInput(w)
	}
	for _, fd := range []int{1, 2} {
		r, w, err := d.pipe()
		if err != nil {
			return theirs, err
		}
		theirs = append(theirs, w)
		source, acked := Source{rank, fd}, make(chan struct{}, 1)
		d.acked[source] = acked
		d.forwarders.Go(func() { d.forwardOutput(r, source, acked) })
	}
	cmd.Stdout, cmd.Stderr = theirs[len(theirs)-2], theirs[len(theirs)-1]
	return theirs, nil
}

// pipe returns a pipe that belongs to the ranks' user, who could not open /dev/stdout otherwise.
func (d *daemon) pipe() (r, w *os.File, err error) {
	if r, w, err = os.Pipe(); err != nil || d.spec.User == nil {
		return r, w, err
	}
	if err := r.Chown(d.spec.User.UID, d.spec.User.GID); err != nil {
		return nil, nil, errors.Join(err, r.Close(), w.Close())
	}
	return r, w, nil
}

func (d *daemon) forwardOutput(pipe *os.File, source Source, acked <-chan struct{}) {
	defer pipe.Close()
	for buffer, unacked := make([]byte, chunkSize), 0; ; {
		n, _ := pipe.Read(buffer) // A pipe's only error is its end.
		unacked += max(n, leastCharge)
		d.launcher.Send(Output{source, unacked >= chunkSize, rpc.Payload{Data: buffer[:n]}})
		if n == 0 {
			return
		}
		if unacked >= chunkSize {
			<-acked
			unacked = 0
		}
	}
}

// forwardInput stops taking input when rank 0 does, so that the launcher stops reading it.
func (d *daemon) forwardInput(pipe *os.File) {
	defer pipe.Close()
	for data := range d.input {
		if _, err := pipe.Write(data); err != nil || len(data) == 0 {
			return
		}
		d.launcher.Send(InputAck{})
	}
}
