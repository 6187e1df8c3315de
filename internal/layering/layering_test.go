// Package layering_test holds the rule that imports point down only.
package layering_test

import (
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const module = "github.com/xmpi-go/xmpi"

// layers run from the top down. An entry stands for a directory and all under
// it, but "." is the root package alone. A package may depend on its own entry
// and on lower layers. One that is not listed is bound through its importers,
// since dependencies count however indirect they are.
var layers = [][]string{
	{"cmd", "examples"},
	{"internal/launch", "internal/capi"},
	{".", "internal/lab"},
	{"rma"},
	{"internal/coll", "internal/recovery"},
	{"core"},
	{"internal/link"},
	{"proto", "xsk", "bpf"},
}

// place returns a package's layer and entry, or -1 if it is not listed.
func place(pkg string) (layer int, entry string) {
	for layer, entries := range layers {
		for _, entry := range entries {
			if pkg == entry || strings.HasPrefix(pkg, entry+"/") {
				return layer, entry
			}
		}
	}
	return -1, ""
}

func forTestsOnly(pkg string) bool {
	return pkg == "internal/link/sim" || pkg == "internal/simjob" || strings.HasSuffix(pkg, "test")
}

func mayDepend(pkg, dep string) bool {
	if forTestsOnly(pkg) || forTestsOnly(dep) {
		return forTestsOnly(pkg)
	}
	layer, entry := place(pkg)
	depLayer, depEntry := place(dep)
	return layer < 0 || depLayer < 0 || depLayer > layer || depEntry == entry
}

// list maps each package of the module to a field of go list, tests left out.
func list(t *testing.T, field string) map[string][]string {
	cmd := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, module+"/...")
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	require.NoError(t, err)
	packages := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		packages[paths[0]] = paths[1:]
	}
	require.Contains(t, packages, module+"/proto")
	return packages
}

func relative(path string) (pkg string, ours bool) {
	if path == module {
		return ".", true
	}
	return strings.CutPrefix(path, module+"/")
}

func TestImportsPointDown(t *testing.T) {
	deps := list(t, "Deps")
	for _, path := range slices.Sorted(maps.Keys(deps)) {
		pkg, _ := relative(path)
		for _, depPath := range deps[path] {
			if dep, ours := relative(depPath); ours && !mayDepend(pkg, dep) {
				t.Errorf("%s must not depend on %s", pkg, dep)
			}
		}
	}
}

func TestProtoDoesNoIO(t *testing.T) {
	imports := list(t, "Imports")[module+"/proto"]
	for _, banned := range []string{"net", "os", "syscall", "golang.org/x/sys/unix"} {
		require.NotContains(t, imports, banned)
	}
}

func TestRule(t *testing.T) {
	for _, c := range []struct {
		pkg, dep string
		allowed  bool
	}{
		{"cmd/xmpi-run", "internal/lab", true},
		{"internal/link/xdp", "internal/link", true},
		{"internal/link/xdp", "xsk", true},
		{"core", "internal/datatype", true},
		{"core/coretest", "internal/link/sim", true},
		{"core", ".", false},
		{"core", "rma", false},
		{"proto", "internal/link", false},
		{"xsk", "proto", false},
		{".", "internal/lab", false},
		{".", "internal/link/sim", false},
		{"internal/agent", "internal/lab/labtest", false},
	} {
		require.Equal(t, c.allowed, mayDepend(c.pkg, c.dep), "%s on %s", c.pkg, c.dep)
	}
}
