// Package timeline writes the lives of requests in Chrome's trace event format, which Perfetto
// opens. A rank is a process. The slices of a thread must nest, so requests that overlap take
// different threads, called rows here; each is a slice, with one inside it for each stage.
package timeline

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/xmpi-go/xmpi/core"
)

// maxEvent is room for any event, so that no write ends inside one.
const maxEvent = 4 << 10

// Writer writes one timeline. Its memory grows only with the requests under way at once.
type Writer struct {
	out       *bufio.Writer // keeps its first error for Flush
	origin    time.Time
	separator string
	ranks     map[int]*rank
	nameOf    func(rank int) string
	initial   int // the ranks that the job began with
	lastID    int // of processes and threads, which share their numbers as in Linux
}

type rank struct {
	pid    int
	origin time.Time
	rows   map[uint32]int // the thread of each request under way
	free   []int
}

// New begins a timeline whose zero is origin.
func New(out io.Writer, origin time.Time, ranks int, nameOf func(rank int) string) *Writer {
	w := &Writer{out: bufio.NewWriterSize(out, 64<<10), origin: origin, ranks: map[int]*rank{}, nameOf: nameOf, initial: ranks, lastID: ranks}
	_ = w.out.WriteByte('[')
	return w
}

// Add writes an event. Those of one rank come in order.
func (w *Writer) Add(number int, at time.Time, e core.TraceEvent) {
	r := w.rank(number, at)
	if e.Stage == core.StagePosted {
		r.rows[e.ID] = w.freeRow(r)
	}
	row, since := r.rows[e.ID], at.Sub(r.origin)
	place := fmt.Sprintf(`"pid":%d,"tid":%d,"ts":%d.%03d`, r.pid, row, since/time.Microsecond, since%time.Microsecond)
	if e.Stage == core.StagePosted {
		category := "application"
		if e.Context&core.Internal != 0 || e.Operation > core.TraceRecv {
			category = "library"
		}
		w.event(`"ph":"B",%s,"name":"%s","cat":"%s","args":{"peer":%d,"tag":%d,"bytes":%d,"context":"%#x"}`,
			place, e.Operation, category, e.Peer, e.Tag, e.Size, e.Context)
	} else {
		w.event(`"ph":"E",%s`, place)
	}
	switch {
	case e.Stage == core.StageCompleted:
		w.event(`"ph":"E",%s%s`, place, outcome(e))
		delete(r.rows, e.ID)
		r.free = append(r.free, row)
	case e.Stage == core.StageMatched && e.Operation == core.TraceRecv:
		w.event(`"ph":"B",%s,"name":"%s","args":{"peer":%d,"tag":%d,"bytes":%d}`, place, e.Stage, e.Peer, e.Tag, e.Size)
	default:
		w.event(`"ph":"B",%s,"name":"%s"`, place, e.Stage)
	}
}

func outcome(e core.TraceEvent) string {
	switch {
	case e.Err != nil:
		return `,"args":{"error":` + quote(e.Err.Error()) + "}"
	case e.Cancelled:
		return `,"args":{"cancelled":true}`
	}
	return ""
}

func (w *Writer) rank(number int, first time.Time) *rank {
	r := w.ranks[number]
	if r == nil {
		r = &rank{pid: number + 1, origin: w.origin, rows: map[uint32]int{}} // Process 0 is the idle task.
		if number >= w.initial {                                             // It was spawned, and its number may be a thread's by now.
			w.lastID++
			r.pid = w.lastID
		}
		// Its host's clock is behind, and viewers drop negative times.
		if first.Before(r.origin) {
			r.origin = first
		}
		w.ranks[number] = r
		w.event(`"ph":"M","pid":%d,"name":"process_name","args":{"name":%s}`, r.pid, quote(w.nameOf(number)))
	}
	return r
}

func (w *Writer) freeRow(r *rank) (row int) {
	if last := len(r.free) - 1; last >= 0 {
		row, r.free = r.free[last], r.free[:last]
		return row
	}
	w.lastID++
	w.event(`"ph":"M","pid":%d,"tid":%d,"name":"thread_name","args":{"name":"requests"}`, r.pid, w.lastID)
	return w.lastID
}

func (w *Writer) event(format string, args ...any) {
	if w.out.Available() < maxEvent {
		_ = w.out.Flush()
	}
	fmt.Fprintf(w.out, "%s\n{", w.separator)
	fmt.Fprintf(w.out, format, args...)
	_ = w.out.WriteByte('}')
	w.separator = ","
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // A string always has an encoding.
	return string(quoted)
}

// Flush writes out whole events. The format lets a file end there, without its last bracket.
func (w *Writer) Flush() error { return w.out.Flush() }

// Close ends the timeline. Requests that are under way stay open, as viewers then show them.
func (w *Writer) Close() error {
	_, _ = w.out.WriteString("\n]\n")
	return w.out.Flush()
}
