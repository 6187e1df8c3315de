package capi

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/xmpi-go/xmpi"
)

// errhandler is an error handler. One without a function is predefined. The others are copies of
// the shim's, which counts their users.
type errhandler struct {
	handle int
	fatal  bool
	callback
}

// callback is struct errhandler in cmd/libmpi/entry.h.
type callback struct {
	function     address
	byValue      int
	state, proxy address
	cxx          int // the handler is one of MPICH's C++ library
}

var (
	// errhandlers holds the predefined ones.
	errhandlers  = newTable[errhandler](errhandlerPrefix, "error handler", &mpi.ERR_ERRHANDLER, &mpi.ERRHANDLER_NULL)
	fatalHandler = &errhandler{fatal: true}
	// noFile stands for MPI_FILE_NULL. Its handler hears of errors where there is no file, and new files inherit it.
	noFile = object{prefix: filePrefix}
)

// throwExceptions is MPI::ERRORS_THROW_EXCEPTIONS in MPICH's C++ library, which does the throwing.
const throwExceptions = 0x54000002

func defineErrhandlers() {
	fatalHandler.handle, noFile.handle = mpi.ERRORS_ARE_FATAL, mpi.FILE_NULL
	for _, h := range []*errhandler{fatalHandler, {handle: mpi.ERRORS_ABORT, fatal: true}, {handle: mpi.ERRORS_RETURN}, {handle: throwExceptions}} {
		errhandlers.define(h.handle, h)
	}
	noFile.setHandler(errhandlers.find(mpi.ERRORS_RETURN))
}

func (c *call) errhandler(i int) *errhandler {
	handle := c.args[i]
	if errhandlers.isPredefined(handle) {
		return errhandlers.get(c, handle)
	}
	h := &errhandler{handle: handle}
	lend(&h.callback, func(into address) { invoke(shim.errhandlerGet, handle, int(into)) })
	if h.function == 0 {
		c.ok(errhandlers.missing(handle))
		return nil
	}
	return h
}

// commErrhandler and sessionErrhandler read the handler of an object that the call is to make. It hears
// of the call's own errors too, and the program holds it meanwhile.

func (c *call) commErrhandler(i int) *errhandler { return c.handleWith(i, commPrefix, mpi.COMM_NULL) }

func (c *call) sessionErrhandler(i int) *errhandler {
	return c.handleWith(i, sessionPrefix, mpi.SESSION_NULL)
}

func (c *call) handleWith(i, prefix, null int) *errhandler {
	h := c.errhandler(i)
	if h != nil {
		c.owner = &object{handle: null, prefix: prefix, errhandler: h}
	}
	return h
}

func (h *errhandler) hold() {
	if h != nil && h.function != 0 {
		invoke(shim.errhandlerHold, h.handle)
	}
}

func (h *errhandler) release() {
	if h != nil && h.function != 0 {
		invoke(shim.errhandlerRelease, h.handle)
	}
}

// handler returns the object's error handler, or nil if it has none of its own.
func (o *object) handler() *errhandler {
	if o == nil {
		return nil
	}
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.errhandler
}

func (o *object) setHandler(h *errhandler) {
	h.hold()
	o.mutex.Lock()
	old := o.errhandler
	o.errhandler = h
	o.mutex.Unlock()
	old.release()
}

// fallback returns the object that hears of errors which belong to none. That is MPI_COMM_SELF since
// MPI 4.0, but older programs set a handler on MPI_COMM_WORLD alone.
func fallback() *object {
	for _, handle := range []int{mpi.COMM_SELF, mpi.COMM_WORLD} {
		if c := comms.find(handle); c != nil && c.handler() != nil {
			return &c.object
		}
	}
	return nil
}

// raised is the error of MPI_Comm_call_errhandler and its like, which themselves succeed.
type raised struct{ code }

func (r raised) Unwrap() error { return r.code }

// shimFailure is the error of a function that the shim serves.
type shimFailure struct {
	function string
	failure
}

func (*call) Raise(function string, class int, text string) error {
	return shimFailure{function, failure{class, text}}
}

// raise does what the owner's handler asks with a function's error, and returns the function's result.
func raise(function string, owner *object, err error, call *Handler) int {
	if f, ok := errors.AsType[shimFailure](err); ok {
		function, err = f.function, f.failure
	}
	if classOf(err) == mpi.ERR_NO_MEM {
		err = fmt.Errorf("%w%s", err, host.MemoryLimit())
	}
	code := encode(function, err)
	if owner == nil {
		owner = fallback()
	}
	h := cmp.Or(owner.handler(), fatalHandler)
	switch {
	case h.fatal:
		fatal(fmt.Errorf("%s: %w", function, err))
	case h.function != 0:
		h.prepare(call, owner, code)
	}
	if _, ok := errors.AsType[raised](err); ok || h.cxx != 0 { // given a code, C++ would call the handler again
		return 0
	}
	return code
}

// fatal ends the job, without losing what the program has printed.
func fatal(err error) {
	host.Flush()
	xmpi.Abort(classOf(err), err.Error())
}

func (h *errhandler) prepare(call *Handler, owner *object, code int) {
	call.Function, call.Object, call.Code = int(h.function), owner.handle, code
	objectAt, codeAt := int(addressOf(&call.Object)), int(addressOf(&call.Code))
	switch {
	case h.byValue != 0:
		call.Args = [4]int{owner.handle, code, int(h.state)}
	case h.proxy != 0:
		kind := map[int]int{commPrefix: 0, filePrefix: 1, winPrefix: 2}[owner.prefix]
		call.Function, call.Args = int(h.proxy), [4]int{kind, objectAt, codeAt, int(h.function)}
	default:
		call.Args = [4]int{objectAt, codeAt}
	}
}

func (*call) SetErrhandler(of owner, h *errhandler) error {
	of.base().setHandler(h)
	return nil
}

func (*call) GetErrhandler(of owner) (int, error) {
	h := cmp.Or(of.base().handler(), fatalHandler)
	h.hold()
	return h.handle, nil
}

func (*call) CallErrhandler(_ owner, errorCode int) error { return raised{code(errorCode)} }
