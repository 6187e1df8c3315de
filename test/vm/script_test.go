package vm

import (
	"flag"
	"strings"
	"testing"

	"github.com/xmpi-go/xmpi/internal/testing/vmtest"
)

var (
	kernelFlag = flag.String("kernel", "", "of the guest for scripts/in-guest")
	nicFlag    = flag.String("nic", "", "of that guest")
)

// TestScript is how scripts/in-guest boots its guest.
func TestScript(t *testing.T) {
	if *kernelFlag == "" {
		t.Skip("is for scripts/in-guest")
	}
	vmtest.Guest{Kernel: *kernelFlag, NIC: *nicFlag}.Shell(t, strings.Join(flag.Args(), " "))
}
