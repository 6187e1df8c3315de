// Package install finds the C library. A build and an installation are both one tree, with bin,
// include and lib side by side; links to the commands may be anywhere.
package install

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// ErrNoLibrary means that the tree holds the commands alone.
var ErrNoLibrary = errors.New("xmpi's C library is not installed")

// Root returns the tree that the running command is in, if it has the C library.
func Root() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	root := filepath.Dir(filepath.Dir(self))
	if _, err := os.Stat(filepath.Join(root, "lib", "libxmpi.so")); err != nil {
		return "", fmt.Errorf("%w (build it with make): %w", ErrNoLibrary, err)
	}
	return root, nil
}
