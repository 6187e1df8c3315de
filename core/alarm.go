package core

import (
	"slices"
	"time"

	"github.com/xmpi-go/xmpi/proto"
)

// Alarm is a timer for a layer above. Its memory is the caller's, and moving it later costs nothing.
type Alarm struct {
	// Ring is called under the lock, during progress. It may send and set alarms, but not wait.
	Ring func()

	at     proto.Time
	listed bool
}

// Stop keeps the alarm from ringing.
func (a *Alarm) Stop() { a.at = proto.Never }

// SetAlarm has the alarm ring once, at a time on the clock of Now.
func (e *Engine) SetAlarm(a *Alarm, at time.Duration) {
	a.at = proto.Time(at)
	e.deadline = min(e.deadline, a.at)
	if !a.listed {
		a.listed = true
		e.alarms = append(e.alarms, a)
	}
}

func (e *Engine) ringAlarms() {
	for _, a := range e.alarms { // those that a Ring adds wait for the next round
		if a.at <= e.now {
			a.Stop()
			a.Ring()
		}
	}
	e.alarms = slices.DeleteFunc(e.alarms, func(a *Alarm) bool {
		e.deadline = min(e.deadline, a.at)
		a.listed = a.at != proto.Never
		return !a.listed
	})
}
