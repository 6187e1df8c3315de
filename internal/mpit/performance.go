package mpit

import (
	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/rma"
)

// Class says how a performance variable changes.
type Class uint8

const (
	// Counter counts things that have happened.
	Counter Class = iota
	// Aggregate sums their bytes.
	Aggregate
	// Level is how much there is now.
	Level
)

// PerformanceVariable is a number that this rank keeps anyway, so it costs nothing until it is read.
type PerformanceVariable struct {
	Info
	Class Class
	// Link is that of a variable which counts for one kind of link only.
	Link string
	read func(*core.Engine) uint64
}

// Read returns the value, which is zero before Init.
func (v *PerformanceVariable) Read() (value uint64) {
	withEngine(func(e *core.Engine) { value = v.read(e) })
	return value
}

// LinkCounter is one of the numbers that each link reports.
type LinkCounter struct {
	name   string
	Column string // of --stats, if it has one
	class  Class
	what   string
	Of     func(*link.Report) uint64
}

// LinkCounters lists them all.
var LinkCounters = []LinkCounter{
	{"frames_sent", "frames out", Counter, "Frames sent", func(r *link.Report) uint64 { return r.FramesSent }},
	{"bytes_sent", "bytes out", Aggregate, "Bytes sent", func(r *link.Report) uint64 { return r.BytesSent }},
	{"frames_received", "frames in", Counter, "Frames received", func(r *link.Report) uint64 { return r.FramesReceived }},
	{"bytes_received", "bytes in", Aggregate, "Bytes received", func(r *link.Report) uint64 { return r.BytesReceived }},
	{"by_ring", "by ring", Counter, "Frames that came through the receive ring", func(r *link.Report) uint64 { return r.ByRing }},
	{"by_socket", "by socket", Counter, "Frames that came through a UDP socket", func(r *link.Report) uint64 { return r.BySocket }},
	{"retransmits", "retransmits", Counter, "Frames sent again", func(r *link.Report) uint64 { return r.Retransmits }},
	{"duplicates", "duplicates", Counter, "Frames that had arrived before", func(r *link.Report) uint64 { return r.Duplicates }},
	{"dropped", "dropped", Counter, "Frames that failed their checksum, found no room or could not be sent", func(r *link.Report) uint64 { return r.Dropped }},
	{"malformed", "malformed", Counter, "Frames that could not be parsed", func(r *link.Report) uint64 { return r.Malformed }},
	{"foreign", "foreign", Counter, "Frames that belonged to another job or rank", func(r *link.Report) uint64 { return r.Foreign }},
	{"forged", "forged", Counter, "Encrypted frames that no peer had sealed", func(r *link.Report) uint64 { return r.Forged }},
	{"replayed", "replayed", Counter, "Encrypted frames that were seen before, or came too late to tell", func(r *link.Report) uint64 { return r.Replayed }},
	{"single_copy_bytes", "", Aggregate, "Bytes read straight from their sender's memory", func(r *link.Report) uint64 { return r.SingleCopyBytes }},
}

// PerformanceVariables lists them all.
var PerformanceVariables = func() []*PerformanceVariable {
	all := []*PerformanceVariable{
		depth("posted_receives", "Receives that wait for a message", func(d core.Depths) int { return d.Posted }),
		depth("unexpected_messages", "Messages that wait for a receive", func(d core.Depths) int { return d.Unexpected }),
		depth("rendezvous_sends", "Sends that wait to hear from their receivers", func(d core.Depths) int { return d.RendezvousSends }),
		depth("rendezvous_receives", "Matched receives that have bytes to fetch", func(d core.Depths) int { return d.RendezvousReceives }),
		depth("backlog_bytes", "Bytes that wait for room on a link", func(d core.Depths) int { return d.Backlog }),
		served("one_sided_by_bpf", "One-sided operations that the target's BPF program served", rma.BPFCounter),
		served("one_sided_by_engine", "One-sided operations that the target's engine served", rma.EngineCounter),
	}
	for _, kind := range []string{"", "xdp", "ring", "udp", "tcp", "shm"} {
		for _, counter := range LinkCounters {
			all = append(all, counter.over(kind))
		}
	}
	return all
}()

func depth(name, description string, of func(core.Depths) int) *PerformanceVariable {
	read := func(e *core.Engine) uint64 { return uint64(of(core.DepthsOf(e))) }
	return &PerformanceVariable{Info: Info{name, description, queues}, Class: Level, read: read}
}

func served(name, description, counter string) *PerformanceVariable {
	read := func(*core.Engine) uint64 { return counters()[counter] }
	return &PerformanceVariable{Info: Info{name, description, oneSided}, Class: Counter, read: read}
}

// over returns the variable that sums the counter over the links of a kind, or over all.
func (c LinkCounter) over(kind string) *PerformanceVariable {
	v := &PerformanceVariable{Info: Info{c.name, c.what, links}, Class: c.class, Link: kind}
	if kind != "" {
		v.Name, v.Description = kind+"_"+c.name, c.what+", on the "+kind+" link"
	}
	v.read = func(e *core.Engine) (sum uint64) {
		for _, r := range reports(e) {
			if kind == "" || r.Name == kind {
				sum += c.Of(&r)
			}
		}
		return sum
	}
	return v
}

// Stats returns the counters as --stats has them: those of each link, and the others by name. The
// variables keep these values if the engine is closed next.
func Stats() (byLink []link.Report, others map[string]uint64) {
	withEngine(func(e *core.Engine) { byLink, others = reports(e), counters() })
	return byLink, others
}

func reports(e *core.Engine) []link.Report {
	if !e.Closed() {
		rank.reports = e.Reports()
	}
	return rank.reports
}

func counters() map[string]uint64 {
	all := map[string]uint64{}
	rank.windows.Count(all)
	return all
}
