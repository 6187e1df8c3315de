package vmtest

import (
	_ "embed" // for the guest's scripts
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

const module = "github.com/xmpi-go/xmpi"

var (
	//go:embed init.sh
	initScript string
	//go:embed rsh.sh
	rshScript string
	//go:embed script.service
	scriptUnit string
)

var unitInstance = regexp.MustCompile(`@.*\.`)

func checkout() string {
	_, source, _, _ := runtime.Caller(0)
	return filepath.Join(source, "../../../..")
}

// unpacked returns the path of something that scripts/unpack-vm has made.
func unpacked(t *testing.T, path ...string) string {
	whole := filepath.Join(checkout(), "build/vm", filepath.Join(path...))
	_, err := os.Stat(whole)
	require.NoError(t, err, "run scripts/unpack-vm")
	return whole
}

// initramfs returns a file of the guest's whole file system: Debian's programs and the kernel's modules,
// the commands of this checkout, the script to run, and further files by their paths in the guest.
func (g Guest) initramfs(t *testing.T, script string, files map[string]string) string {
	root := t.TempDir()
	require.NoError(t, os.Chmod(root, 0o755))
	add := func(path string, content []byte) {
		path = filepath.Join(root, path)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, content, 0o755))
	}
	add("init", []byte(initScript))
	add("usr/bin/rsh", []byte(rshScript))
	add("script", []byte(script))
	parts := []string{g.architecture(), g.Kernel}
	if g.NFS {
		parts = append(parts, "nfs")
	}
	if g.Unit != "" {
		template := unitInstance.ReplaceAllString(g.Unit, "@.")
		content, err := os.ReadFile(filepath.Join(checkout(), "packaging", template))
		require.NoError(t, err)
		add("usr/lib/systemd/system/"+template, content)
		add("usr/lib/systemd/system/script.service", []byte(scriptUnit))
		add("unit", []byte(g.Unit))
		parts = append(parts, "systemd")
	}
	for path, source := range files {
		content, err := os.ReadFile(source)
		require.NoError(t, err)
		add(path, content)
	}
	commands := build(t, g.architecture(), "build", module+"/cmd/xmpi-...", module+"/cmd/xmpi-run/testdata/worker")
	require.NoError(t, os.CopyFS(filepath.Join(root, "usr/bin"), os.DirFS(commands)))

	// The kernel unpacks archives that follow one another.
	image, err := os.Create(filepath.Join(t.TempDir(), "initramfs"))
	require.NoError(t, err)
	defer image.Close()
	for _, part := range parts {
		archive, err := os.Open(unpacked(t, part, "cpio"))
		require.NoError(t, err)
		_, err = io.Copy(image, archive)
		archive.Close()
		require.NoError(t, err)
	}
	cpio := exec.Command("sh", "-c", `chmod -R a+rX . && find . | "$0" cpio -o -H newc`, unpacked(t, "qemu/usr/bin/busybox"))
	cpio.Dir, cpio.Stdout, cpio.Stderr = root, image, t.Output()
	require.NoError(t, cpio.Run())
	return image.Name()
}

// buildTest returns the path of a package's test binary.
func buildTest(t *testing.T, architecture, pkg string) string {
	binaries, err := filepath.Glob(build(t, architecture, "test -c -vet=off", pkg) + "/*.test")
	require.NoError(t, err)
	require.Len(t, binaries, 1)
	return binaries[0]
}

var built sync.Map // arguments of build to func() (string, error)

// build returns the directory in which a verb of the go command has left its binaries. That is beside the
// test binary, which the go command clears away.
func build(t *testing.T, architecture, verb string, packages ...string) string {
	self, err := os.Executable()
	require.NoError(t, err)
	once, _ := built.LoadOrStore(architecture+verb+strings.Join(packages, " "), sync.OnceValues(func() (string, error) {
		dir, err := os.MkdirTemp(filepath.Dir(self), architecture)
		if err != nil {
			return "", err
		}
		cmd := exec.Command("go", append(append(strings.Fields(verb), "-ldflags=-s", "-o", dir+"/"), packages...)...)
		cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOARCH="+architecture), t.Output()
		return dir, cmd.Run()
	}))
	dir, err := once.(func() (string, error))()
	require.NoError(t, err)
	return dir
}
