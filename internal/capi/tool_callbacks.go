package capi

import (
	"slices"
	"sync"

	"github.com/xmpi-go/xmpi/internal/mpit"
)

// Events happen under the engine's lock, and on any thread. They wait in a queue until a call of the
// program's is about to return. Its callbacks then run one at a time, on a thread of its own and with no
// lock held, so that MPI_T_CB_REQUIRE_NONE is all they need.

var events struct {
	queue     mpit.EventQueue
	listening sync.Mutex // puts the calls of Listen in order
	raising   sync.Mutex

	registrations []*registration // under the mutex of tools; replaced, never changed in place
}

// registration has its state under the mutex of tools.
type registration struct {
	handle    address
	event     *mpit.Event
	callbacks [4]toolCallback // by safety, least first
	dropped   address
	running   bool         // one of its callbacks is
	onFree    toolCallback // waits for that to return
}

type toolCallback struct{ function, data address }

func (r *registration) callback() toolCallback {
	for _, callback := range r.callbacks {
		if callback.function != 0 {
			return callback
		}
	}
	return toolCallback{}
}

func withRegistration(handle address, use func(*registration) error) error {
	return withToolObject(handle, mpi.T_ERR_INVALID_HANDLE, use)
}

// withCallback is withRegistration for the callback of one level of safety.
func withCallback(handle, safety address, use func(*toolCallback)) error {
	return withRegistration(handle, func(r *registration) error {
		levels := []int{mpi.T_CB_REQUIRE_NONE, mpi.T_CB_REQUIRE_MPI_RESTRICTED, mpi.T_CB_REQUIRE_THREAD_SAFE, mpi.T_CB_REQUIRE_ASYNC_SIGNAL_SAFE}
		level := slices.Index(levels, int(safety))
		if level < 0 {
			return code(mpi.T_ERR_INVALID)
		}
		use(&r.callbacks[level])
		return nil
	})
}

// listen has the queue keep the events for which there is a callback.
func listen() {
	events.listening.Lock()
	defer events.listening.Unlock()
	var wanted []*mpit.Event
	tools.Lock()
	for _, r := range events.registrations {
		if r.callback().function != 0 && !slices.Contains(wanted, r.event) {
			wanted = append(wanted, r.event)
		}
	}
	tools.Unlock()
	events.queue.Listen(wanted...)
}

func (*call) TEventHandleAlloc(index int, _ address, _ *info) (int, error) {
	event, err := entryAt(mpit.Events, index)
	if err != nil {
		return 0, err
	}
	tools.Lock()
	defer tools.Unlock()
	r := &registration{event: event}
	r.handle, events.registrations = addToolObject(r), append(slices.Clip(events.registrations), r)
	return int(r.handle), nil
}

func (*call) TEventHandleFree(handle, data, function address) error {
	RaiseEvents()
	var now toolCallback
	err := withRegistration(handle, func(r *registration) error {
		delete(tools.objects, handle)
		events.registrations = slices.DeleteFunc(slices.Clone(events.registrations), func(other *registration) bool { return other == r })
		if r.running {
			r.onFree = toolCallback{function, data}
		} else {
			now = toolCallback{function, data}
		}
		return nil
	})
	listen()
	now.freed(handle)
	return err
}

func (f toolCallback) freed(registration address) {
	if f.function != 0 {
		invoke(f.function, int(registration), mpi.T_CB_REQUIRE_NONE, int(f.data))
	}
}

func (*call) TEventRegisterCallback(handle, safety address, _ *info, data, function address) error {
	defer listen()
	return withCallback(handle, safety, func(callback *toolCallback) { *callback = toolCallback{function, data} })
}

func (*call) TEventSetDroppedHandler(handle, function address) error {
	return withRegistration(handle, func(r *registration) error {
		r.dropped = function
		return nil
	})
}

// No hint changes a registration or a callback, so none is kept.

func (*call) TEventHandleSetInfo(handle address, _ *info) error {
	_, err := toolObject[registration](handle)
	return err
}

func (c *call) TEventHandleGetInfo(handle address) (int, error) {
	return noHints(c.TEventHandleSetInfo(handle, nil))
}

func (*call) TEventCallbackSetInfo(handle, safety address, _ *info) error {
	return withCallback(handle, safety, func(*toolCallback) {})
}

func (c *call) TEventCallbackGetInfo(handle, safety address) (int, error) {
	return noHints(c.TEventCallbackSetInfo(handle, safety, nil))
}

func noHints(err error) (int, error) {
	if err != nil {
		return 0, err
	}
	return infos.add(nil), nil
}

// RaiseEvents calls the program's callbacks for the events that have happened. It follows each Call
// that a thread of the program makes itself.
func RaiseEvents() {
	if events.queue.Due() {
		raiseEvents()
	}
}

// raiseEvents leaves those that the callbacks cause for the next call, or it might never return.
func raiseEvents() {
	if !events.raising.TryLock() {
		return
	}
	defer events.raising.Unlock()
	instances, dropped := events.queue.Take()
	tools.Lock()
	defer tools.Unlock()
	for _, instance := range instances {
		for _, r := range events.registrations {
			if callback := r.callback(); r.event.Stage == instance.Stage {
				handle := addToolObject(&eventInstance{r.event, instance})
				r.run(callback.function, int(handle), int(r.handle), mpi.T_CB_REQUIRE_NONE, int(callback.data))
				delete(tools.objects, handle)
			}
		}
	}
	for _, r := range events.registrations {
		if callback, n := r.callback(), dropped[r.event]; n > 0 && callback.function != 0 {
			r.run(r.dropped, n, int(r.handle), eventSource, mpi.T_CB_REQUIRE_NONE, int(callback.data))
		}
	}
}

// run gives up the mutex of tools to call a function, unless that is null or the registration is freed.
func (r *registration) run(function address, args ...int) {
	if function == 0 || tools.objects[r.handle] == nil {
		return
	}
	r.running = true
	tools.Unlock()
	invoke(function, args...)
	tools.Lock()
	r.running = false
	if onFree := r.onFree; onFree.function != 0 {
		tools.Unlock()
		onFree.freed(r.handle)
		tools.Lock()
	}
}
