package launch

import (
	"fmt"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/daemon"
)

const (
	// slowInit is how long ranks wait in Init before the user is told for whom.
	slowInit = 10 * time.Second
	// initTick counts that time, so that none passes while the job is suspended.
	initTick = 250 * time.Millisecond
)

// rank is what the launcher knows of one.
type rank struct {
	world                *world
	joined, left, exited bool
	connected            bool // to its parents
	stats                *agent.Stats
	answer               string // to the Query that --timeout sends
	polling              bool   // a Poll is under way
	failure              string // why --keep-going has excluded it
	notified             bool   // the others have been told so
}

// alive reports whether others may still depend on the rank.
func (r rank) alive() bool { return !r.exited && r.failure == "" }

func (j *job) rankJoined(number int) {
	if j.ranks[number].joined {
		j.ranks[number].left = false // it has opened a session after finalizing its last
		return
	}
	j.ranks[number].joined = true
	w := j.ranks[number].world
	w.joined++
	if w.joined == 1 && w.parent == "" {
		j.awaitInit(w, w.joined, 0)
	}
	j.checkInit(w)
}

// foreignLibrary is for a rank that has got past the preloaded library, or had none.
func (j *job) foreignLibrary(on *host, number int) {
	const cause = "runs on another MPI library: it is linked statically or loaded by an unknown name, or xmpi's C library is not installed"
	if j.failsSpawn(number, j.nameOf(number)+" "+cause) {
		return
	}
	if j.options.Encrypt {
		j.fail(StatusLauncher, fmt.Sprintf("--encrypt cannot protect %s, which %s", j.nameOf(number), cause))
	} else {
		j.notice(on, fmt.Sprintf("rank %d %s", number, cause))
	}
}

func (j *job) checkInit(w *world) {
	if (w.joined > 0 || w.parent != "") && w.neverJoined >= 0 {
		j.rankFailed(w.neverJoined, StatusEarlyExit, "exited without calling Init, for which other ranks wait")
	}
}

// awaitInit watches for a rank that never comes. waited is the time since the last one did.
func (j *job) awaitInit(w *world, joined int, waited time.Duration) {
	late := slices.IndexFunc(j.ranksOf(w), func(r rank) bool { return !r.joined })
	if late < 0 || j.stopping || w.abandoned != "" {
		return
	}
	late += w.first
	if joined < w.joined {
		joined, waited = w.joined, 0
	}
	message := fmt.Sprintf("has not called Init, in which %d of %d ranks have waited for %v", joined, w.size, waited)
	if waited >= j.options.InitTimeout {
		j.rankFailed(late, StatusLauncher, message+" (--init-timeout)")
		return
	}
	if waited == slowInit {
		j.output.say(j.nameOf(late) + " " + message)
	}
	j.after(initTick, func() { j.awaitInit(w, joined, waited+initTick) })
}

func (j *job) rankExited(exit daemon.Exited) {
	r := j.ranks[exit.Rank]
	switch status, cause := describeExit(exit); {
	case r.failure != "" || r.world.abandoned != "":
	case status != 0 && r.left:
		// The others are past Finalize too and need nothing of it. They may be saving results.
		j.recordFailure(status, j.nameOf(exit.Rank)+" "+cause)
		if j.keepsGoing() { // Or they may open another session.
			j.exclude(exit.Rank, cause)
		}
	case status != 0:
		j.errorExit = j.errorExit || status <= statusSignal // A wrapper reports a signal as a status too.
		j.rankFailed(exit.Rank, status, cause)
	case r.joined && !r.left:
		j.rankFailed(exit.Rank, StatusEarlyExit, "exited without calling Finalize")
	case !r.joined && r.world.neverJoined < 0:
		r.world.neverJoined = exit.Rank
		j.checkInit(r.world)
	}
	j.rankGone(exit.Rank)
}

func (j *job) rankGone(number int) {
	if j.ranks[number].exited {
		return
	}
	j.ranks[number].exited = true
	j.exited++
	j.hostOf(number).running--
	if r := j.ranks[number]; r.failure == "" && (r.left || r.world.abandoned != "") {
		j.notifyExited(number)
	}
	w := j.ranks[number].world
	w.exited++
	j.checkGone(w)
	if j.exited == len(j.ranks) {
		j.finish()
	}
}

func (j *job) rankDisconnected(number int) {
	if r := j.ranks[number]; r.joined && !r.left && !r.exited {
		j.rankFailed(number, StatusEarlyExit, "ended without calling Finalize, inside a wrapper that is still running")
	}
}

func describeExit(exit daemon.Exited) (status int, cause string) {
	switch signal := exit.Status.Signal(); {
	case exit.OutOfMemory:
		return statusSignal + int(unix.SIGKILL), "ran out of memory and was killed by the kernel"
	case exit.Status.Signaled():
		return statusSignal + int(signal), fmt.Sprintf("was killed by %s (%v)", unix.SignalName(signal), signal)
	}
	return exit.Status.ExitStatus(), fmt.Sprint("exited with status ", exit.Status.ExitStatus())
}
