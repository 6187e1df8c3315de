package launch

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"time"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/daemon"
	"github.com/xmpi-go/xmpi/internal/trace/journal"
	"github.com/xmpi-go/xmpi/internal/trace/pcapng"
	"github.com/xmpi-go/xmpi/internal/trace/timeline"
	"github.com/xmpi-go/xmpi/proto"
)

// Records names the files that the ranks' journals go to.
type Records struct{ Trace, Pcap string }

func (r *Records) register(f *flag.FlagSet) {
	f.StringVar(&r.Trace, "trace", "", "write a timeline of every request to `FILE`, for Perfetto")
	f.StringVar(&r.Pcap, "pcap", "", "write every frame between hosts to `FILE`, for Wireshark")
}

func (r *Records) recording() agent.Recording {
	return agent.Recording{Requests: r.Trace != "", Frames: r.Pcap != ""}
}

// recorder turns journals into files, on a goroutine of its own so that a slow disk holds up the
// ranks but not the job's loop.
type recorder struct {
	timeline *timeline.Writer // nil unless wanted, as is capture
	capture  *pcapng.Writer
	files    []*os.File
	current  batch

	batches chan batch // has room for one from each rank of the first world; more hold up the loop
	done    chan error
}

type batch struct {
	daemon.Recorded
	from  *host
	name  string // of the rank
	first int    // the first job rank of its world
	hosts []int  // of all job ranks so far
}

// openRecords creates the files before the job starts, so that no run is lost to a bad path.
func (j *job) openRecords() error {
	r := &j.recorder
	if path := j.options.Trace; path != "" {
		file, err := r.create(path, 0o666)
		if err != nil {
			return fmt.Errorf("--trace: %w", err)
		}
		r.timeline = timeline.New(file, time.Now(), len(j.ranks), func(int) string { return r.current.name })
	}
	if path := j.options.Pcap; path != "" {
		file, err := r.create(path, 0o600) // Frames hold the job's key and the application's data.
		if err == nil {
			r.capture, err = pcapng.New(file, j.layout.hostOf)
		}
		if err != nil {
			return fmt.Errorf("--pcap: %w", err)
		}
	}
	r.batches, r.done = make(chan batch, len(j.ranks)), make(chan error, 1)
	go r.run()
	return nil
}

func (r *recorder) create(path string, mode os.FileMode) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return nil, err
	}
	r.files = append(r.files, file)
	if len(r.files) > 1 && sameFile(r.files[0], file) {
		return nil, errors.New("--trace writes to the same file")
	}
	return file, nil
}

// run goes on taking batches after an error: the job's results matter more than its record.
func (r *recorder) run() {
	var err error
	for b := range r.batches {
		r.current = b
		if err == nil && r.capture != nil {
			err = r.capture.Grow(b.hosts)
		}
		if err == nil {
			err = cmp.Or(journal.Visit(b.Data, rankRecorder{r, b.Source.Rank}), r.flush())
		}
		b.from.send(daemon.OutputAck{Source: b.Source})
	}
	if r.timeline != nil {
		err = cmp.Or(err, r.timeline.Close())
	}
	err = cmp.Or(err, r.flush())
	for _, file := range r.files {
		err = cmp.Or(err, file.Close())
	}
	r.done <- err
}

func (r *recorder) flush() (err error) {
	if r.timeline != nil {
		err = r.timeline.Flush()
	}
	if r.capture != nil {
		err = cmp.Or(err, r.capture.Flush())
	}
	return err
}

// closeRecords follows the last message of the last host.
func (j *job) closeRecords(signals <-chan os.Signal) {
	close(j.recorder.batches)
	j.await(signals, func() {
		if err := <-j.recorder.done; err != nil {
			j.timers <- func() { j.recordFailure(StatusLauncher, "cannot keep the job's trace or capture: "+err.Error()) }
		}
	})
}

// rankRecorder is the journal.Visitor of one rank.
type rankRecorder struct {
	*recorder
	rank int
}

func (r rankRecorder) Request(at time.Time, event core.TraceEvent) error {
	if r.timeline == nil {
		return journal.ErrCorrupt
	}
	r.timeline.Add(r.rank, at, event)
	return nil
}

func (r rankRecorder) Frame(at time.Time, lane proto.Lane, sent bool, frame []byte) error {
	if r.capture == nil {
		return journal.ErrCorrupt
	}
	return r.capture.AddOfWorld(r.current.first, r.rank, at, lane, sent, frame)
}
