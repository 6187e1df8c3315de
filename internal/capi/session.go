package capi

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/xmpi-go/xmpi"
)

// session is a session that the program opened by name.
type session struct {
	*xmpi.Session
	object
}

var sessions = newTable[session](sessionPrefix, "session", &mpi.ERR_SESSION, &mpi.SESSION_NULL)

// open lists the sessions, oldest first.
var open struct {
	sync.Mutex
	sessions []*xmpi.Session
}

func (c *call) session(i int) *session {
	s := sessions.get(c, c.args[i])
	if s != nil {
		c.owner = &s.object
	}
	return s
}

// anySession returns the session for a call that names none: that of MPI_Init, or else the oldest.
func (c *call) anySession() *xmpi.Session {
	if world := comms.find(mpi.COMM_WORLD); world != nil {
		return world.Session()
	}
	open.Lock()
	defer open.Unlock()
	if len(open.sessions) == 0 {
		c.ok(comms.missing(mpi.COMM_WORLD))
		return nil
	}
	return open.sessions[0]
}

func (c *call) SessionInit(hints *info, h *errhandler) (int, error) {
	levels := slices.Sorted(maps.Values(threadLevels()))
	if level, given := hints.get("thread_level"); given && !slices.Contains(levels, level) {
		return 0, failf(mpi.ERR_ARG, "thread_level is %q, and not one of %s", level, strings.Join(levels, ", "))
	}
	inner, err := xmpi.NewSession()
	if err != nil {
		return 0, err
	}
	describeJob(inner)
	open.Lock()
	defer open.Unlock()
	open.sessions = append(open.sessions, inner)
	if !threaded {
		threaded = true
	}
	s := &session{Session: inner}
	s.prefix, s.instance = sessionPrefix, inner
	s.setHandler(h)
	s.handle = sessions.add(s)
	return s.handle, nil
}

func (c *call) SessionFinalize(cell cells) error {
	handle, s := sessions.release(c, cell)
	if s == nil {
		return nil
	}
	sessions.remove(handle)
	open.Lock()
	open.sessions = slices.DeleteFunc(open.sessions, func(other *xmpi.Session) bool { return other == s.Session })
	open.Unlock()
	return c.retire(&s.object, s.Finalize())
}

func (*call) SessionGetInfo(*session) (int, error) {
	return infos.add(&info{pairs: []pair{{"thread_level", "MPI_THREAD_MULTIPLE"}, memoryKinds}}), nil
}

const worldSet, selfSet = "mpi://WORLD", "mpi://SELF"

var processSets = []string{worldSet, selfSet}

// processSet ignores case, as one does in a URI's scheme and host.
func (c *call) processSet(s *session, name string) xmpi.Group {
	if strings.EqualFold(name, selfSet) {
		return s.SelfGroup()
	}
	if !strings.EqualFold(name, worldSet) {
		c.fail(mpi.ERR_ARG, "there is no process set %q", name)
	}
	return s.WorldGroup()
}

func (*call) SessionGetNumPsets(*session, *info) (int, error) { return len(processSets), nil }

func (c *call) SessionGetNthPset(_ *session, _ *info, n int, size cells, into address) error {
	if n < 0 || n >= len(processSets) {
		return failf(mpi.ERR_ARG, "there is no process set %d among %d", n, len(processSets))
	}
	c.putString(into, size.get(0), processSets[n])
	size.set(0, len(processSets[n])+1)
	return nil
}

func (c *call) SessionGetPsetInfo(s *session, name string) (int, error) {
	size := c.processSet(s, name).Size()
	if c.err != nil {
		return 0, c.err
	}
	return infos.add(&info{pairs: []pair{{"mpi_size", strconv.Itoa(size)}}}), nil
}

func (c *call) GroupFromSessionPset(s *session, name string) (int, error) {
	return c.newGroup(c.processSet(s, name), nil)
}
