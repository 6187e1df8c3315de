// Libmpi is libxmpi.so, the Go part of the C library. Programs link with one of the shims that are
// built from the directory shim, which loads this on the first call.
package main

/*
#cgo LDFLAGS: -Wl,--wrap=mmap -Wl,--wrap=malloc -Wl,--wrap=free -Wl,--wrap=pthread_create -Wl,--wrap=pthread_getattr_np
// See glibc.mk.
#cgo LDFLAGS: -L${SRCDIR}/../../build/glibc

#include <stdio.h>
#include <stdlib.h>

#include "entry.h"
#include "say.h"

static long invoke(struct shim *shim, long function, long *args) { return shim->call_back(function, args); }

static long allocate(long size, long alignment) {
	void *memory;
	return posix_memalign(&memory, alignment, size) ? 0 : (long)memory;
}

void __real_free(void *);
static void release(long address) { __real_free((void *)address); }
*/
import "C"

import (
	"unsafe"

	"github.com/xmpi-go/xmpi/internal/capi"
	"github.com/xmpi-go/xmpi/internal/sleep"
)

func main() {}

func init() { sleep.CShared = true }

type host struct{ shim *C.struct_shim }

func (h host) Invoke(function int, args [8]int) int {
	return int(C.invoke(h.shim, C.long(function), (*C.long)(unsafe.Pointer(&args))))
}

func (host) Allocate(size, alignment int) int {
	return int(C.allocate(C.long(size), C.long(alignment)))
}

func (host) Flush()              { C.fflush(nil) }
func (host) Release(address int) { C.release(C.long(address)) }

func (host) MemoryLimit() string {
	var clause [C.LIMIT_BYTES]C.char
	return C.GoString(C.memory_limit(&clause[0]))
}

//export xmpi_open
func xmpi_open(standard C.int, shim *C.struct_shim) (delegatePipe C.int) {
	capi.Open(standard != 0, host{shim}, (*capi.Shim)(unsafe.Pointer(shim)))
	return C.int(capi.ServeDelegated())
}

//export xmpi_add_thread
func xmpi_add_thread() { sleep.AddThread() }

//export xmpi_call
func xmpi_call(number C.int, args *C.long, handler *C.struct_handler) C.int {
	code := capi.Call(int(number), (*capi.Arguments)(unsafe.Pointer(args)), (*capi.Handler)(unsafe.Pointer(handler)))
	capi.RaiseEvents()
	return C.int(code)
}
