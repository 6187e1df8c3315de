package launch

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/xmpi-go/xmpi/internal/host/daemon"
)

func (j *job) handle(from *host, message any) {
	if _, last := message.(disconnected); from.lost && !last {
		return
	}
	from.heard = true
	switch m := message.(type) {
	case connected:
		j.hostConnected(from)
	case disconnected:
		j.hostDisconnected(from, m.err)
	case daemon.CleanedUp:
		from.cleanedUp = true
	case daemon.BarrierIn:
		j.enterBarrier(from, m.Values)
	case daemon.Output:
		j.output.write(m.Source, m.Data, func() {
			if m.WantsAck {
				from.send(daemon.OutputAck{Source: m.Source})
			}
		})
	case daemon.Recorded:
		j.recorder.batches <- batch{m, from}
	case daemon.InputAck:
		<-j.inputRoom
	case daemon.Notice:
		j.notice(from, m.Text)
	case daemon.Joined:
		j.rankJoined(m.Rank)
		if m.Foreign && !j.options.OnlyPMI {
			j.foreignLibrary(from, m.Rank)
		}
	case daemon.Left:
		j.ranks[m.Rank].left = true
	case daemon.FinalizedQuery:
		m.Ranks = slices.DeleteFunc(m.Ranks, func(rank int) bool { return !j.ranks[rank].left })
		from.send(daemon.FinalizedReply(m))
	case daemon.RankStats:
		j.ranks[m.Rank].stats = &m.Stats
	case daemon.QueryReply:
		j.ranks[m.Rank].answer = "waits for " + cmp.Or(m.Text, "no other rank")
	case daemon.Failed:
		j.failureReported(from, m)
	case daemon.Exited:
		j.rankExited(m)
	case daemon.Disconnected:
		j.rankDisconnected(m.Rank)
	case daemon.Ready:
		j.ready = true
	case daemon.Stalled:
		j.rankStalled(m.Rank, m.Lanes)
	case daemon.Polled:
		j.rankPolled(m)
	case daemon.HostsProbed:
		j.hostsProbed(from, m)
	case daemon.Killed:
		j.notifyFailed(m.Rank)
	}
}

func (j *job) failureReported(from *host, m daemon.Failed) {
	cause := fmt.Sprintf("%s %s", j.nameOf(m.Rank), m.Failure)
	if j.options.Notify != nil && m.Failure.AtStart && j.ranks[m.Rank].joined {
		j.options.Notify(from.spec.Host, m.Failure.Reason, true)
		cause = ""
	}
	j.fail(m.Failure.Status, cause)
}

var numbers = regexp.MustCompile(`\d+`)

// notice says each thing once. Similar hosts send notices that differ only in their numbers.
func (j *job) notice(from *host, text string) {
	if j.options.Notify != nil {
		j.options.Notify(from.spec.Host, text, false)
		return
	}
	if kind := numbers.ReplaceAllString(text, ""); !j.noticed[kind] {
		j.noticed[kind] = true
		j.output.say(from.name + ": " + text)
	}
}

// hostConnected starts the ranks once every host has answered, so that a job runs whole or not at all.
func (j *job) hostConnected(h *host) {
	h.connected = true
	j.connected++
	if j.connected < len(j.hosts) || j.stopping {
		return
	}
	j.started = true
	for _, h := range j.hosts {
		h.send(h.spec)
	}
	if j.firstHost(func(h *host) bool { return h.spec.Via != daemon.ViaPipe }) != nil {
		j.checkHeartbeats()
	}
	j.inputRoom = make(chan struct{}, daemon.InputWindow)
	if j.options.Capture == nil {
		go j.forwardInput(j.hostOf(0))
	}
}

func (j *job) hostDisconnected(h *host, err error) {
	h.gone, j.gone = true, j.gone+1
	switch {
	case err == nil || h.lost:
	case h.connected:
		j.hostLost(h, err)
	default:
		j.fail(StatusLauncher, fmt.Sprintf("cannot start on %s: %v", h.name, err))
	}
}

func (j *job) enterBarrier(h *host, values map[string]string) {
	h.inBarrier = true
	maps.Copy(j.barrier, values)
	j.releaseBarrier()
}

// releaseBarrier ends a PMI barrier once every rank that lives is in it.
func (j *job) releaseBarrier() {
	if j.firstHost(func(h *host) bool { return h.alive > 0 && !h.inBarrier }) != nil {
		return
	}
	j.broadcast(daemon.NewBarrierOut(j.barrier))
	j.barrier = map[string]string{}
	for _, h := range j.hosts {
		h.inBarrier = false
	}
}
