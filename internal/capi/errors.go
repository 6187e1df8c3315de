package capi

import (
	"errors"
	"fmt"
)

// failure is an error of one of MPI's classes.
type failure struct {
	class int
	text  string
}

func (f failure) Error() string { return describeClass(f.class) + ": " + f.text }

// Is lets a failure keep its class on the way to another rank.
func (f failure) Is(target error) bool {
	for _, s := range sentinels {
		if *s.class == f.class && errors.Is(s.err, target) {
			return true
		}
	}
	return false
}

func failf(class int, format string, args ...any) error {
	return failure{class, fmt.Sprintf(format, args...)}
}

// code is an error that has its code already, as when the program's callback returned it.
type code int

func (c code) Error() string {
	return receiveString(mpi.MAX_ERROR_STRING, func(text address) { invoke(shim.describeError, int(c), int(text)) })
}

// asError turns what a callback returned into an error.
func asError(returned int) error {
	if returned == 0 {
		return nil
	}
	return code(returned)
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
	var encoded int
	lendString(function+": "+err.Error(), func(text address) { encoded = invoke(shim.encodeError, class, int(text)) })
	return encoded
}

func classOf(err error) int {
	if f, ok := errors.AsType[failure](err); ok {
		return f.class
	}
	if class, ok := fileClassOf(err); ok {
		return class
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
