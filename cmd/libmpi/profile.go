//go:build profile

package main

// #include <stdlib.h>
// void xmpi_stop_profile(void);
import "C"

import (
	"log"
	"os"
	"runtime/pprof"
)

// A library that is built with this tag leaves a CPU profile in the working directory.
func init() {
	file, err := os.CreateTemp(".", "*.prof")
	if err == nil {
		err = pprof.StartCPUProfile(file)
	}
	if err != nil {
		log.Fatal(err)
	}
	C.atexit((*[0]byte)(C.xmpi_stop_profile))
}

//export xmpi_stop_profile
func xmpi_stop_profile() { pprof.StopCPUProfile() }
