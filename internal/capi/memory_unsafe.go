package capi

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// address is an address in the program's memory, or one of MPI's small markers.
type address int

// firstPage bounds the markers. No memory is ever there.
const firstPage = 4096

func (a address) valid() bool { return a >= firstPage }

func at[T any](a address) *T { return *(**T)(unsafe.Pointer(&a)) }

func slice[T any](a address, n int) []T {
	if !a.valid() {
		return nil
	}
	return unsafe.Slice(at[T](a), n)
}

func addressOf[T any](p *T) address { return address(uintptr(unsafe.Pointer(p))) }

func addressOfBytes(b []byte) address { return addressOf(unsafe.SliceData(b)) }

func (a address) string() string { return unix.BytePtrToString(at[byte](a)) }

func (a address) pointer() unsafe.Pointer { return unsafe.Pointer(at[byte](a)) }

// lend lets C use a Go variable while use runs.
func lend[T any](p *T, use func(address)) {
	var pinner runtime.Pinner
	pinner.Pin(p)
	defer pinner.Unpin()
	use(addressOf(p))
}
