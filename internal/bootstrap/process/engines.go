package process

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/host/stall"
)

// Engines are the process's own and those of its further devices. They implement bootstrap.Engines.
type Engines struct {
	stalling chan struct{}

	mutex  sync.Mutex // never held with an engine's lock, whose release may run the application
	open   []*core.Engine
	failed []core.Failure
}

func newEngines() *Engines { return &Engines{stalling: make(chan struct{}, 1)} }

// Add has an engine watched, and told of all failures past and future. The caller does not hold
// its lock.
func (s *Engines) Add(e *core.Engine) (remove func()) {
	s.mutex.Lock()
	s.open = append(slices.Clip(s.open), e)
	failed := s.failed
	s.mutex.Unlock()

	e.Lock()
	defer e.Unlock()
	e.OnStall(func() {
		select {
		case s.stalling <- struct{}{}:
		default:
		}
	})
	for _, f := range failed {
		e.Fail(f.Rank, f.Reason)
	}
	return func() {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.open = slices.DeleteFunc(slices.Clone(s.open), func(other *core.Engine) bool { return other == e })
	}
}

func (s *Engines) each(f func(*core.Engine)) {
	s.mutex.Lock()
	open := s.open
	s.mutex.Unlock()
	for _, e := range open {
		e.Lock()
		f(e)
		e.Unlock()
	}
}

// Fail implements bootstrap.Engines.
func (s *Engines) Fail(rank int, reason string) {
	s.mutex.Lock()
	s.failed = append(s.failed, core.Failure{Rank: rank, Reason: reason})
	for _, e := range s.open {
		e.MarkDying(rank)
	}
	s.mutex.Unlock()
	s.each(func(e *core.Engine) { e.Fail(rank, reason) })
}

// Forget implements bootstrap.Engines.
func (s *Engines) Forget(rank int) { s.each(func(e *core.Engine) { core.WorldsOf(e).Forget(rank) }) }

// Poll implements bootstrap.Engines.
func (s *Engines) Poll(atLeast time.Duration) []stall.Lane {
	longest := map[int]stall.Lane{}
	s.each(func(e *core.Engine) {
		if e.Closed() {
			return
		}
		for _, lane := range e.Stalls(atLeast) {
			if lane.For > longest[lane.Rank].For {
				longest[lane.Rank] = stall.Lane(lane)
			}
		}
	})
	return slices.Collect(maps.Values(longest))
}

// Stalling implements bootstrap.Engines.
func (s *Engines) Stalling() <-chan struct{} { return s.stalling }
