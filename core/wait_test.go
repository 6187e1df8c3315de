package core

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/proto"
)

// sleepless is a Host that counts sleeps, and whose Yield lasts until another goroutine is done.
type sleepless struct {
	sleeps int
	done   chan struct{}
}

func (*sleepless) Now() proto.Time    { return 0 }
func (*sleepless) Wake()              {}
func (h *sleepless) Sleep(proto.Time) { h.sleeps++ }
func (h *sleepless) Yield()           { <-h.done }

func TestAWaiterSeesWhatWasDoneWhileItSteppedAside(t *testing.T) {
	host := &sleepless{done: make(chan struct{})}
	e, err := New(Config{Identity: link.Identity{Size: 1}, Host: host})
	require.NoError(t, err)
	met, intruded := false, false
	e.Lock()
	defer e.Unlock()
	require.NoError(t, e.Wait(t.Context(), ConditionFunc(func() bool {
		if e.polling && !intruded {
			intruded = true
			go func() {
				defer close(host.done)
				e.Lock()
				met = true
				e.Unlock()
			}()
			for e.wanted.Load() == 0 {
				runtime.Gosched()
			}
		}
		return met
	})))
	require.Zero(t, host.sleeps, "nobody would have woken it")
}
