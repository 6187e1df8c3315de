// Package clib tests the C library as programs use it: built by make, compiled against, and run by
// xmpi-run.
package clib
