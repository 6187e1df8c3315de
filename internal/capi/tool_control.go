package capi

import (
	"errors"

	"github.com/xmpi-go/xmpi/internal/mpit"
)

func (*call) TCvarGetNum() (int, error) { return len(mpit.ControlVariables), nil }

func (*call) TCvarGetIndex(name string) (int, error) { return entryNamed(mpit.ControlVariables, name) }

func (c *call) TCvarGetInfo(index int, name address, nameSize, verbosity, datatype, enum cells, text address, textSize, bind, scope cells) error {
	v, err := entryAt(mpit.ControlVariables, index)
	if err != nil {
		return err
	}
	c.offerString(name, nameSize, v.Name)
	c.offerString(text, textSize, v.Description)
	verbosity.offer(mpi.T_VERBOSITY_TUNER_BASIC)
	datatype.offer(mpi.INT)
	enum.offer(mpi.T_ENUM_NULL)
	bind.offer(mpi.T_BIND_NO_OBJECT)
	if v.ReadOnly {
		scope.offer(mpi.T_SCOPE_READONLY)
	} else {
		scope.offer(mpi.T_SCOPE_LOCAL)
	}
	return nil
}

func (*call) TCvarHandleAlloc(index int, _ address) (handle, count int, err error) {
	v, err := entryAt(mpit.ControlVariables, index)
	if err != nil {
		return 0, 0, err
	}
	tools.Lock()
	defer tools.Unlock()
	return int(addToolObject(v)), 1, nil
}

func (*call) TCvarHandleFree(cell cells) error {
	handle := address(cell.get(0))
	return withToolObject(handle, mpi.T_ERR_INVALID_HANDLE, func(*mpit.ControlVariable) error {
		delete(tools.objects, handle)
		cell.set(0, mpi.T_CVAR_HANDLE_NULL)
		return nil
	})
}

func (c *call) TCvarRead(handle, into address) error {
	v, err := toolObject[mpit.ControlVariable](handle)
	if err != nil {
		return err
	}
	value, err := v.Read()
	if err == nil {
		c.store(cells{at: into}, 1, []int{value})
	}
	return err
}

func (c *call) TCvarWrite(handle, from address) error {
	v, err := toolObject[mpit.ControlVariable](handle)
	value := cells{at: from}
	if err == nil && c.holds(value, 1) {
		err = v.Write(value.get(0))
	}
	if errors.Is(err, mpit.ErrUnwritable) {
		return code(mpi.T_ERR_CVAR_SET_NEVER)
	}
	return err
}
