package capi

import "slices"

// How an attribute was stored, or is asked for, in the numbers of MPICH's Fortran library. C stores
// pointers and Fortran integers, and C sees an integer through a pointer.
const (
	asPointer = 0
	asAint    = 1
	asInt     = 3
)

// attribute is a value cached on an object.
type attribute struct {
	handle int     // of its key
	key    *keyval // nil if it is predefined
	value  int
	width  int
	cell   cells // for an integer: a copy in C's memory
}

func newAttribute(handle int, key *keyval, value, width int) *attribute {
	a := &attribute{handle: handle, key: key, value: value, width: width}
	if key != nil {
		key.hold()
	}
	if width != asPointer {
		a.cell = cells{address(host.Allocate(8, 8)), true}
		a.cell.set(0, value)
	}
	return a
}

func (a *attribute) as(width int) int {
	switch {
	case a.width == asPointer:
		return a.value
	case width == asPointer:
		return int(a.cell.at)
	default:
		return a.cell.get(0)
	}
}

// predefine gives an object that nobody else has yet an attribute of MPI's own.
func (o *object) predefine(handle, value, width int) *attribute {
	a := newAttribute(handle, nil, value, width)
	o.attributes = append(o.attributes, a)
	return a
}

func (o *object) attribute(handle int) *attribute {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for _, a := range o.attributes {
		// In MPICH's Fortran, a predefined key is one more than in C.
		if a.handle == handle || a.key == nil && !standard && a.handle+1 == handle {
			return a
		}
	}
	return nil
}

func (o *object) attach(a *attribute) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.attributes = append(o.attributes, a)
}

func (o *object) allAttributes() []*attribute {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return slices.Clone(o.attributes)
}

// detach removes an attribute, if there is one, unless its callback refuses.
func (o *object) detach(a *attribute) error {
	if a == nil {
		return nil
	}
	if a.key != nil {
		if err := a.key.onDelete(o, a); err != nil {
			return err
		}
	}
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if i := slices.Index(o.attributes, a); i >= 0 { // else the callback has removed it
		o.attributes = slices.Delete(o.attributes, i, i+1)
		host.Release(int(a.cell.at))
		if a.key != nil {
			a.key.release()
		}
	}
	return nil
}

// clearAttributes removes them all, newest first, with any that the callbacks add.
func (o *object) clearAttributes() error { return o.clearWhile(func(*attribute) bool { return true }) }

// clearOwnAttributes is clearAttributes for those that the program set.
func (o *object) clearOwnAttributes() error {
	return o.clearWhile(func(a *attribute) bool { return a.key != nil })
}

func (o *object) clearWhile(removes func(*attribute) bool) error {
	for all := o.allAttributes(); len(all) > 0 && removes(all[len(all)-1]); all = o.allAttributes() {
		if err := o.detach(all[len(all)-1]); err != nil {
			return err
		}
	}
	return nil
}

// copyAttributes gives a duplicate what the keys' callbacks want it to have.
func (o *object) copyAttributes(duplicate *object) error {
	for _, a := range o.allAttributes() {
		if a.key == nil {
			continue
		}
		value, wanted, err := a.key.onCopy(o, a)
		if err != nil {
			return err
		}
		if width := a.width; wanted {
			if a.key.copyProxy == 0 && value != a.value { // a callback in C has made a pointer
				width = asPointer
			}
			duplicate.attach(newAttribute(a.handle, a.key, value, width))
		}
	}
	return nil
}

func (c *call) SetAttr(of owner, key int, value address) error {
	return c.SetAttrAs(of, key, value, asPointer)
}

func (c *call) SetAttrAs(of owner, key int, value address, width int) error {
	o := of.base()
	if k := c.keyval(o, key); k != nil {
		a := newAttribute(key, k, int(value), width)
		if c.ok(o.detach(o.attribute(key))) {
			o.attach(a)
		}
	}
	return nil
}

func (c *call) GetAttr(of owner, key int, into address) (bool, error) {
	return c.GetAttrAs(of, key, into, asPointer)
}

func (c *call) GetAttrAs(of owner, key int, into address, width int) (bool, error) {
	o := of.base()
	a := o.attribute(key)
	if a == nil && o.prefix == commPrefix {
		a = environment.attribute(key)
	}
	if a != nil {
		c.putAddress(into, address(a.as(width)))
	} else if !unsetAttribute(key) {
		c.keyval(o, key)
	}
	return a != nil, nil
}

func (c *call) DeleteAttr(of owner, key int) error {
	if o := of.base(); c.keyval(o, key) != nil {
		return o.detach(o.attribute(key))
	}
	return nil
}

// environment holds the attributes that every communicator shows.
var environment object

// unsetAttribute reports whether a key is predefined, but may have no value.
func unsetAttribute(key int) bool {
	return slices.ContainsFunc([]int{mpi.APPNUM, mpi.UNIVERSE_SIZE}, func(known int) bool { return key == known || !standard && key == known+1 })
}
