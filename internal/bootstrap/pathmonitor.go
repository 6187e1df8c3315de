package bootstrap

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/netprobe"
	"github.com/xmpi-go/xmpi/internal/host/stall"
)

// dialsAtOnce bounds the descriptors that trying every host takes.
const dialsAtOnce = 32

// pathMonitor detects dead paths from this host in a direct launch. An interval of a stall counts
// against the path if the other rank has polled its links meanwhile, or if not even its host's kernel
// answers by TCP. The kernel of a stopped rank does.
type pathMonitor struct {
	job     *Job
	timeout stall.Timeout // zero if the user gave none
	ctx     context.Context
	stop    context.CancelFunc

	mu       sync.Mutex
	prober   *netprobe.Prober // nil in a job on one host
	detector *stall.Detector
	hosts    []remoteHost
}

// remoteHost is what is known of one host.
type remoteHost struct {
	acceptsTCP bool         // it did so in Init; if not, its silence says nothing
	cutOff     bool         // the last attempt to dial it failed
	querying   bool         // a query to it is under way
	stalled    map[int]bool // the ranks to ask about next
}

func newPathMonitor(j *Job, timeout stall.Timeout) *pathMonitor {
	p := &pathMonitor{job: j, timeout: timeout, detector: stall.NewDetector(timeout), hosts: make([]remoteHost, j.Hosts.Count())}
	p.ctx, p.stop = context.WithCancel(context.Background())
	return p
}

// findTCPHosts finds out which hosts accept TCP, and does not hold up Init where a firewall drops it.
func (p *pathMonitor) findTCPHosts(prober *netprobe.Prober) {
	p.mu.Lock()
	p.prober = prober
	p.mu.Unlock()
	here, slots := p.job.Hosts.Of(p.job.Rank), make(chan struct{}, dialsAtOnce)
	for step := 1; step < len(p.hosts); step++ {
		host := (here + step) % len(p.hosts)
		slots <- struct{}{}
		go func() {
			acceptsTCP := prober.AcceptsTCP(p.ctx, host)
			if !acceptsTCP { // The path may have lost a packet.
				acceptsTCP = prober.AcceptsTCP(p.ctx, host)
			}
			<-slots
			p.mu.Lock()
			p.hosts[host].acceptsTCP = acceptsTCP
			p.mu.Unlock()
			if acceptsTCP && step == 1 {
				p.watchHost(host)
			}
		}()
	}
}

// watchHost keeps a connection to the next host. If that one is cut off or has crashed, it may be the
// only one with anything to send, and the launcher would never hear from it.
func (p *pathMonitor) watchHost(host int) {
	var silence time.Duration
	ticker := time.NewTicker(p.timeout.Interval())
	defer ticker.Stop()
	for p.ctx.Err() == nil {
		dialled := make(chan *netprobe.Conn, 1)
		go func() {
			conn, _ := p.prober.Dial(p.ctx, host) // The cause does not matter.
			dialled <- conn
		}()
		<-ticker.C
		for len(dialled) == 0 {
			p.extend(host, &silence)
			<-ticker.C
		}
		if conn := <-dialled; conn == nil {
			p.extend(host, &silence)
		} else {
			silence = 0
			p.hold(conn)
		}
	}
}

func (p *pathMonitor) hold(conn *netprobe.Conn) {
	defer conn.Close()
	defer context.AfterFunc(p.ctx, conn.Close)()
	if _, err := conn.Query(nil); err == nil {
		conn.Wait()
	}
}

// extend adds an interval to the silence of the watched host.
func (p *pathMonitor) extend(host int, silence *time.Duration) {
	switch action := p.timeout.Extend(silence); {
	case action == stall.None:
	case len(p.prober.Reachable([]int{host})) > 0: // Only TCP is blocked.
		*silence = 0
	default:
		p.act(action, p.job.Rank, p.job.Hosts.First(host), "on any rail")
	}
}

// stalled takes a rank's report, as stall.Detector.Report wants it.
func (p *pathMonitor) stalled(sender int, lanes []stall.Lane) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, lane := range lanes {
		host := p.job.Hosts.Of(lane.Rank)
		h := &p.hosts[host]
		if h.cutOff || !p.canQuery(host) {
			p.detector.Polled(lane.Rank)
		}
		if h.stalled == nil {
			h.stalled = map[int]bool{}
		}
		h.stalled[lane.Rank] = true
	}
	for _, lane := range lanes {
		host := p.job.Hosts.Of(lane.Rank)
		if h := &p.hosts[host]; !h.querying && p.canQuery(host) {
			go p.query(host, slices.Collect(maps.Keys(h.stalled)))
			h.querying, h.stalled = true, nil
		}
	}
	for _, alarm := range p.detector.Report(sender, lanes) {
		switch {
		case p.canQuery(p.job.Hosts.Of(alarm.Rank)):
			p.act(alarm.Action, sender, alarm.Rank, alarm.String())
		case alarm.Action == stall.Warn:
			printDiagnostic(p.describe(sender, alarm.Rank, alarm.String(), p.timeout.Warning()) +
				": that rank is stopped, or the path is cut. Let TCP pass between the hosts, so that xmpi can tell which, or give xmpi-exec --peer-timeout")
		case p.timeout != 0:
			p.act(alarm.Action, sender, alarm.Rank, alarm.String())
		}
	}
}

func (p *pathMonitor) canQuery(host int) bool {
	return host == p.job.Hosts.Of(p.job.Rank) || p.hosts[host].acceptsTCP
}

// query has a host's ranks poll their links. While the rank that runs its agent is stopped, the
// query stays open.
func (p *pathMonitor) query(host int, ranks []int) {
	var polled []int
	if host == p.job.Hosts.Of(p.job.Rank) {
		polled = p.job.ownAgent.Poll(ranks)
	} else if conn := p.dial(host); conn != nil {
		polled, _ = conn.Query(ranks) // If the path has been cut, the next dial shows it.
		conn.Close()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.hosts[host].querying = false
	for _, rank := range polled {
		p.detector.Polled(rank)
	}
}

// dial returns nil if the host is cut off.
func (p *pathMonitor) dial(host int) *netprobe.Conn {
	conn, err := p.prober.Dial(p.ctx, host)
	p.mu.Lock()
	defer p.mu.Unlock()
	h := &p.hosts[host]
	if h.cutOff && err == nil { // Lost packets must not add up while a rank is stopped for hours.
		p.detector.Forget(func(rank int) bool { return p.job.Hosts.Of(rank) == host })
	}
	h.cutOff = err != nil
	return conn
}

func (p *pathMonitor) describe(sender, receiver int, path string, silence time.Duration) string {
	where := ""
	if p.prober != nil {
		where = " on " + p.prober.Name(p.job.Hosts.Of(receiver))
	}
	return fmt.Sprintf("rank %d has had no answer from rank %d%s (%s) for %v", sender, receiver, where, path, silence)
}

func (p *pathMonitor) act(action stall.Action, sender, receiver int, path string) {
	switch {
	case p.ctx.Err() != nil:
	case action == stall.Warn:
		printDiagnostic(p.describe(sender, receiver, path, p.timeout.Warning()))
	default:
		p.job.end(agent.StatusLost, p.describe(sender, receiver, path, p.timeout.Limit())+" (--peer-timeout)")
	}
}
