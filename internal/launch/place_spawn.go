package launch

import (
	"container/heap"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/launch/hostfile"
)

// hostState is how things stand on one of a layout's hosts.
type hostState struct {
	running int // ranks
	lost    bool
}

// candidate is a host that a command may run on.
type candidate struct {
	hostfile.Host
	*hostState
	order int
}

// candidates is a heap. Its first is the first host with a free slot, or else the least oversubscribed.
type candidates []candidate

func (c candidates) Len() int      { return len(c) }
func (c candidates) Swap(i, j int) { c[i], c[j] = c[j], c[i] }
func (*candidates) Push(any)       {}
func (*candidates) Pop() any       { return nil }

func (c candidates) Less(i, j int) bool {
	if a, b := c[i].running/c[i].Slots, c[j].running/c[j].Slots; a != b {
		return a < b
	}
	return c[i].order < c[j].order
}

func hostKey(h hostfile.Host) string { return strings.ToLower(strings.TrimSuffix(h.Name, ".")) }

// placeSpawn places the ranks of some commands, and adds the hosts that had none yet. caller is the host that they
// know as localhost, or -1 for this machine. After an error the layout is of no use.
func (l *layout) placeSpawn(o *Options, commands []agent.Command, states []hostState, caller int) error {
	byKey, numbers, running := map[string]*hostState{}, map[string]int{}, 0
	for number, h := range l.hosts { // one that was lost may have been started again
		byKey[hostKey(h)], numbers[hostKey(h)] = &states[number], number
		running += states[number].running
	}
	for _, command := range commands {
		running += min(command.Ranks, MaxRanks+1)
		switch {
		case command.Ranks < 1 || len(command.Args) == 0:
			return errors.New("a command needs a program, and at least one rank")
		case running > MaxRanks:
			return fmt.Errorf("%d more ranks would be over the limit of %d", command.Ranks, MaxRanks)
		}
		hosts, named, err := l.hostsOf(o, command, caller)
		if err != nil {
			return err
		}
		var queue candidates
		for _, h := range hosts {
			if state := byKey[hostKey(h)]; state == nil || state.lost && named {
				byKey[hostKey(h)] = new(hostState)
				delete(numbers, hostKey(h))
			}
			if state := byKey[hostKey(h)]; !state.lost {
				queue = append(queue, candidate{h, state, len(queue)})
			}
		}
		if len(queue) == 0 {
			return errors.New("all the job's hosts are lost")
		}
		heap.Init(&queue)
		for range command.Ranks {
			key := hostKey(queue[0].Host)
			if _, started := numbers[key]; !started {
				numbers[key], l.hosts = len(l.hosts), append(l.hosts, queue[0].Host)
			}
			l.hostOf = append(l.hostOf, numbers[key])
			queue[0].running++
			heap.Fix(&queue, 0)
		}
	}
	if o.Link == agent.LinkSHM && len(l.hosts) > 1 {
		return errOneHost
	}
	return nil
}

// hostsOf returns those that a command names, or else those that the job was given.
func (l *layout) hostsOf(o *Options, command agent.Command, caller int) (hosts []hostfile.Host, named bool, err error) {
	if command.Hosts != "" {
		if hosts, err = hostfile.ParseList(command.Hosts); err != nil {
			return nil, true, err
		}
	}
	if command.HostFile != "" {
		more, err := hostfile.Parse("the host file", strings.NewReader(string(command.HostFile)))
		if err != nil {
			return nil, true, err
		}
		hosts = append(hosts, more...)
	}
	if len(hosts) == 0 {
		return l.given, false, nil
	}
	here, err := os.Hostname()
	if err != nil {
		return nil, true, err
	}
	for i, h := range hosts {
		switch {
		case caller >= 0 && strings.EqualFold(h.Name, "localhost"):
			hosts[i].Name, hosts[i].User = l.hosts[caller].Name, l.hosts[caller].User
		case o.Lab.Hosts > 0 && l.labIndex(h) < 0:
			return nil, true, fmt.Errorf("the lab has no host %s", h.Name)
		case o.Lab.Hosts == 0 && h.User == "" && isThisMachine(h.Name, here):
			hosts[i].Name = here
		}
	}
	hosts, err = hostfile.Merge(hosts)
	return hosts, true, err
}

func (l *layout) labIndex(h hostfile.Host) int {
	return slices.IndexFunc(l.given, func(given hostfile.Host) bool { return hostKey(given) == hostKey(h) })
}

// universe returns the slots of the hosts that the job was given, or zero if the user has stated none.
func (l *layout) universe() (slots int) {
	if !slices.ContainsFunc(l.given, func(h hostfile.Host) bool { return h.Stated }) {
		return 0
	}
	for _, h := range l.given {
		slots += h.Slots
	}
	return slots
}
