package launch

import (
	"fmt"
	"slices"
	"time"

	"github.com/xmpi-go/xmpi/internal/host/daemon"
	"github.com/xmpi-go/xmpi/internal/host/stall"
)

// hostPair is two hosts' numbers, the lower first.
type hostPair [2]int

// paths is what the launcher knows of the network between the ranks.
type paths struct {
	detector *stall.Detector
	warned   map[hostPair]time.Time // when the user was last told
	probes   []hostProbe            // by host
}

// rankStalled passes a rank's report to the detector, and has the other ends poll their links.
func (j *job) rankStalled(sender int, lanes []stall.Lane) {
	lanes = slices.DeleteFunc(lanes, func(lane stall.Lane) bool { return !j.isRank(lane.Rank) })
	for _, alarm := range j.detector.Report(sender, lanes) {
		switch {
		case !j.ranks[sender].alive() || !j.ranks[alarm.Rank].alive() || j.stopping:
		case j.ranks[sender].left: // Nobody needs what it still retransmits.
		case alarm.Action == stall.Warn:
			j.warnOfPath(sender, alarm.Lane)
		default:
			j.pathFailed(sender, alarm.Lane)
		}
	}
	for _, lane := range lanes {
		if r := &j.ranks[lane.Rank]; !r.polling && r.alive() {
			r.polling = true
			j.hostOf(lane.Rank).send(daemon.Poll{Rank: lane.Rank})
		}
	}
}

func (j *job) rankPolled(m daemon.Polled) {
	j.ranks[m.Rank].polling = false
	if m.Answered {
		j.detector.Polled(m.Rank)
	}
}

func (j *job) describePath(sender int, lane stall.Lane, silence time.Duration) string {
	return fmt.Sprintf("the path between %s and %s (%s) has delivered nothing for %v", j.nameOf(sender), j.nameOf(lane.Rank), lane, silence)
}

// warnOfPath speaks once for all the ranks of two hosts.
func (j *job) warnOfPath(sender int, lane stall.Lane) {
	timeout, a, b := j.options.PeerTimeout, j.layout.hostOf[sender], j.layout.hostOf[lane.Rank]
	if pair := (hostPair{min(a, b), max(a, b)}); time.Since(j.warned[pair]) > timeout.Limit() {
		j.warned[pair] = time.Now()
		j.output.say(j.describePath(sender, lane, timeout.Warning()))
	}
}

func (j *job) pathFailed(sender int, lane stall.Lane) {
	cause := j.describePath(sender, lane, j.options.PeerTimeout.Limit()) + " (--peer-timeout)"
	if j.keepsGoing() {
		j.excludeOneEnd(sender, lane, cause)
	} else {
		j.fail(StatusLostHost, cause)
	}
}

// startHeartbeats does so once the job has a remote host.
func (j *job) startHeartbeats() {
	if !j.heartbeats && j.firstHost(func(h *host) bool { return h.connected && h.spec.Via != daemon.ViaPipe }) != nil {
		j.heartbeats = true
		j.checkHeartbeats()
	}
}

// checkHeartbeats runs once an interval, and declares a remote host lost if its heartbeats have stopped.
func (j *job) checkHeartbeats() {
	timeout := j.options.PeerTimeout
	// Slurm suspends a job by stopping it on all its nodes, which need not include the launcher's.
	awake := j.firstHost(func(h *host) bool { return h.heard }) != nil
	for _, h := range j.hosts {
		heard := h.heard
		h.heard = false
		if heard {
			h.silence = 0
		}
		if heard || !h.connected || h.gone || h.lost || h.spec.Via == daemon.ViaPipe || h.spec.Via == daemon.ViaSlurm && !awake {
			continue
		}
		switch timeout.Extend(&h.silence) {
		case stall.Warn:
			j.output.say(fmt.Sprintf("the path between this host and %s has delivered nothing for %v", h.name, timeout.Warning()))
		case stall.Fail:
			j.hostLost(h, fmt.Errorf("no heartbeat from it for %v (--peer-timeout)", timeout.Limit()))
			h.hangUp()
		}
	}
	if !j.finishing {
		j.after(timeout.Interval(), j.checkHeartbeats)
	}
}
