// Package vm tests xmpi under Debian's kernels and real network drivers. make test-vm runs it.
package vm
