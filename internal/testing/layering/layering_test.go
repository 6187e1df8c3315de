// Package layering_test holds the rules of the architecture: imports point down only, and no type of
// the engine does everything.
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

// layers run from the top down. An entry stands for a directory and all under it that no longer entry
// names, but "." is the root package alone. A package may depend on its own entry and on lower layers.
var layers = [][]string{
	{"cmd", "examples", "test", "packaging", "wireshark"},
	{"internal/launch", "internal/capi"},
	{".", "internal/lab"},
	{"internal/bootstrap", "internal/mpi/file"},
	{"internal/mpit"},
	{"rma", "internal/host"},
	{"internal/mpi/coll", "internal/mpi/ulfm", "internal/mpi/testhook", "internal/trace", "internal/bootstrap/pmi"},
	{"core"},
	{"core/internal/rndv"},
	{"core/internal/transport"},
	{"core/internal"},
	{"internal/mpi", "internal/link", "internal/sleep"},
	{"proto", "xsk", "bpf"},
	{"internal/pool", "internal/cli", "internal/host/rpc"},
}

// place returns a package's layer and entry, or -1 if it is not listed.
func place(pkg string) (layer int, entry string) {
	layer = -1
	for i, entries := range layers {
		for _, e := range entries {
			if (pkg == e || strings.HasPrefix(pkg, e+"/")) && len(e) > len(entry) {
				layer, entry = i, e
			}
		}
	}
	return layer, entry
}

func forTestsOnly(pkg string) bool {
	return pkg == "internal/link/sim" || pkg == "test/model" || strings.HasPrefix(pkg, "internal/testing/") ||
		strings.HasSuffix(pkg, "test") && pkg != "internal/link/selftest"
}

func mayDepend(pkg, dep string) bool {
	if forTestsOnly(pkg) || forTestsOnly(dep) {
		return forTestsOnly(pkg)
	}
	layer, entry := place(pkg)
	depLayer, depEntry := place(dep)
	return depLayer > layer || depEntry == entry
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
		if layer, _ := place(pkg); layer < 0 && !forTestsOnly(pkg) {
			t.Errorf("%s is in no layer", pkg)
		}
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
		{"core", "internal/mpi/datatype", true},
		{"core/coretest", "internal/link/sim", true},
		{"core", ".", false},
		{"core", "internal/mpi/coll", false},
		{"core/internal/transport", "core/internal/rndv", false},
		{"core/internal/progress", "core/internal/transport", false},
		{"core", "rma", false},
		{"proto", "internal/link", false},
		{"xsk", "proto", false},
		{".", "internal/lab", false},
		{".", "internal/link/sim", false},
		{"internal/host/agent", "internal/lab/labtest", false},
	} {
		require.Equal(t, c.allowed, mayDepend(c.pkg, c.dep), "%s on %s", c.pkg, c.dep)
	}
}
