// Package sleep is the real clock and scheduler under the engine.
package sleep

import (
	"encoding/binary"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/proto"
)

var origin = time.Now()

// Sleeper blocks one goroutine on a set of descriptors. It calls ppoll itself: Go's own poller
// would stay registered on them, and make every sender pay for a wake-up.
type Sleeper struct {
	descriptors atomic.Pointer[[]unix.PollFd] // the first is the eventfd behind Wake
	own         [2]unix.PollFd                // that eventfd, and the timer
	busyAt      proto.Time                    // when a sleep last ended for a reason

	closing sync.RWMutex // keeps a late Wake off a descriptor number that has been reused
	wakeFD  int
}

// New returns a Sleeper on descriptors, which stay the caller's.
func New(descriptors []int) (*Sleeper, error) {
	wakeFD, err := unix.Eventfd(0, unix.EFD_CLOEXEC|unix.EFD_NONBLOCK)
	if err != nil {
		return nil, fmt.Errorf("create an eventfd: %w", err)
	}
	timer, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_CLOEXEC)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("create a timerfd: %w", err), unix.Close(wakeFD))
	}
	addProcs(1)
	s := &Sleeper{wakeFD: wakeFD, own: [2]unix.PollFd{{Fd: int32(wakeFD), Events: unix.POLLIN}, {Fd: int32(timer), Events: unix.POLLIN}}}
	s.setDescriptors(descriptors)
	return s, nil
}

func (s *Sleeper) setDescriptors(descriptors []int) {
	var all []unix.PollFd
	for _, fd := range append([]int{s.wakeFD}, descriptors...) {
		all = append(all, unix.PollFd{Fd: int32(fd), Events: unix.POLLIN})
	}
	s.descriptors.Store(&all)
}

// Watch replaces the descriptors, and ends a sleep on the old ones. Any goroutine may call it until Close.
func (s *Sleeper) Watch(descriptors []int) {
	s.setDescriptors(descriptors)
	s.Wake()
}

// Now reads the monotonic clock.
func (*Sleeper) Now() proto.Time { return proto.Time(time.Since(origin)) }

// Sleep returns when a descriptor is readable, when Wake is called, or at the deadline; a signal
// may end it early.
func (s *Sleeper) Sleep(deadline proto.Time) { s.block(*s.descriptors.Load(), deadline) }

// SleepUntilTimer returns when Wake is called or the timer expires; a signal may end it early.
func (s *Sleeper) SleepUntilTimer() { s.block(s.own[:], proto.Never) }

func (s *Sleeper) block(descriptors []unix.PollFd, deadline proto.Time) {
	woken := s.ppoll(descriptors, deadline)
	if now := s.Now(); woken || now >= deadline {
		s.busyAt = now
	}
	if woken && descriptors[0].Revents != 0 {
		var count [8]byte
		_, _ = unix.Read(int(descriptors[0].Fd), count[:])
	}
}

// Wake ends the current or next sleep. Any goroutine may call it, after Close too.
func (s *Sleeper) Wake() {
	var one [8]byte
	binary.NativeEndian.PutUint64(one[:], 1)
	s.closing.RLock()
	defer s.closing.RUnlock()
	_, _ = unix.Write(s.wakeFD, one[:]) // fails only once closed
}

// Yield offers the core to another thread.
func (*Sleeper) Yield() { unix.RawSyscallNoError(unix.SYS_SCHED_YIELD, 0, 0, 0) }

// Close releases the Sleeper, in which nobody may be sleeping.
func (s *Sleeper) Close() error {
	s.closing.Lock()
	defer s.closing.Unlock()
	addProcs(-1)
	wakeFD := s.wakeFD
	s.wakeFD = -1
	return errors.Join(unix.Close(wakeFD), unix.Close(int(s.own[1].Fd)))
}
