package capi

import (
	"errors"
	"sync"

	"github.com/xmpi-go/xmpi/internal/mpit"
)

// tools is the state of the tool interface, which threads may use whatever MPI_Init has granted. Its
// mutex is never held around the registry or the program's callbacks: both may come back here.
var tools struct {
	sync.Mutex
	users      int // calls of MPI_T_init_thread that no MPI_T_finalize has answered
	lastHandle address
	objects    map[address]any
}

// toolOwner has every error of the tool interface returned.
var toolOwner = object{errhandler: new(errhandler)}

// tool makes a function of the tool interface of its glue. Their errors are bare codes.
func tool(serve func(*function, *Arguments) (*object, error)) func(*function, *Arguments) (*object, error) {
	return func(f *function, args *Arguments) (*object, error) {
		tools.Lock()
		initialized := tools.users > 0
		tools.Unlock()
		if !initialized && f.name != "MPI_T_init_thread" {
			return &toolOwner, code(mpi.T_ERR_NOT_INITIALIZED)
		}
		_, err := serve(f, args)
		if _, coded := errors.AsType[code](err); err != nil && !coded {
			err = code(mpi.T_ERR_INVALID)
		}
		return &toolOwner, err
	}
}

func (*call) TInitThread(required int) (int, error) {
	tools.Lock()
	defer tools.Unlock()
	tools.users++
	return max(min(required, mpi.THREAD_MULTIPLE), mpi.THREAD_SINGLE), nil
}

func (*call) TFinalize() error {
	RaiseEvents()
	tools.Lock()
	tools.users = max(tools.users-1, 0)
	if tools.users == 0 {
		tools.objects, events.registrations = nil, nil
	}
	tools.Unlock()
	listen()
	return nil
}

// addToolObject returns a handle, which is a pointer in both ABIs. None is used twice, so a stale one
// is known. The caller holds the mutex.
func addToolObject(object any) address {
	if tools.objects == nil {
		tools.objects = map[address]any{}
	}
	tools.lastHandle = max(tools.lastHandle+1, firstPage)
	tools.objects[tools.lastHandle] = object
	return tools.lastHandle
}

// withToolObject calls use on a handle's object, under the mutex. missing is the code if that is no T.
func withToolObject[T any](handle address, missing int, use func(*T) error) error {
	tools.Lock()
	defer tools.Unlock()
	if object, ok := tools.objects[handle].(*T); ok {
		return use(object)
	}
	return code(missing)
}

// toolObject returns a handle's object, for the parts of it that never change.
func toolObject[T any](handle address) (object *T, err error) {
	err = withToolObject(handle, mpi.T_ERR_INVALID_HANDLE, func(found *T) error {
		object = found
		return nil
	})
	return object, err
}

func entryAt[T any](all []T, index int) (entry T, err error) {
	if uint(index) >= uint(len(all)) {
		return entry, code(mpi.T_ERR_INVALID_INDEX)
	}
	return all[index], nil
}

func entryNamed[T mpit.Entry](all []T, name string) (int, error) {
	if index := mpit.Index(all, name); index >= 0 {
		return index, nil
	}
	return 0, code(mpi.T_ERR_INVALID_NAME)
}

// offer stores a result that the program may have declined, with a null pointer.
func (c cells) offer(value int) {
	if c.at.valid() {
		c.set(0, value)
	}
}

// offerString stores as much as fits, and in size what the whole string needs.
func (c *call) offerString(to address, size cells, s string) {
	if size.at.valid() && to.valid() {
		c.putString(to, size.get(0), s)
	}
	size.offer(len(s) + 1)
}

// offerInfo makes an info object, if the program wants one. xmpi has no hints to put in it.
func offerInfo(to cells) {
	if to.at.valid() {
		to.set(0, infos.add(nil))
	}
}

// TCategoryChanged gives a stamp that never changes, since the registry does not.
func (*call) TCategoryChanged() (int, error) { return 0, nil }

func (*call) TCategoryGetNum() (int, error) { return len(mpit.Categories), nil }

func (*call) TCategoryGetIndex(name string) (int, error) { return entryNamed(mpit.Categories, name) }

func (c *call) TCategoryGetInfo(index int, name address, nameSize cells, text address, textSize, cvars, pvars, categories cells) error {
	category, err := entryAt(mpit.Categories, index)
	if err == nil {
		c.offerString(name, nameSize, category.Name)
		c.offerString(text, textSize, category.Description)
		cvars.offer(len(mpit.InCategory(mpit.ControlVariables, category)))
		pvars.offer(len(mpit.InCategory(mpit.PerformanceVariables, category)))
		categories.offer(len(mpit.InCategory(mpit.Categories, category)))
	}
	return err
}

func (*call) TCategoryGetNumEvents(index int) (int, error) {
	category, err := entryAt(mpit.Categories, index)
	if err != nil {
		return 0, err
	}
	return len(mpit.InCategory(mpit.Events, category)), nil
}

func storeMembers[T mpit.Entry](c *call, all []T, index, room int, into cells) error {
	category, err := entryAt(mpit.Categories, index)
	if err == nil {
		c.store(into, room, mpit.InCategory(all, category))
	}
	return err
}

func (c *call) TCategoryGetCategories(index, room int, into cells) error {
	return storeMembers(c, mpit.Categories, index, room, into)
}

func (c *call) TCategoryGetCvars(index, room int, into cells) error {
	return storeMembers(c, mpit.ControlVariables, index, room, into)
}

func (c *call) TCategoryGetPvars(index, room int, into cells) error {
	return storeMembers(c, mpit.PerformanceVariables, index, room, into)
}

func (c *call) TCategoryGetEvents(index, room int, into cells) error {
	return storeMembers(c, mpit.Events, index, room, into)
}
