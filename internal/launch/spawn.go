package launch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/daemon"
)

// finalizedDelay lets the news of ranks that end together share a message to each host.
const finalizedDelay = 2 * time.Millisecond

// spawn is a spawned world's start, which lasts until each of its ranks has met its parents or died after that. A
// rank that fails sooner fails the spawn: its world is abandoned, and the job goes on.
type spawn struct {
	starting  bool
	caller    int         // the job rank that asked for it
	reply     func(error) // to whoever waits for the start
	gone      func(error) // to whoever waits for its ranks to end
	connected int
	abandoned string // why, if it is
}

const cancelledSpawn = "its spawn was cancelled"

// answer deals with a rank's question, now or later.
func (j *job) answer(from *host, q daemon.Question) {
	answer := daemon.Answer{ID: q.ID}
	reply := func(err error) {
		if err != nil {
			answer.Error = err.Error()
		}
		from.send(answer)
	}
	switch spawned := cmp.Or(q.Await, q.Cancel); {
	case q.Name != nil: // Another job may be slow to answer.
		go func() { from.send(daemon.Answer{ID: q.ID, Name: j.names.Do(*q.Name)}) }()
	case q.Spawn != nil:
		answer.World = len(j.worlds)
		reply(j.spawn(q.Caller, q.Spawn))
	case spawned != 0 && (uint(spawned) >= uint(len(j.worlds)) || j.worlds[spawned].caller != q.Caller):
		reply(fmt.Errorf("spawn %d is not this rank's", spawned))
	case q.Await != 0:
		j.worlds[spawned].await(reply)
	case q.Cancel != 0:
		w := j.worlds[spawned]
		j.abandonWorld(w, cancelledSpawn)
		w.gone = reply
		j.checkGone(w)
	default:
		from.send(daemon.Answer{ID: q.ID, Finalized: slices.DeleteFunc(q.Finalized, func(rank int) bool { return !j.isRank(rank) || !j.ranks[rank].left })})
	}
}

func (j *job) spawn(caller int, request *agent.SpawnRequest) error {
	if j.stopping {
		return errors.New("the job is ending")
	}
	before := j.layout
	w, err := j.planSpawn(j.hostOf(caller), request)
	if err != nil {
		j.layout, j.hosts = before, j.hosts[:len(before.hosts)]
		return err
	}
	w.starting, w.caller = true, caller
	for _, h := range j.hosts[len(before.hosts):] {
		j.startHost(h)
	}
	if err := j.user.Do(func() error { return j.openSources(w) }); err != nil {
		j.abandonWorld(w, err.Error())
	}
	j.launch(w)
	return nil
}

func (j *job) planSpawn(caller *host, request *agent.SpawnRequest) (*world, error) {
	hosts := make([]hostState, len(j.hosts))
	for number, h := range j.hosts {
		hosts[number] = hostState{running: h.running, lost: h.lost || h.gone}
	}
	if err := j.layout.placeSpawn(j.options, request.Commands, hosts, caller.spec.Host); err != nil {
		return nil, err
	}
	if err := j.planHosts(); err != nil {
		return nil, err
	}
	return j.addWorld(programsOf(request.Commands), request.Parent)
}

func programsOf(commands []agent.Command) (programs []Program) {
	for _, c := range commands {
		programs = append(programs, Program{Ranks: c.Ranks, Args: c.Args, Env: c.Env, Path: c.Path, Dir: string(c.Dir), DirOptional: c.DirOptional})
	}
	return programs
}

func (j *job) rankConnected(number int) {
	r := &j.ranks[number]
	if r.connected {
		return
	}
	r.connected = true
	r.world.connected++
	if r.world.connected == r.world.size {
		r.world.answer(nil)
	}
}

func (s *spawn) await(reply func(error)) {
	switch {
	case s.starting:
		s.reply = reply
	case s.abandoned != "":
		reply(errors.New(s.abandoned))
	default:
		reply(nil)
	}
}

func (s *spawn) answer(err error) {
	s.starting = false
	if s.reply != nil {
		s.reply(err)
		s.reply = nil
	}
}

// failsSpawn reports whether a rank's failure is no failure of the job, and then deals with it.
func (j *job) failsSpawn(number int, cause string) bool {
	r := j.ranks[number]
	if r.world.starting && !r.connected {
		j.abandonWorld(r.world, cause)
	}
	return r.world.abandoned != ""
}

// abandonWorld ends what there is of a world that cannot start, or is not wanted.
func (j *job) abandonWorld(w *world, cause string) {
	if w.abandoned != "" {
		return
	}
	w.abandoned = cause
	w.answer(errors.New(cause))
	for number := w.first; number < w.first+w.size; number++ {
		if h := j.hostOf(number); w.launched && !h.lost {
			h.send(daemon.Kill{Rank: number})
		} else {
			j.rankGone(number)
		}
	}
}

func (j *job) checkGone(w *world) {
	if w.gone != nil && w.exited == w.size {
		w.gone(nil)
		w.gone = nil
	}
}

// abandonWorldsOn is for a host that cannot be reached.
func (j *job) abandonWorldsOn(h *host, cause string) {
	for _, w := range j.worlds {
		if w.byHost[h] != nil && w.starting {
			j.abandonWorld(w, cause)
		}
	}
}

// notifyExited tells the ranks of other worlds to expect no more of one that has finalized, or was abandoned.
func (j *job) notifyExited(number int) {
	if len(j.worlds) == 1 {
		return
	}
	if len(j.finalized) == 0 {
		j.after(finalizedDelay, func() {
			j.broadcast(daemon.NotifyFailed{Ranks: j.finalized})
			j.finalized = nil
		})
	}
	cause := j.ranks[number].world.abandoned
	j.finalized = append(j.finalized, agent.FailedRank{Rank: number, Reason: cause, Finalized: cause == ""})
}

// describeRank is how the user knows a job rank.
func (j *job) describeRank(number int) string {
	w := j.ranks[number].world
	if w.number == 0 {
		return fmt.Sprint("rank ", number)
	}
	return fmt.Sprintf("rank %d (rank %d of spawn %d)", number, number-w.first, w.number)
}
