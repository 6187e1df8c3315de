// Package labtest gives a test a lab of its own.
package labtest

import (
	"errors"
	"os"
	"testing"

	"github.com/xmpi-go/xmpi/internal/lab"
)

// New builds a lab that is closed when the test ends. Without the privilege
// to build one, it skips the test as Unavailable does.
func New(tb testing.TB, config lab.Config) *lab.Lab {
	tb.Helper()
	l, err := lab.New(config)
	if errors.Is(err, lab.ErrPrivilege) {
		Unavailable(tb, err)
	}
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := l.Close(); err != nil {
			tb.Error(err)
		}
	})
	return l
}

// Require is for a test that needs root but builds no lab itself, such as one
// that runs the launcher. Without root, it skips the test as Unavailable does.
func Require(tb testing.TB) {
	tb.Helper()
	if os.Geteuid() != 0 {
		Unavailable(tb, lab.ErrPrivilege)
	}
}

// Unavailable ends a test that this machine cannot run. It skips the test,
// unless CI=true or XMPI_REQUIRE_LAB=1: then a skip would hide it, so it fails.
func Unavailable(tb testing.TB, reason error) {
	tb.Helper()
	if os.Getenv("CI") == "true" || os.Getenv("XMPI_REQUIRE_LAB") == "1" {
		tb.Fatal(reason)
	}
	tb.Skip(reason)
}
