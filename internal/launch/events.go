package launch

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"

	"github.com/xmpi-go/xmpi/internal/shepherd"
)

// barrier gathers one PMI barrier from the hosts.
type barrier struct {
	hosts  int
	values map[string]string
}

func (j *job) handle(from *host, message any) {
	switch m := message.(type) {
	case connected:
		j.hostConnected(from)
	case disconnected:
		j.hostDisconnected(from, m.err)
	case shepherd.Swept:
		from.swept = true
	case shepherd.Fenced:
		j.fenced(m.Values)
	case shepherd.Output:
		j.output.write(m.Source, m.Data, func() { from.send(shepherd.Taken{Source: m.Source}) })
	case shepherd.InputTaken:
		<-j.inputRoom
	case shepherd.Notice:
		j.notice(from, m.Text)
	case shepherd.Joined:
		j.rankJoined(m.Rank)
	case shepherd.Left:
		j.ranks[m.Rank].left = true
	case shepherd.Reported:
		j.ranks[m.Rank].stats = &m.Stats
	case shepherd.Answer:
		j.ranks[m.Rank].answer = "waits for " + cmp.Or(m.Text, "no other rank")
	case shepherd.Failed:
		j.fail(m.Failure.Status, fmt.Sprintf("%s %s", j.nameOf(m.Rank), m.Failure))
	case shepherd.Exited:
		j.rankExited(m)
	case shepherd.Vanished:
		j.rankVanished(m.Rank)
	}
}

var numbers = regexp.MustCompile(`\d+`)

// notice says each thing once. Alike hosts have troubles that differ only in their numbers.
func (j *job) notice(from *host, text string) {
	if kind := numbers.ReplaceAllString(text, ""); !j.noticed[kind] {
		j.noticed[kind] = true
		j.output.say(from.name + ": " + text)
	}
}

// hostConnected starts the ranks once every host has answered, so that a job runs whole or not at all.
func (j *job) hostConnected(h *host) {
	h.connected = true
	if j.connected++; j.connected < len(j.hosts) || j.stopping {
		return
	}
	j.started = true
	for _, h := range j.hosts {
		h.send(h.plan)
	}
	j.inputRoom = make(chan struct{}, shepherd.InputWindow)
	if j.options.Capture == nil {
		go j.forwardInput(j.hostOf(0))
	}
}

func (j *job) hostDisconnected(h *host, err error) {
	h.gone, j.gone = true, j.gone+1
	switch {
	case err == nil:
	case h.connected:
		j.fail(StatusLostHost, fmt.Sprintf("lost host %s: %v", h.name, err))
		for rank := range j.ranks {
			if j.hostOf(rank) == h {
				j.rankGone(rank)
			}
		}
	default:
		j.fail(StatusLauncher, fmt.Sprintf("cannot start on %s: %v", h.name, err))
	}
}

func (j *job) fenced(values map[string]string) {
	if j.barrier.values == nil {
		j.barrier.values = map[string]string{}
	}
	maps.Copy(j.barrier.values, values)
	if j.barrier.hosts++; j.barrier.hosts == len(j.hosts) {
		j.broadcast(shepherd.Release{Values: j.barrier.values})
		j.barrier = barrier{}
	}
}
