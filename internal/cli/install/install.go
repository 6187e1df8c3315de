// Package install finds the C library. A build and an installation are both one tree, with bin,
// include and lib side by side; links to the commands may be anywhere.
package install

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// ErrNoLibrary means that the tree holds the commands alone.
var ErrNoLibrary = errors.New("xmpi's C library is not installed")

// Root returns the tree that the running command is in, if it has the C library.
func Root() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	// A launcher's nameless copy is in no tree, and others may write around where it was.
	running, runningErr := os.Stat("/proc/self/exe")
	if named, err := os.Lstat(self); err != nil || runningErr != nil || !os.SameFile(named, running) {
		return "", fmt.Errorf("%w on this host: install this version of xmpi there", ErrNoLibrary)
	}
	root := filepath.Dir(filepath.Dir(self))
	if _, err := os.Stat(filepath.Join(root, "lib", "libxmpi.so")); err != nil {
		return "", fmt.Errorf("%w (build it with make): %w", ErrNoLibrary, err)
	}
	return root, nil
}

// Launcher returns the xmpi-run for a program that has none: the one in the tree of the C library that the program has
// loaded, or else the one on the PATH.
func Launcher() (string, error) {
	maps, _ := os.ReadFile("/proc/self/maps") // The PATH is left.
	for line := range strings.Lines(string(maps)) {
		if before, ok := strings.CutSuffix(line, "/lib/libxmpi.so\n"); ok {
			_, root, _ := strings.Cut(before, "/")
			if path, err := exec.LookPath(filepath.Join("/", root, "bin", "xmpi-run")); err == nil {
				return path, nil
			}
		}
	}
	path, err := exec.LookPath("xmpi-run")
	if err != nil {
		return "", fmt.Errorf("a program that xmpi-run did not start needs it on the PATH: %w", err)
	}
	return path, nil
}
