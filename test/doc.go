// Package test runs whole jobs under xmpi-run, on the real kernel.
package test
