package capi

import (
	"errors"
	"fmt"
	"sync"
)

// failure is an error of one of MPI's classes.
type failure struct {
	class int
	text  string
}

func (f failure) Error() string { return describeClass(f.class) + ": " + f.text }

func failf(class int, format string, args ...any) error {
	return failure{class, fmt.Sprintf(format, args...)}
}

// code is an error that has its code already, as when the program's callback returned it.
type code int

func (c code) Error() string {
	text, _ := describe(int(c))
	return text
}

// asError turns what a callback returned into an error.
func asError(returned int) error {
	if returned == 0 {
		return nil
	}
	return code(returned)
}

// An error's code is its class, and above that the place of its text among the recent ones. It
// stays below the smaller MPI_ERR_LASTCODE. The program's own classes and codes come after that.
const (
	classBits   = 7
	recentTexts = 126
)

var errorCodes struct {
	sync.Mutex
	recent [recentTexts + 1]struct {
		code int
		text string
	}
	count int

	own      map[int]*ownCode
	removed  []int // to be used again
	lastUsed cells // MPI_LASTUSEDCODE's value
}

// ownCode is a class or code that the program added.
type ownCode struct {
	class int
	text  string
	codes int // of a class
}

// encode returns the code for an error in a function.
func encode(function string, err error) int {
	if known, ok := errors.AsType[code](err); ok {
		return int(known)
	}
	class := classOf(err)
	if class == mpi.ERR_IN_STATUS { // programs compare with this directly
		return class
	}
	e := &errorCodes
	e.Lock()
	defer e.Unlock()
	place := e.count%recentTexts + 1
	e.count++
	e.recent[place].code, e.recent[place].text = place<<classBits|class, function+": "+err.Error()
	return e.recent[place].code
}

func classOf(err error) int {
	if f, ok := errors.AsType[failure](err); ok {
		return f.class
	}
	for _, s := range sentinels {
		if errors.Is(err, s.err) && *s.class != absent {
			return *s.class
		}
	}
	return mpi.ERR_OTHER
}

func describeClass(class int) string {
	for known, text := range errorClasses {
		if *known == class {
			return text
		}
	}
	return ""
}

// describe returns a code's text and class; the class is -1 if there is no such code.
func describe(code int) (text string, class int) {
	e := &errorCodes
	e.Lock()
	defer e.Unlock()
	if own := e.own[code]; own != nil {
		return own.text, own.class
	}
	class, place := code&(1<<classBits-1), code>>classBits
	switch text = describeClass(class); {
	case place > 0 && place <= recentTexts && e.recent[place].code == code:
		return e.recent[place].text, class
	case place >= 0 && place <= recentTexts && text != "":
		return text, class
	case code >= 0 && code <= mpi.ERR_LASTCODE: // such as the tool interface's
		return fmt.Sprint("error ", code), code
	default:
		return fmt.Sprint("unknown error code ", code), -1
	}
}

func (*call) ErrorClass(code int) (int, error) {
	text, class := describe(code)
	if class < 0 {
		return 0, failure{mpi.ERR_ARG, text}
	}
	return class, nil
}

func (c *call) ErrorString(code int, into address) (int, error) {
	text, _ := describe(code)
	return c.putString(into, mpi.MAX_ERROR_STRING, text), nil
}
