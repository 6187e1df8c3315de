package bootstrap

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/xmpi-go/xmpi/internal/bootstrap/port"
	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/proto"
)

// No launcher sees both of two jobs. So each rank keeps a connection to one rank of each world that it has met in
// another job. That one passes on the failures in its world, and its own exit stands for the world's.

// watchPatience is how long that rank gets to take the connection.
const watchPatience = time.Minute

// state says what it means if a connection ends now.
type state int

const (
	running           state = iota + 1 // the world has failed
	finalizedAlone                     // that rank needs nothing more
	finalizedTogether                  // none of the world does
)

// news has one of its fields.
type news struct {
	State  state             `json:",omitempty"`
	Failed *agent.FailedRank `json:",omitempty"` // by its rank in the world
}

// otherJobs is both ends of those connections.
type otherJobs struct {
	mutex    sync.Mutex
	ports    map[bool]*port.Listener // by whether other machines reach it
	watchers map[*port.Conn]bool
	watched  map[proto.JobKey]bool
}

// speakFor returns the port at which other jobs watch this rank's world, if it is the member to have one.
func (w *Worlds) speakFor(self *Member, members []Member, spread bool) (string, error) {
	first := slices.IndexFunc(members, func(m Member) bool { return m.World == self.World })
	if members[first].Rank != self.Rank || !slices.ContainsFunc(members, func(m Member) bool { return m.Job != self.Job }) {
		return "", nil
	}
	o := &w.otherJobs
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.ports == nil {
		o.ports, o.watchers = map[bool]*port.Listener{}, map[*port.Conn]bool{}
	}
	if o.ports[spread] == nil {
		listener, err := w.listen(spread)
		if err != nil {
			return "", err
		}
		o.ports[spread] = listener
		go o.serve(listener)
	}
	return o.ports[spread].Name(), nil
}

func (o *otherJobs) serve(listener *port.Listener) {
	for {
		watcher, err := listener.Accept(context.Background())
		if err != nil {
			return
		}
		o.mutex.Lock()
		o.watchers[watcher] = true
		_ = watcher.Send(nil) // It now misses no news. If it has gone, Receive says so.
		o.mutex.Unlock()
		go func() {
			_, _ = watcher.Receive() // It sends nothing.
			o.mutex.Lock()
			defer o.mutex.Unlock()
			delete(o.watchers, watcher)
			watcher.Close()
		}()
	}
}

func (o *otherJobs) announce(n news) {
	text, _ := json.Marshal(n) // It cannot fail.
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for watcher := range o.watchers {
		_ = watcher.Send(text) // It has gone.
	}
}

func (w *Worlds) watchOtherJobs(self *Member, members []Member) error {
	for i, m := range members {
		if !firstOfWorld(members, i) || m.Job == self.Job || !w.otherJobs.setWatched(m.World, true) {
			continue
		}
		ctx, cancel := context.WithTimeout(context.Background(), watchPatience)
		conn, err := port.Dial(ctx, m.Port)
		cancel()
		if err == nil {
			if _, err = conn.Receive(); err != nil {
				conn.Close()
			}
		}
		if err != nil {
			w.otherJobs.setWatched(m.World, false)
			return fmt.Errorf("reaching rank %d of the other job: %w", m.Rank, err)
		}
		go w.watch(conn, w.job.World(m.World), m.Rank)
	}
	return nil
}

// setWatched reports whether that is a change.
func (o *otherJobs) setWatched(world proto.JobKey, watched bool) bool {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.watched == nil {
		o.watched = map[proto.JobKey]bool{}
	}
	before := o.watched[world]
	o.watched[world] = watched
	return before != watched
}

func (w *Worlds) watch(conn *port.Conn, world link.World, speaker int) {
	defer w.otherJobs.setWatched(world.Key, false)
	defer conn.Close()
	last := running
	for text, err := conn.Receive(); err == nil; text, err = conn.Receive() {
		var n news
		switch {
		case json.Unmarshal(text, &n) != nil:
		case n.Failed == nil:
			last = n.State
		case uint(n.Failed.Rank) < uint(world.Size):
			reason := fmt.Sprintf("as rank %d of another job %s", n.Failed.Rank, n.Failed.Reason)
			w.depart(world.First+n.Failed.Rank, agent.FailedRank{Reason: reason})
		}
	}
	for rank := range world.Size {
		if last != finalizedAlone || rank == speaker {
			reason := fmt.Sprintf("it is rank %d of another job, whose rank %d has ended without calling Finalize, or is cut off", rank, speaker)
			w.depart(world.First+rank, agent.FailedRank{Reason: reason, Finalized: last != running})
		}
	}
}
