package capi

import "github.com/xmpi-go/xmpi"

// win is a window.
type win struct {
	*xmpi.Window
	object
	hints *info
}

var wins = newTable[win](winPrefix, "window", &mpi.ERR_WIN, &mpi.WIN_NULL)

func (c *call) win(i int) *win { return c.winOf(c.args[i]) }

func (c *call) winOf(handle int) *win {
	w := wins.get(c, handle)
	if w != nil {
		c.owner = &w.object
	}
	return w
}

// newWin gives a window a handle and its attributes.
func newWin(inner *xmpi.Window, flavor int, base address, unit int, hints *info) int {
	defaults := &info{pairs: []pair{
		{"no_locks", "false"}, {"accumulate_ordering", "rar,raw,war,waw"}, {"accumulate_ops", "same_op_no_op"},
		{"mpi_accumulate_granularity", "0"}, {"same_size", "false"}, {"same_disp_unit", "false"}, memoryKinds,
	}}
	w := &win{Window: inner, hints: defaults.adopt(hints)}
	w.hints.set("alloc_shared_noncontig", "false")
	w.predefine(mpi.WIN_BASE, int(base), asPointer)
	w.predefine(mpi.WIN_SIZE, len(inner.Memory()), asAint)
	w.predefine(mpi.WIN_DISP_UNIT, unit, asInt)
	w.predefine(mpi.WIN_CREATE_FLAVOR, flavor, asInt)
	w.predefine(mpi.WIN_MODEL, mpi.WIN_UNIFIED, asInt)
	w.prefix, w.instance, w.handle = winPrefix, inner.Group().Session(), wins.add(w)
	return w.handle
}

// exposed returns memory of the program's.
func (c *call) exposed(base address, size int) []byte {
	switch {
	case size < 0:
		c.fail(mpi.ERR_SIZE, "%d bytes", size)
	case base.valid():
		return slice[byte](base, size)
	case size > 0:
		c.fail(mpi.ERR_BASE, "%d bytes cannot be at address %#x", size, int(base))
	}
	return nil
}

func (c *call) WinCreate(base address, size, unit int, hints *info, comm *comm) (int, error) {
	memory := c.exposed(base, size)
	if c.err != nil {
		return 0, c.err
	}
	inner, err := comm.CreateWindow(background, memory, unit)
	if err != nil {
		return 0, err
	}
	return newWin(inner, mpi.WIN_FLAVOR_CREATE, base, unit, hints), nil
}

func (c *call) WinAllocate(size, unit int, hints *info, comm *comm, into address) (int, error) {
	inner, err := comm.AllocateWindow(background, size, unit)
	if err != nil {
		return 0, err
	}
	return c.allocated(inner, mpi.WIN_FLAVOR_ALLOCATE, unit, hints, into), nil
}

func (c *call) WinAllocateShared(size, unit int, hints *info, comm *comm, into address) (int, error) {
	inner, err := comm.AllocateSharedWindow(background, size, unit)
	if err != nil {
		return 0, err
	}
	return c.allocated(inner, mpi.WIN_FLAVOR_SHARED, unit, hints, into), nil
}

func (c *call) allocated(inner *xmpi.Window, flavor, unit int, hints *info, into address) int {
	base := addressOfBytes(inner.Memory())
	c.putAddress(into, base)
	return newWin(inner, flavor, base, unit, hints)
}

func (*call) WinCreateDynamic(hints *info, comm *comm) (int, error) {
	inner, err := comm.DynamicWindow(background)
	if err != nil {
		return 0, err
	}
	return newWin(inner, mpi.WIN_FLAVOR_DYNAMIC, 0, 1, hints), nil
}

func (c *call) WinSharedQuery(w *win, rank int, into address) (size, unit int, err error) {
	memory, unit, err := w.Query(rank)
	if len(memory) == 0 {
		memory = nil
	}
	c.putAddress(into, addressOfBytes(memory))
	return len(memory), unit, err
}

func (c *call) WinAttach(w *win, base address, size int) error {
	if memory := c.exposed(base, size); c.err == nil {
		return w.Attach(memory)
	}
	return nil
}

func (*call) WinDetach(w *win, base address) error { return w.Detach(int(base)) }
func (c *call) WinGetGroup(w *win) (int, error)    { return c.newGroup(w.Group(), nil) }
func (*call) WinGetInfo(w *win) (int, error)       { return infos.add(w.hints.clone()), nil }

func (*call) WinSetInfo(w *win, hints *info) error {
	w.hints.adopt(hints).set("alloc_shared_noncontig", "false")
	return nil
}

func (c *call) WinFree(cell cells) error {
	w := c.winOf(cell.get(0))
	// The attributes' callbacks may use the window's memory, so they come first.
	if w == nil || !c.ok(w.clearOwnAttributes()) || !c.ok(w.Free(background)) {
		return nil
	}
	cell.set(0, mpi.WIN_NULL)
	wins.remove(w.handle)
	return c.retire(&w.object, w.clearAttributes())
}
