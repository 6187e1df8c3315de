package rma

import (
	"time"

	"github.com/xmpi-go/xmpi/core"
)

// A part's lock is a ticket lock for readers and writers, after Mellor-Crummey and Scott. It needs
// only additions, so the BPF program can serve it, and it lets lockers in by order of arrival, so
// no writer starves. One word counts those who have entered the queue and one those who have left:
// writers in the low half, readers in the high. A writer's turn comes when all before it have left,
// and a reader's when all writers before it have.
const (
	writer uint64 = 1
	reader uint64 = 1 << 32
)

// A locker looks again after an eighth of the time that it has waited, within these bounds.
const minPause, maxPause = time.Microsecond, time.Millisecond

func nextLook(since, now time.Duration) time.Duration {
	return now + min(max((now-since)/8, minPause), maxPause)
}

// globalLockOffset marks a kindLock that is for a lockWord.
const globalLockOffset = 1

// lockStep adds to both words of the part's lock, and returns what they were; or to its
// lockWord, and returns what it has become.
func (c *control) lockStep(offset int, enter, leave uint64) (entered, left uint64) {
	if offset == globalLockOffset {
		return c.global.Add(enter), 0
	}
	return c.entered.Add(enter) - enter, c.left.Add(leave) - leave
}

type lockState uint8

const (
	unlocked  lockState = iota
	entering            // its ticket is on the way
	queueing            // for its turn
	holding             // its turn has come
	unchecked           // NoCheck says that nobody competes
	releasing           // its leaving is on the way
)

// lock is this rank's place at another's lock.
type lock struct {
	peer      *peer
	state     lockState
	role      uint64 // writer or reader
	ticket    uint64
	abandoned bool // a ticket cannot be returned, so it is given up when its turn comes
	global    bool // it holds the global lock too, until it has left this one
	since     time.Duration
	timer     core.Timer
}

func (l *lock) init(p *peer) {
	l.peer, l.timer.Fire = p, func() { l.step(0, 0) }
}

func (l *lock) held() bool {
	return l.state == holding || l.state == unchecked || l.peer.window.holdsAll
}

// Done reports whether the lock has come to rest, held or not.
func (l *lock) Done() bool { return l.state == unlocked || l.state == holding || l.state == unchecked }

func (l *lock) step(enter, leave uint64) {
	o := l.peer.window.service.operations.Get()
	o.Kind, o.passive, o.words = kindLock, true, [2]uint64{enter, leave}
	l.peer.enqueue(o)
}

func (l *lock) acquire(role uint64) {
	l.state, l.role, l.abandoned = entering, role, false
	l.step(role, 0)
}

// release follows the operations before it.
func (l *lock) release() {
	if l.state != holding {
		if l.state == unchecked {
			l.state = unlocked
		}
		l.peer.closeDirect()
		l.peer.askForConfirmation()
		return
	}
	l.state = releasing
	l.step(0, l.role)
}

func (l *lock) abandon() {
	l.abandoned = true
	if l.state == holding {
		l.release()
	}
}

// replied takes the answer to a step.
func (l *lock) replied(entered, left uint64, err error) {
	e := l.peer.window.engine
	if err != nil || l.state == releasing {
		l.state = unlocked
		if l.peer.err == nil {
			l.peer.err = err
		}
		l.leaveGlobal()
		return
	}
	if l.state == entering {
		l.state, l.ticket, l.since = queueing, entered, 0
	}
	if left == l.ticket || l.role == reader && uint32(left) == uint32(l.ticket) {
		l.state = holding
		if l.abandoned {
			l.release()
		}
		return
	}
	now := e.Now()
	if l.since == 0 {
		l.since = now
	}
	e.SetTimer(&l.timer, nextLook(l.since, now))
}

func (l *lock) leaveGlobal() {
	if l.global {
		l.global = false
		l.peer.window.global.unlockWriter()
	}
}
