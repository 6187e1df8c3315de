package launch

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/xmpi-go/xmpi/internal/host/daemon"
	"github.com/xmpi-go/xmpi/internal/host/netprobe"
	"github.com/xmpi-go/xmpi/internal/host/stall"
)

// Under --keep-going one end of a failed path must go. A stall looks the same from both ends, and
// the program may have sent nothing else. So both hosts first probe all the others.

// probeMaxAge is how much older than the timeout a host's probe may be, to allow for its own duration.
const probeMaxAge = 10 * time.Second

// hostProbe is the last ProbeHosts that a host was sent, and its result.
type hostProbe struct {
	daemon.HostsProbed
	asked   time.Time
	pending bool
}

// connectivity ranks the two ends of a dead path. The better connected stays in the job.
type connectivity struct {
	alive, all int // the other hosts that it reaches: those that still have ranks, and all
	link       netprobe.LinkState
	stalls     int // the hosts with which it has had a stall; zero unless the ends answer each other's probes
	ranks      int // on its own host and those that it reaches
	first      int // the lowest of those hosts, so that all hosts of a partition fare alike
	host       int
}

// compare is positive if s is the better connected.
func (s connectivity) compare(t connectivity) int {
	return cmp.Or(s.alive-t.alive, s.all-t.all, int(s.link-t.link), t.stalls-s.stalls, s.ranks-t.ranks, t.first-s.first, t.host-s.host)
}

// probedSince reports whether a host has probed the others since a time, and has it do so if not.
func (j *job) probedSince(host int, since time.Time) bool {
	s := &j.probes[host]
	if !s.pending && s.asked.Before(since) {
		s.asked, s.pending = time.Now(), true
		var others []int
		for number, h := range j.hosts[:len(j.probes)] {
			if number != host && !h.lost && !h.gone {
				others = append(others, number)
			}
		}
		j.hosts[host].send(daemon.ProbeHosts{Hosts: others})
	}
	return !s.pending
}

func (j *job) hostsProbed(h *host, m daemon.HostsProbed) {
	s := &j.probes[h.spec.Host]
	s.HostsProbed, s.pending = m, false
}

func (j *job) connectivityOf(host, other int) connectivity {
	probe, alive := j.probes[host], make([]int, len(j.hosts))
	for number, r := range j.ranks {
		if r.alive() {
			alive[j.layout.hostOf[number]]++
		}
	}
	s := connectivity{all: len(probe.Reachable), link: probe.Link, ranks: alive[host], first: host, host: host}
	for _, reached := range probe.Reachable {
		s.alive, s.ranks, s.first = s.alive+min(alive[reached], 1), s.ranks+alive[reached], min(s.first, reached)
	}
	if slices.Contains(probe.Reachable, other) {
		for pair := range j.warned {
			if slices.Contains(pair[:], host) {
				s.stalls++
			}
		}
	}
	return s
}

// excludeOneEnd does nothing until both hosts have answered. The stall is reported again each interval.
func (j *job) excludeOneEnd(sender int, lane stall.Lane, cause string) {
	loser, winner := lane.Rank, sender
	if j.hostOf(loser) == j.hostOf(winner) {
		j.rankFailed(loser, StatusLostHost, "was excluded: "+cause)
		return
	}
	a, b := j.layout.hostOf[sender], j.layout.hostOf[lane.Rank]
	if max(a, b) >= len(j.probes) { // Only the first world's hosts can probe, so the host that came later goes.
		if a > b {
			loser = sender
		}
		j.rankFailed(loser, StatusLostHost, "was excluded: "+cause)
		return
	}
	since := time.Now().Add(-min(lane.For, j.options.PeerTimeout.Limit()+probeMaxAge))
	if ready := []bool{j.probedSince(a, since), j.probedSince(b, since)}; slices.Contains(ready, false) {
		return
	}
	better, worse := j.connectivityOf(a, b), j.connectivityOf(b, a)
	if better.compare(worse) < 0 {
		loser, winner, better, worse = winner, loser, worse, better
	}
	cause = fmt.Sprintf("was excluded: %s; of the other hosts, %s reaches %d and %s %d",
		cause, j.hostOf(loser).name, worse.all, j.hostOf(winner).name, better.all)
	for number, r := range j.ranks {
		// The other ranks of a host that is cut off would each cost another timeout.
		if number == loser || worse.alive == 0 && j.hostOf(number) == j.hostOf(loser) && r.alive() && !r.left {
			j.rankFailed(number, StatusLostHost, cause)
		}
	}
}
