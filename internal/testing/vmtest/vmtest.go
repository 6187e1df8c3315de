// Package vmtest runs tests under Debian's kernels and real network drivers, in guests of QEMU. A guest
// has two hosts, which are network namespaces with emulated NICs. A wire outside the guest joins them.
package vmtest

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
)

const (
	// enableVariable keeps guests out of make test.
	enableVariable = "XMPI_TEST_VM"
	guestVariable  = "XMPI_TEST_AS_GUEST"
)

// Guest describes a machine.
type Guest struct {
	Kernel string // one that scripts/unpack-vm knows, such as 6.12 or 6.12-arm64
	NIC    string // a device of QEMU's with any options, such as igb or virtio-net-pci,iommu_platform=on
	Ports  int    // a host's NICs, if more than one: each has a wire to the other host's of its name
	Unit   string // of the packages, such as xmpi-attach@eth0.service: systemd then boots host0 with it enabled
	NFS    bool   // it has the programs of an NFS server
}

func (g Guest) architecture() string {
	if strings.HasSuffix(g.Kernel, "-arm64") {
		return "arm64"
	}
	return "amd64"
}

// Run boots the guest, and runs test in it as root. A test or subtest calls it once, first thing.
func (g Guest) Run(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	if os.Getenv(guestVariable) != "" {
		test(t)
		return
	}
	requireEnabled(t)
	command := shellquote.Join(testBinary, "-test.v", "-test.run="+selection(t.Name(), flag.Lookup("test.run").Value.String()))
	g.boot(t, guestVariable+"=1 "+command, map[string]string{testBinary: buildTest(t, g.architecture(), ".")})
}

const testBinary = "/vm.test"

// alternative is a part of a pattern between bars that are outside parentheses.
var alternative = regexp.MustCompile(`(\([^)]*\)|[^|])+`)

// selection narrows a pattern of go test's to the test of that name, and its subtests.
func selection(name, pattern string) string {
	levels := strings.Split(name, "/")
	exactly := "^" + strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^") + "$"
	var narrowed []string
	for _, part := range alternative.FindAllString(pattern, -1) {
		asked := strings.Split(part, "/")
		shared := min(len(asked), len(levels))
		if slices.EqualFunc(asked[:shared], levels[:shared], matches) {
			narrowed = append(narrowed, strings.Join(append([]string{exactly}, asked[shared:]...), "/"))
		}
	}
	return cmp.Or(strings.Join(narrowed, "|"), exactly)
}

func matches(pattern, name string) bool {
	matched, _ := regexp.MatchString(pattern, name) // go test has checked the pattern.
	return matched
}

// Shell boots the guest, and runs a script in it.
func (g Guest) Shell(t *testing.T, script string) {
	t.Helper()
	requireEnabled(t)
	g.boot(t, script, nil)
}

// GoTest boots the guest, and runs the tests of some packages of this module with the flags of a test
// binary. They find neither the go command nor their testdata.
func (g Guest) GoTest(t *testing.T, flags string, packages ...string) {
	t.Helper()
	requireEnabled(t)
	script, files := "status=0\n", map[string]string{}
	for _, pkg := range packages {
		path := "/tests/" + pkg + ".test"
		files[path] = buildTest(t, g.architecture(), module+"/"+pkg)
		script += fmt.Sprintf("echo %s; XMPI_REQUIRE_LAB=1 time -f '%%e s' %s %s || status=1\n", pkg, path, flags)
	}
	g.boot(t, script+"exit $status", files)
}

func requireEnabled(t *testing.T) {
	if os.Getenv(enableVariable) == "" {
		t.Skip("boots a guest: make test-vm runs it")
	}
}
