package capi

import (
	"strings"
	"sync"
	"sync/atomic"

	"github.com/xmpi-go/xmpi"
)

// object is what communicators, datatypes, windows and sessions have in common.
type object struct {
	handle   int
	prefix   int           // of its kind
	instance *xmpi.Session // nil for a datatype

	mutex      sync.Mutex // never held while the program's callbacks run
	name       string
	attributes []*attribute // oldest first
	errhandler *errhandler  // nil until one is set or inherited
}

// owner is anything that embeds an object.
type owner interface{ base() *object }

func (o *object) base() *object { return o }

// retire ends an object whose handle is gone. Its error handler stays to hear of a failure.
func (c *call) retire(o *object, err error) error {
	if c.owner = o; err == nil {
		o.handler().release()
	}
	return err
}

// users counts those who need a handle to stay valid, besides the one who made it.
type users struct{ others atomic.Int32 }

func (u *users) hold() { u.others.Add(1) }

// drop reports whether the caller was the last.
func (u *users) drop() bool { return u.others.Add(-1) < 0 }

func (*call) SetName(of owner, name string) error {
	o := of.base()
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.name = strings.TrimRight(name, " ")
	return nil
}

func (c *call) GetName(of owner, name address) (int, error) {
	o := of.base()
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return c.putString(name, mpi.MAX_OBJECT_NAME, o.name), nil
}
