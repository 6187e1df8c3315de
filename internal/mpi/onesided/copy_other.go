//go:build !amd64

package onesided

func copyBack(block, shadow []byte) { copy(block, shadow) }
