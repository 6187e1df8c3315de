// xmpicc runs the C compiler with the options that build against xmpi. Under a name that ends in
// "cxx" or "++" it runs the C++ compiler. See docs/mpi.md.
package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/xmpi-go/xmpi/internal/install"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", filepath.Base(os.Args[0]), err)
		os.Exit(1)
	}
}

func run() error {
	root, err := install.Root()
	if err != nil {
		return err
	}
	variable, compiler := "XMPI_CC", "cc"
	if strings.HasSuffix(os.Args[0], "cxx") || strings.HasSuffix(os.Args[0], "++") {
		variable, compiler = "XMPI_CXX", "c++"
	}
	line, show := commandLine(root, os.Args[1:])
	line = append(strings.Fields(cmp.Or(strings.TrimSpace(os.Getenv(variable)), compiler)), line...)
	if show {
		fmt.Println(quote(line))
		return nil
	}
	path, err := exec.LookPath(line[0])
	if err != nil {
		return fmt.Errorf("%w; install a compiler, or name one in %s", err, variable)
	}
	return syscall.Exec(path, line, os.Environ())
}

// commandLine returns the compiler's arguments, and whether they are only to be shown.
func commandLine(root string, args []string) (line []string, show bool) {
	line = []string{"-I" + filepath.Join(root, "include")}
	library, compileOnly, hasInput := "-lmpi", false, false
	for _, arg := range args {
		switch arg {
		case "-show":
			show = true
			continue
		case "-mpi-abi":
			library, arg = "-lmpi_abi", "-DMPI_ABI"
		case "-c", "-S", "-E", "-M", "-MM", "-fsyntax-only":
			compileOnly = true
		}
		line, hasInput = append(line, arg), hasInput || arg == "-" || !strings.HasPrefix(arg, "-")
	}
	// With a library to link, "cc -v" would look for a main.
	if compileOnly || !hasInput && !show {
		return line, show
	}
	lib := filepath.Join(root, "lib")
	return append(line, "-L"+lib, "-Wl,-rpath,"+lib, library), show
}

var plain = regexp.MustCompile(`^[\w+,./:=@%-]+$`)

// quote writes a command as a shell reads it.
func quote(line []string) string {
	line = slices.Clone(line)
	for i, word := range line {
		if !plain.MatchString(word) {
			line[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(line, " ")
}
