// Package test runs whole jobs under xmpi-run, on the real kernel. Below it, clib tests the C library,
// model compares collectives and epochs with sequential models, soak simulates the whole stack, and
// scale simulates large jobs.
package test
