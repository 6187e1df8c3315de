package transport

import (
	"fmt"
	"time"

	"github.com/xmpi-go/xmpi/internal/link"
)

// Reports returns the counters of each link.
func (t *Transport) Reports() []link.Report {
	var reports []link.Report
	for _, p := range t.ports[:len(t.ports)-1] { // all but the link to self
		reports = append(reports, p.fullReport())
	}
	return append(reports, t.removed...)
}

func (port *port) fullReport() link.Report {
	report := port.report
	report.Name, report.Mode, report.Rail, report.Stats = port.Name, port.Mode, port.Lane.Rail(), port.link.Stats()
	if port.plainLanes > 0 {
		report.Mode += fmt.Sprintf(", offload lost to %d", port.plainLanes)
	}
	return report
}

// Backlog returns the bytes that are queued for all peers, and have yet to leave.
func (t *Transport) Backlog() (bytes int) {
	for p := range t.peers.All() {
		bytes += p.backlog
	}
	return bytes
}

// LaneInfo describes a lane that a rail uses.
type LaneInfo struct {
	Rail                  int
	Link                  string
	Latency               time.Duration
	Bandwidth, Frame      int
	UsedFrom, InPlaceFrom int
}

// Lanes describes the lanes to the peer.
func (p *Peer) Lanes() (lanes []LaneInfo) {
	add := func(l *lane, from int) {
		costs := l.port.Costs
		lanes = append(lanes, LaneInfo{l.rail(), l.port.Name, costs.Latency, costs.Bandwidth, l.frame, from, l.port.InPlaceFrom})
	}
	for _, r := range p.rails {
		add(r.fast, 0)
		if r.bulk != r.fast {
			add(r.bulk, r.bulkFrom)
		}
	}
	return lanes
}

// Audit counts what should be zero once every operation has ended and no frame is on its way.
func (t *Transport) Audit(count func(n int, what string)) {
	count(len(t.active), "peers to flush")
	for _, port := range t.ports {
		if !port.Reliable || len(t.dropped) == 0 { // the last records of a failed rank count as such
			count(int(port.report.Malformed), "frames taken for malformed on link "+port.Name)
		}
	}
	for p := range t.peers.All() {
		count(p.eager.Len()+p.data.Len(), "queued sends")
		count(p.backlog, "bytes of backlog")
		if !p.Idle() {
			count(1, "or more undelivered frames")
		}
	}
}
