package capi

import "sync/atomic"

// keyval is the key of an attribute.
type keyval struct {
	users
	freed        atomic.Bool
	handle       int
	prefix       int // of the kind of object that it is for
	copy, delete address
	state        address
	// MPICH's Fortran and C++ libraries have their callbacks called through these.
	copyProxy, deleteProxy address
}

var keyvals = newTable[keyval](keyvalPrefix, "attribute key", &mpi.ERR_KEYVAL, &mpi.KEYVAL_INVALID)

// dupFunction is MPI_DUP_FN in the standard ABI. In MPICH's it is a real function.
const dupFunction = 1

func newKeyval(prefix int, copyFunction, deleteFunction, state address) (int, error) {
	k := &keyval{prefix: prefix, copy: copyFunction, delete: deleteFunction, state: state}
	k.handle = keyvals.add(k)
	return k.handle, nil
}

func (*call) CommCreateKeyval(copyFunction, deleteFunction, state address) (int, error) {
	return newKeyval(commPrefix, copyFunction, deleteFunction, state)
}

func (*call) TypeCreateKeyval(copyFunction, deleteFunction, state address) (int, error) {
	return newKeyval(typePrefix, copyFunction, deleteFunction, state)
}

func (*call) WinCreateKeyval(copyFunction, deleteFunction, state address) (int, error) {
	return newKeyval(winPrefix, copyFunction, deleteFunction, state)
}

func (c *call) KeyvalSetProxy(handle int, copyProxy, deleteProxy address) error {
	if k := keyvals.get(c, handle); k != nil {
		k.copyProxy, k.deleteProxy = copyProxy, deleteProxy
	}
	return nil
}

func (c *call) FreeKeyval(handle cells) error {
	if _, k := keyvals.release(c, handle); k != nil && !k.freed.Swap(true) { // delete callbacks often free it again
		k.release()
	}
	return nil
}

func (k *keyval) release() {
	if k.drop() {
		keyvals.remove(k.handle)
	}
}

// keyval returns the key of a handle, if the program made it for objects like o.
func (c *call) keyval(o *object, handle int) *keyval {
	k := keyvals.get(c, handle)
	if k != nil && k.prefix != o.prefix {
		c.fail(mpi.ERR_KEYVAL, "the key is for another kind of object")
		return nil
	}
	return k
}

// onCopy asks whether a duplicate of o gets the attribute, and with what value.
func (k *keyval) onCopy(o *object, a *attribute) (value int, wanted bool, err error) {
	if !k.copy.valid() {
		return a.value, k.copy == dupFunction, nil
	}
	var out [2]int // the value and the flag
	lend(&out, func(at address) {
		if k.copyProxy != 0 {
			err = asError(invoke(k.copyProxy, int(k.copy), o.handle, k.handle, int(k.state), a.width, a.value, int(at), int(at+8)))
		} else {
			err = asError(invoke(k.copy, o.handle, k.handle, int(k.state), a.as(asPointer), int(at), int(at+8)))
		}
	})
	return out[0], out[1] != 0, err
}

func (k *keyval) onDelete(o *object, a *attribute) error {
	switch {
	case k.delete == 0:
		return nil
	case k.deleteProxy != 0:
		return asError(invoke(k.deleteProxy, int(k.delete), o.handle, k.handle, a.width, a.value, int(k.state)))
	default:
		return asError(invoke(k.delete, o.handle, k.handle, a.as(asPointer), int(k.state)))
	}
}
