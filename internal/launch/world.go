package launch

import (
	"maps"
	"slices"

	"github.com/xmpi-go/xmpi/internal/host/daemon"
)

// world is ranks that start together, and have barriers of their own: those of the command line, or of one spawn.
// The job numbers the ranks of all its worlds in a row.
type world struct {
	number, first, size int
	parts               []*part // in the order of their first ranks
	byHost              map[*host]*part
	local, remote       []daemon.Program // as this machine runs them, and others
	parent              string           // the port that its ranks connect to

	launched    bool // its hosts have been told to start it
	joined      int
	exited      int
	neverJoined int               // a rank that exited without Init, or -1
	barrier     map[string]string // the values brought to the PMI barrier under way
	spawn
}

// part is a world's ranks on one host.
type part struct {
	host      *host
	ranks     int
	alive     int  // those that a barrier waits for
	inBarrier bool // they are all in it
}

// addWorld makes one of the ranks that the layout has placed since the last.
func (j *job) addWorld(programs []Program, parent string) (w *world, err error) {
	w = &world{
		number: len(j.worlds), first: len(j.ranks), size: len(j.layout.hostOf) - len(j.ranks), parent: parent,
		byHost: map[*host]*part{}, neverJoined: -1, barrier: map[string]string{},
	}
	env := j.user.Environ()
	if w.local, err = j.options.programs(programs, env); err != nil {
		return nil, err
	}
	if w.remote, err = j.options.programs(programs, portable(env)); err != nil {
		return nil, err
	}
	for _, number := range j.layout.hostOf[w.first:] {
		h := j.hosts[number]
		if w.byHost[h] == nil {
			w.byHost[h] = &part{host: h}
			w.parts = append(w.parts, w.byHost[h])
		}
		w.byHost[h].ranks++
		w.byHost[h].alive++
		h.running++
		j.ranks = append(j.ranks, rank{world: w})
	}
	j.worlds = append(j.worlds, w)
	return w, nil
}

func (j *job) ranksOf(w *world) []rank { return j.ranks[w.first:][:w.size] }

// launch starts a world once every one of its hosts has answered, so that it runs whole or not at all.
func (j *job) launch(w *world) {
	if w.launched || w.abandoned != "" || slices.ContainsFunc(w.parts, func(p *part) bool { return !p.host.connected }) {
		return
	}
	w.launched = true
	before := 0
	for _, p := range w.parts {
		spec := daemon.World{
			Number: w.number, First: w.first, Hosts: j.layout.hostOf[w.first:][:w.size], Programs: w.local, Parent: w.parent,
			Local: len(j.layout.given) == 1 && len(w.parts) == 1 && hostKey(j.layout.given[0]) == hostKey(j.layout.hosts[p.host.spec.Host]), Sharing: p.host.running,
		}
		if p.host.spec.Via != daemon.ViaPipe {
			spec.Programs = w.remote
		}
		if j.lab != nil {
			spec.Before, spec.Sharing = before, len(j.ranks)-j.exited
		}
		if j.options.Spawn != nil { // The parent is there too.
			spec.Sharing++
		}
		p.host.send(spec)
		before += p.ranks
	}
	w.local, w.remote = nil, nil // A job may spawn for weeks.
	if w.parent != "" {          // Its parents wait, if none of its own ranks does.
		j.awaitInit(w, 0, 0)
	}
}

func (w *world) enterBarrier(h *host, values map[string]string) {
	w.byHost[h].inBarrier = true
	maps.Copy(w.barrier, values)
	w.releaseBarrier()
}

// releaseBarrier ends a PMI barrier once every rank that lives is in it.
func (w *world) releaseBarrier() {
	if slices.ContainsFunc(w.parts, func(p *part) bool { return p.alive > 0 && !p.inBarrier }) {
		return
	}
	out := daemon.NewBarrierOut(w.number, w.barrier)
	w.barrier = map[string]string{}
	for _, p := range w.parts {
		p.inBarrier = false
		if !p.host.lost {
			p.host.send(out)
		}
	}
}
