package xmpi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/xmpi-go/xmpi/internal/bootstrap"
	"github.com/xmpi-go/xmpi/internal/bootstrap/port"
	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
)

// ErrSpawn means that some of the ranks to spawn could not start, or that the context has ended first. Once the
// root has it, none of them is left on a host that answers.
var ErrSpawn = errors.New("xmpi: the ranks could not be spawned")

// Command is a program for Spawn. Relative paths start at the working directory of the root.
type Command struct {
	// Program is found as xmpi-run finds one, but first in the directories of Path. If it has a slash, it is
	// relative to Dir.
	Program string
	Args    []string // without the program's name
	Ranks   int
	Env     []string // NAME=VALUE, on top of what all the job's ranks get
	Dir     string   // by default the root's, on hosts that have it
	Path    []string
	// Hosts is a list as for xmpi-run --host, and HostFile a file as for --hostfile. Without either, the ranks go to
	// the job's own hosts, the least used first.
	Hosts, HostFile string
}

func (c *Command) request() (r agent.Command, err error) {
	switch {
	case c.Program == "" || c.Ranks < 1:
		return r, fmt.Errorf("%w: a command needs a program and at least one rank, not %q and %d", ErrArgument, c.Program, c.Ranks)
	case slices.ContainsFunc(c.Env, func(variable string) bool { return strings.Index(variable, "=") < 1 }):
		return r, fmt.Errorf("%w: a command's variables are NAME=VALUE", ErrArgument)
	}
	r = agent.Command{Ranks: c.Ranks, Args: append([]string{c.Program}, c.Args...), Env: c.Env, DirOptional: c.Dir == "", Hosts: c.Hosts}
	for _, dir := range append([]string{c.Dir}, c.Path...) {
		if dir, err = filepath.Abs(dir); err != nil {
			return r, err
		}
		r.Path = append(r.Path, dir)
	}
	r.Dir, r.Path = rpc.String(r.Path[0]), r.Path[1:]
	if c.HostFile != "" {
		var text []byte
		text, err = os.ReadFile(c.HostFile)
		r.HostFile = rpc.String(text)
	}
	return r, err
}

// Spawn starts the ranks of some commands as a world of their own, and returns the intercommunicator with them once
// all have called Init. They get theirs from Parent. It is collective, and only the root's commands count.
func (c *Comm) Spawn(ctx context.Context, root int, commands ...Command) (*Comm, error) {
	s := spawning{session: c.session, commands: commands}
	children, err := c.meet(ctx, "Spawn", ErrSpawn, meeting{root: root, open: s.open, ended: s.ended})
	if s.listener != nil {
		if err != nil {
			s.cancel()
		}
		s.listener.Close()
	}
	return children, err
}

// spawning is the root's part of a Spawn.
type spawning struct {
	session  *Session
	commands []Command
	listener *port.Listener // nil unless the launcher has taken the request
	spawned  bootstrap.Spawned
	// starting ends when the launcher has answered. Its cause is errStarted, or why the ranks have not.
	starting context.Context
}

var errStarted = errors.New("the ranks have started")

// launcherPatience is how long the launcher gets to say why the children have hung up, or that they are gone.
const launcherPatience = 2 * time.Second

func (s *spawning) open(ctx context.Context) (channel, error) {
	if len(s.commands) == 0 {
		return nil, fmt.Errorf("%w: there is no command", ErrArgument)
	}
	requests := make([]agent.Command, len(s.commands))
	for i := range requests {
		var err error
		if requests[i], err = s.commands[i].request(); err != nil {
			return nil, err
		}
	}
	listener, spawned, err := s.session.process.Job.Worlds.Spawn(requests)
	if err != nil {
		return nil, err
	}
	starting, answer := context.WithCancelCause(ctx)
	s.listener, s.spawned, s.starting = listener, spawned, starting
	go func() { answer(cmp.Or(spawned.Await(), errStarted)) }()
	conn, err := listener.Accept(starting)
	if err != nil {
		return nil, err
	}
	return childChannel{conn, s}, nil
}

// ended waits for the launcher, which from then on takes a child's failure for the job's.
func (s *spawning) ended(err error) error {
	if err != nil {
		return err
	}
	<-s.starting.Done()
	if cause := context.Cause(s.starting); !errors.Is(cause, errStarted) {
		return cause
	}
	return nil
}

// cancel has the children killed. A host that does not answer must not hold up a call whose context has ended.
func (s *spawning) cancel() {
	gone := make(chan struct{})
	go func() {
		defer close(gone)
		s.spawned.Cancel()
	}()
	select {
	case <-gone:
	case <-time.After(launcherPatience):
	}
}

// childChannel prefers the launcher's account of a failure, which names the rank.
type childChannel struct {
	*port.Conn
	spawning *spawning
}

func (c childChannel) Exchange(ctx context.Context, ours []byte) ([]byte, error) {
	theirs, err := c.Conn.Exchange(ctx, ours)
	if err != nil {
		select {
		case <-c.spawning.starting.Done():
			err = cmp.Or(c.spawning.ended(nil), err)
		case <-time.After(launcherPatience):
		}
	}
	return theirs, err
}

// parents is how a spawned process's first session has met those that spawned it.
var parents struct {
	once sync.Once
	comm atomic.Pointer[Comm]
	err  error
}

// parentContext is that of a spawned world while it meets its parents.
const parentContext = 4

func (s *Session) meetParents() error {
	parents.once.Do(func() {
		job := s.process.Job
		if job.Parent == "" {
			return
		}
		world := s.newComm(parentContext, s.WorldGroup().members, nil)
		inter, err := world.meet(context.Background(), "Init", ErrSpawn, meeting{open: dial(job.Parent), attached: job.Worlds.Connected})
		if err != nil {
			parents.err = err
			job.FailToStart(fmt.Errorf("meeting its parents: %w", err))
		}
		parents.comm.Store(inter)
	})
	return parents.err
}

// Parent returns the intercommunicator with the ranks that spawned this process. It belongs to the process's first
// session. It is nil if there are none, or once it is freed or disconnected.
func Parent() *Comm {
	if c := parents.comm.Load(); c != nil && c.usable() == nil {
		return c
	}
	return nil
}

// Universe returns how many ranks the job's hosts have slots for, or the size of this world if that is more. It is
// Undefined unless the user has told xmpi-run of slots.
func (s *Session) Universe() int {
	if s.process == nil || s.process.Job.Universe == 0 {
		return Undefined
	}
	return max(s.process.Job.Universe, s.engine.Size())
}

// Program returns which of the commands of Spawn or xmpi-run this process runs, from 0. Under another launcher, or
// none, it is Undefined.
func (s *Session) Program() int {
	if s.process == nil || !s.process.Job.UnderXmpiRun() {
		return Undefined
	}
	return s.process.Job.Program
}
