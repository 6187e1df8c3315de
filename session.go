package xmpi

import (
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/bootstrap/process"
	"github.com/xmpi-go/xmpi/internal/mpi/coll"
	"github.com/xmpi-go/xmpi/internal/mpi/group"
	"github.com/xmpi-go/xmpi/internal/mpi/segment"
	"github.com/xmpi-go/xmpi/internal/mpi/testhook"
	"github.com/xmpi-go/xmpi/internal/mpi/ulfm"
	"github.com/xmpi-go/xmpi/rma"
)

// Session is an instance of xmpi, which owns communicators and their requests. A process may
// have many, together or one after another; Init opens one of them.
type Session struct {
	engine      *core.Engine
	hosts       group.Hosts
	collectives *coll.Runtime
	recovery    *ulfm.Service
	process     *process.Process // nil in a simulation
	windows     *rma.Service
	initial     bool // it is Init's
	finalized   atomic.Bool

	// The engine's lock guards the rest.
	requests         requestPool
	sendBuffer       *sendBuffer
	unclaimed        []error                     // of freed requests
	identity         uint64                      // among all the job's sessions, once it has a finalizeBarrier
	finalizeBarriers map[uint64]*finalizeBarrier // by context
}

// maxUnclaimed bounds Session.unclaimed.
const maxUnclaimed = 16

// NewSession opens a session. A process's first, or its Init, joins the job and waits until every
// rank does; later ones wait for nobody.
func NewSession() (*Session, error) {
	p, err := process.Join()
	if err != nil {
		return nil, err
	}
	if err := p.Open(); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrState, err)
	}
	s := newSession(p.Collectives, p.Recovery, p.Windows)
	s.process = p
	if err := s.meetParents(); err != nil {
		return nil, err
	}
	return s, nil
}

func newSession(collectives *coll.Runtime, recovery *ulfm.Service, windows *rma.Service) *Session {
	return &Session{engine: collectives.Engine, hosts: collectives.Hosts, collectives: collectives, recovery: recovery, windows: windows, finalizeBarriers: map[uint64]*finalizeBarrier{}}
}

func init() {
	testhook.NewWorld = func(engine *core.Engine, hosts group.Hosts, segments segment.Source) any {
		return newSession(&coll.Runtime{Engine: engine, Hosts: hosts}, ulfm.New(engine), rma.NewService(engine, hosts, segments)).world()
	}
}

// worldContext is the context of Init's communicator.
const worldContext = 2

func (s *Session) world() *Comm { return s.newComm(worldContext, s.WorldGroup().members, nil) }

// WorldGroup returns the group of all the job's ranks: MPI's process set mpi://WORLD.
func (s *Session) WorldGroup() Group { return Group{s, group.First(s.engine.Size())} }

// SelfGroup returns the group of this rank alone: MPI's process set mpi://SELF.
func (s *Session) SelfGroup() Group { return Group{s, group.Of([]int{s.engine.Rank()})} }

// Self returns a new communicator of this rank alone.
func (s *Session) Self() *Comm {
	s.engine.Lock()
	defer s.engine.Unlock()
	return s.newComm(s.collectives.NewContext(), s.SelfGroup().members, nil)
}

// Finalize ends the session, and delivers all that it has sent. It returns when the other ranks of
// its communicators have begun to end theirs. Its error includes those of requests that were freed
// before they failed. A process must not exit with a session open.
func (s *Session) Finalize() error {
	s.awaitCallbacks() // while they can still call xmpi
	if s.finalized.Swap(true) {
		return fmt.Errorf("%w: Finalize was called before", ErrState)
	}
	err := s.runFinalizeBarriers()
	if s.initial {
		err = errors.Join(err, s.process.Synchronize())
	}
	if s.process != nil {
		err = errors.Join(err, s.process.Close(s.initial))
	}
	s.awaitCallbacks()
	return errors.Join(err, s.unclaimedError())
}

func (s *Session) awaitCallbacks() {
	s.engine.Lock()
	defer s.engine.Unlock()
	s.engine.AwaitCallbacks()
}

func (s *Session) usable() error {
	if s.finalized.Load() {
		return ErrFinalized
	}
	return nil
}

// keepError holds the error of an operation that nobody waits for, until Finalize.
func (s *Session) keepError(err error) {
	if err != nil && !errors.Is(err, ErrFinalized) && len(s.unclaimed) < maxUnclaimed {
		s.unclaimed = append(s.unclaimed, err)
	}
}

func (s *Session) unclaimedError() error {
	s.engine.Lock()
	defer s.engine.Unlock()
	return errors.Join(s.unclaimed...)
}
