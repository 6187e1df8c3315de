package launch

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/xmpi-go/xmpi/internal/host/daemon"
	"github.com/xmpi-go/xmpi/internal/launch/iomux"
)

// output takes the ranks' streams, and the launcher's own messages, to their files.
type output struct {
	command  string
	sources  map[daemon.Source]*iomux.Source
	standard map[int]*iomux.Writer // by descriptor
	own      *iomux.Source
	writers  []*iomux.Writer
	files    []*os.File // of --output-dir
	stats    *os.File   // for --stats-json
	failures chan error
}

// openOutput creates every file before the job starts, so that no run is lost to a bad path.
func (j *job) openOutput() (err error) {
	o := &output{command: j.options.Command, sources: map[daemon.Source]*iomux.Source{}, failures: make(chan error)}
	j.output = o
	writers := map[int]*iomux.Writer{2: o.open(os.Stderr)}
	stdout := cmp.Or(j.options.Capture, os.Stdout)
	writers[1] = writers[2]
	if !sameFile(stdout, os.Stderr) {
		writers[1] = o.open(stdout)
	}
	o.standard, o.own = writers, writers[2].Source("")

	dir := j.options.OutputDir
	if dir != "" {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return fmt.Errorf("--output-dir: %w", err)
		}
	}
	if j.options.StatsJSON != "" {
		o.stats, err = os.Create(j.options.StatsJSON)
		if err != nil {
			return fmt.Errorf("--stats-json: %w", err)
		}
	}
	return j.openSources(j.worlds[0])
}

func (o *output) open(file *os.File) *iomux.Writer {
	o.writers = append(o.writers, iomux.New(file, func(err error) { o.failures <- err }))
	return o.writers[len(o.writers)-1]
}

// openSources gives the streams of a world's ranks their places.
func (j *job) openSources(w *world) error {
	o, dir := j.output, j.options.OutputDir
	for rank := w.first; rank < w.first+w.size; rank++ {
		tag := ""
		if j.options.Tag && dir == "" { // a file has its rank in its name
			tag = fmt.Sprintf("[%d] ", rank)
		}
		for fd, extension := range map[int]string{1: "out", 2: "err"} {
			writer := o.standard[fd]
			if dir != "" {
				file, err := os.Create(filepath.Join(dir, fmt.Sprintf("rank%d.%s", rank, extension)))
				if err != nil {
					return fmt.Errorf("--output-dir: %w", err)
				}
				writer, o.files = o.open(file), append(o.files, file)
			}
			o.sources[daemon.Source{Rank: rank, FD: fd}] = writer.Source(tag)
		}
	}
	return nil
}

func sameFile(a, b *os.File) bool {
	first, firstErr := a.Stat()
	second, secondErr := b.Stat()
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// write takes a rank's data, or the end of its stream. It calls ack when there is room for more.
func (o *output) write(from daemon.Source, data []byte, ack func()) {
	if len(data) == 0 {
		o.sources[from].End()
		return
	}
	o.sources[from].Write(data, ack)
}

func (o *output) say(text string) { o.print(o.command + ": " + text + "\n") }

func (o *output) print(text string) { o.own.Write([]byte(text), func() {}) }

// closeFiles is where a network file system reports that it is full.
func (o *output) closeFiles() (err error) {
	for _, file := range o.files {
		err = cmp.Or(err, file.Close())
	}
	return err
}

func (o *output) flush() {
	for _, writer := range o.writers {
		writer.Flush()
	}
}
