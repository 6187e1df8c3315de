// Libmpi is libxmpi.so, the Go part of the C library. Programs link with one of the shims that are
// built from the directory shim, which loads this on the first call.
package main

/*
#include <stdio.h>
#include <stdlib.h>

#include "shim/entry.h"

static long invoke(long function, long *a) {
	return ((long (*)(long, long, long, long, long, long, long, long))function)(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
}

static long allocate(long size, long alignment) {
	void *memory;
	return posix_memalign(&memory, alignment, size) ? 0 : (long)memory;
}

static void release(long address) { free((void *)address); }
*/
import "C"

import (
	"unsafe"

	"github.com/xmpi-go/xmpi/internal/capi"
	"github.com/xmpi-go/xmpi/internal/sleep"
)

func main() {}

func init() { sleep.Guest = true }

type host struct{}

func (host) Invoke(function int, args [8]int) int {
	return int(C.invoke(C.long(function), (*C.long)(unsafe.Pointer(&args))))
}

func (host) Allocate(size, alignment int) int {
	return int(C.allocate(C.long(size), C.long(alignment)))
}

func (host) Flush()              { C.fflush(nil) }
func (host) Release(address int) { C.release(C.long(address)) }

//export xmpi_open
func xmpi_open(standard C.int, world *C.struct_world) {
	capi.Open(standard != 0, host{}, (*capi.World)(unsafe.Pointer(world)))
}

//export xmpi_add_thread
func xmpi_add_thread() { sleep.AddThread() }

//export xmpi_call
func xmpi_call(number C.int, args *C.long, handler *C.struct_handler) C.int {
	return C.int(capi.Call(int(number), (*capi.Arguments)(unsafe.Pointer(args)), (*capi.Handler)(unsafe.Pointer(handler))))
}
