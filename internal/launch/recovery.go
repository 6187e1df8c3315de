package launch

import (
	"fmt"
	"slices"

	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/daemon"
)

// recovery is the state of --keep-going. A failed rank is first killed, and only then reported to
// the others, so that nothing it does can follow that report.
type recovery struct {
	ready     bool // Init is over: every rank's addresses are known on every host
	errorExit bool // a rank has exited with an error status of its own

	firstStatus int
	firstCause  string
}

// keepsGoing reports whether the job goes on after a failure.
func (j *job) keepsGoing() bool { return j.options.KeepGoing && j.ready && !j.stopping }

// rankFailed is where a rank that others depend on is found dead, or cut off.
func (j *job) rankFailed(number, status int, cause string) {
	if j.ranks[number].failure != "" || j.failsSpawn(number, j.nameOf(number)+" "+cause) {
		return
	}
	if j.handleFailure(status, j.nameOf(number)+" "+cause) {
		j.exclude(number, cause)
	}
}

// handleFailure ends the job for a failure, or reports true if it goes on.
func (j *job) handleFailure(status int, cause string) bool {
	if !j.keepsGoing() {
		j.fail(status, cause)
		return false
	}
	if j.firstStatus == 0 {
		j.firstStatus, j.firstCause = status, cause
	}
	j.output.say(cause + "; the job goes on")
	return true
}

func (j *job) exclude(number int, cause string) {
	h := j.hostOf(number)
	r := &j.ranks[number]
	r.failure = fmt.Sprintf("on %s, it %s", h.name, cause)
	if w := r.world; w.number > 0 {
		r.failure = fmt.Sprintf("as rank %d of spawn %d %s", number-w.first, w.number, r.failure)
	}
	h.send(daemon.Kill{Rank: number})
}

func (j *job) hostLost(h *host, err error) {
	h.lost = true
	cause := fmt.Sprintf("lost host %s: %v", h.name, err)
	j.abandonWorldsOn(h, cause)
	goesOn := j.handleFailure(StatusLostHost, cause)
	var dead []int
	for number := range j.ranks {
		if r := &j.ranks[number]; j.hostOf(number) == h {
			if goesOn && r.failure == "" && !r.exited {
				r.failure = fmt.Sprintf("its host %s was lost: %v", h.name, err)
			}
			if r.failure != "" && !r.notified {
				dead = append(dead, number)
			}
			j.rankGone(number)
		}
	}
	j.notifyFailed(dead...)
	for _, w := range j.worlds {
		if p := w.byHost[h]; p != nil && p.alive > 0 { // Those that had exited are in no barrier either.
			p.alive = 0
			w.releaseBarrier()
		}
	}
}

// notifyFailed tells the other ranks of failed ones, and stops waiting for those.
func (j *job) notifyFailed(dead ...int) {
	var notification daemon.NotifyFailed
	worlds := map[*world]bool{}
	for _, number := range dead {
		j.ranks[number].notified = true
		w := j.ranks[number].world
		w.byHost[j.hostOf(number)].alive--
		worlds[w] = true
		notification.Ranks = append(notification.Ranks, agent.FailedRank{Rank: number, Reason: j.ranks[number].failure})
	}
	if len(dead) > 0 {
		j.broadcast(notification)
	}
	for w := range worlds {
		w.releaseBarrier()
	}
}

// setRecoveryStatus gives the job the status of its first failure, unless the program has recovered.
func (j *job) setRecoveryStatus() {
	finished := slices.ContainsFunc(j.ranks, func(r rank) bool { return r.left && r.failure == "" })
	if j.firstStatus != 0 && (j.errorExit || !finished) {
		j.recordFailure(j.firstStatus, "the job did not recover; its first failure: "+j.firstCause)
	}
}
