package capi

import (
	"maps"
	"slices"

	"github.com/xmpi-go/xmpi/internal/mpit"
)

// allPvars is MPI_T_PVAR_ALL_HANDLES in both ABIs.
const allPvars = 1

// pvarSession has its handles under the mutex of tools, and so has each of them its state.
type pvarSession struct{ handles map[address]*pvarHandle }

// pvarHandle is a level as it is, or a count of its own of what a variable gains while it is started.
type pvarHandle struct {
	variable *mpit.PerformanceVariable
	started  bool
	seen     uint64 // of the variable
	value    uint64
}

func (h *pvarHandle) isLevel() bool { return h.variable.Class == mpit.Level }

// see takes a value of the variable. Another thread may have brought a later one first.
func (h *pvarHandle) see(now uint64) {
	switch {
	case h.isLevel():
		h.value = now
	case now > h.seen && h.started:
		h.value += now - h.seen
	}
	h.seen = max(h.seen, now)
}

func classOfPvar(v *mpit.PerformanceVariable) int {
	return map[mpit.Class]int{
		mpit.Counter: mpi.T_PVAR_CLASS_COUNTER, mpit.Aggregate: mpi.T_PVAR_CLASS_AGGREGATE, mpit.Level: mpi.T_PVAR_CLASS_LEVEL,
	}[v.Class]
}

func (*call) TPvarGetNum() (int, error) { return len(mpit.PerformanceVariables), nil }

func (*call) TPvarGetIndex(name string, class int) (int, error) {
	index, err := entryNamed(mpit.PerformanceVariables, name)
	if err == nil && classOfPvar(mpit.PerformanceVariables[index]) != class {
		err = code(mpi.T_ERR_INVALID_NAME)
	}
	return index, err
}

func (c *call) TPvarGetInfo(index int, name address, nameSize, verbosity, class, datatype, enum cells, text address, textSize, bind, readOnly, continuous, atomic cells) error {
	v, err := entryAt(mpit.PerformanceVariables, index)
	if err != nil {
		return err
	}
	c.offerString(name, nameSize, v.Name)
	c.offerString(text, textSize, v.Description)
	if v.Link == "" {
		verbosity.offer(mpi.T_VERBOSITY_USER_BASIC)
	} else {
		verbosity.offer(mpi.T_VERBOSITY_USER_DETAIL)
	}
	class.offer(classOfPvar(v))
	datatype.offer(mpi.UNSIGNED_LONG_LONG)
	enum.offer(mpi.T_ENUM_NULL)
	bind.offer(mpi.T_BIND_NO_OBJECT)
	readOnly.offer(fromBool(v.Class == mpit.Level))
	continuous.offer(fromBool(v.Class == mpit.Level))
	atomic.offer(fromBool(v.Class != mpit.Level))
	return nil
}

func withPvarSession(handle address, use func(*pvarSession) error) error {
	return withToolObject(handle, mpi.T_ERR_INVALID_SESSION, use)
}

func (*call) TPvarSessionCreate() (int, error) {
	tools.Lock()
	defer tools.Unlock()
	return int(addToolObject(&pvarSession{map[address]*pvarHandle{}})), nil
}

func (*call) TPvarSessionFree(cell cells) error {
	session := address(cell.get(0))
	return withPvarSession(session, func(s *pvarSession) error {
		for handle := range s.handles {
			delete(tools.objects, handle)
		}
		delete(tools.objects, session)
		cell.set(0, mpi.T_PVAR_SESSION_NULL)
		return nil
	})
}

func (*call) TPvarHandleAlloc(session address, index int, _ address) (handle, count int, err error) {
	err = withPvarSession(session, func(s *pvarSession) error {
		v, err := entryAt(mpit.PerformanceVariables, index)
		if err == nil {
			h := &pvarHandle{variable: v}
			handle = int(addToolObject(h))
			s.handles[address(handle)] = h
		}
		return err
	})
	return handle, 1, err
}

func (*call) TPvarHandleFree(session address, cell cells) error {
	handle := address(cell.get(0))
	return withPvarSession(session, func(s *pvarSession) error {
		if s.handles[handle] == nil {
			return code(mpi.T_ERR_INVALID_HANDLE)
		}
		delete(s.handles, handle)
		delete(tools.objects, handle)
		cell.set(0, mpi.T_PVAR_HANDLE_NULL)
		return nil
	})
}

// withPvars brings a handle up to date and calls use on it; for allPvars, each one that is no level.
// refusal is the code for a level, or zero if use takes one.
func withPvars(session, handle address, refusal int, use func(*pvarHandle)) error {
	var chosen []*pvarHandle
	err := withPvarSession(session, func(s *pvarSession) error {
		switch h := s.handles[handle]; {
		case handle == allPvars:
			chosen = slices.DeleteFunc(slices.Collect(maps.Values(s.handles)), (*pvarHandle).isLevel)
		case h == nil:
			return code(mpi.T_ERR_INVALID_HANDLE)
		case h.isLevel() && refusal != 0:
			return code(refusal)
		default:
			chosen = append(chosen, h)
		}
		return nil
	})
	for _, h := range chosen {
		now := h.variable.Read()
		tools.Lock()
		h.see(now)
		use(h)
		tools.Unlock()
	}
	return err
}

// withPvar is withPvars for a function that has a buffer, and so takes only one handle.
func (c *call) withPvar(session, handle, buffer address, refusal int, use func(h *pvarHandle, value *uint64)) error {
	switch {
	case handle == allPvars:
		return code(mpi.T_ERR_INVALID_HANDLE)
	case !c.holds(cells{at: buffer}, 1):
		return nil
	default:
		return withPvars(session, handle, refusal, func(h *pvarHandle) { use(h, at[uint64](buffer)) })
	}
}

func (*call) TPvarStart(session, handle address) error {
	return withPvars(session, handle, mpi.T_ERR_PVAR_NO_STARTSTOP, func(h *pvarHandle) { h.started = true })
}

func (*call) TPvarStop(session, handle address) error {
	return withPvars(session, handle, mpi.T_ERR_PVAR_NO_STARTSTOP, func(h *pvarHandle) { h.started = false })
}

func (*call) TPvarReset(session, handle address) error {
	return withPvars(session, handle, mpi.T_ERR_PVAR_NO_WRITE, func(h *pvarHandle) { h.value = 0 })
}

func (c *call) TPvarRead(session, handle, into address) error {
	return c.withPvar(session, handle, into, 0, func(h *pvarHandle, value *uint64) { *value = h.value })
}

func (c *call) TPvarWrite(session, handle, from address) error {
	return c.withPvar(session, handle, from, mpi.T_ERR_PVAR_NO_WRITE, func(h *pvarHandle, value *uint64) { h.value = *value })
}

func (c *call) TPvarReadreset(session, handle, into address) error {
	return c.withPvar(session, handle, into, mpi.T_ERR_PVAR_NO_WRITE, func(h *pvarHandle, value *uint64) { *value, h.value = h.value, 0 })
}
