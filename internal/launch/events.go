package launch

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"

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
		j.worlds[m.World].enterBarrier(from, m.Values)
	case daemon.Output:
		j.output.write(m.Source, m.Data, func() {
			if m.WantsAck {
				from.send(daemon.OutputAck{Source: m.Source})
			}
		})
	case daemon.Recorded:
		j.recorder.batches <- batch{m, from, j.nameOf(m.Source.Rank), j.ranks[m.Source.Rank].world.first, j.layout.hostOf}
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
	case daemon.Question:
		j.answer(from, m)
	case daemon.Connected:
		j.rankConnected(m.Rank)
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
		if j.ranks[m.Rank].failure != "" { // else its world was abandoned
			j.notifyFailed(m.Rank)
		}
	}
}

func (j *job) failureReported(from *host, m daemon.Failed) {
	cause := fmt.Sprintf("%s %s", j.nameOf(m.Rank), m.Failure)
	if w := j.ranks[m.Rank].world; m.Failure.AtStart && w.number > 0 { // It may have lost its parents at the last step.
		j.abandonWorld(w, cause)
	}
	if j.failsSpawn(m.Rank, cause) {
		return
	}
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
	if j.started && j.stopping {
		h.hangUp()
		return
	}
	h.connected = true
	j.connected++
	switch {
	case j.started: // It is for a spawn.
		h.send(h.spec)
		for _, w := range j.worlds {
			j.launch(w)
		}
		j.startHeartbeats()
	case j.connected == len(j.hosts) && !j.stopping:
		j.start()
	}
}

func (j *job) start() {
	j.started = true
	for _, h := range j.hosts {
		h.send(h.spec)
	}
	j.launch(j.worlds[0])
	j.startHeartbeats()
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
	case j.started:
		h.lost = true
		j.abandonWorldsOn(h, fmt.Sprintf("cannot start on %s: %v", h.name, err))
	default:
		cause := fmt.Sprintf("cannot start on %s: %v", h.name, err)
		j.worlds[0].answer(errors.New(cause))
		j.fail(StatusLauncher, cause)
	}
}
