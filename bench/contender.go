package main

import (
	"context"
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

//go:embed c
var sources embed.FS

// contender is one library, set up in one way.
type contender struct {
	name string
	// hosts is the number of hosts that a peer's set-up is for. It is zero for xmpi, which runs on any.
	hosts int
	// command returns what runs the benchmark program, but for its arguments. Only a peer uses the site.
	command func(l layout, at *site) []string
}

func (c contender) needsSite() bool { return c.hosts != 0 }

func isPeer(name string) bool { return !strings.HasPrefix(name, "xmpi-") }

// enlist builds the C benchmark in work for each library that the options select.
func enlist(ctx context.Context, o *options, work string) (all []contender, err error) {
	if err := os.CopyFS(work, sources); err != nil {
		return nil, err
	}
	var libraries []library
	for _, build := range []struct{ name, bin string }{{"xmpi", o.bin}, {"base", o.base}} {
		if build.bin == "" {
			continue
		}
		bin, err := filepath.Abs(build.bin)
		if err != nil {
			return nil, err
		}
		if inGo := onXMPI(build.name+"-go", bin, filepath.Join(bin, "xmpi-bench")); o.who.selects(inGo.name) {
			all = append(all, inGo)
		}
		libraries = append(libraries, library{build.name, filepath.Join(bin, "xmpicc"), func(program string) []contender {
			return []contender{onXMPI(build.name+"-c", bin, program)}
		}})
	}
	peers := findPeers(ctx)
	if len(peers) == 0 {
		fmt.Fprintln(os.Stderr, noPeers)
	}
	for _, l := range append(libraries, peers...) {
		program := filepath.Join(work, l.name)
		wanted := slices.DeleteFunc(l.contenders(program), func(c contender) bool { return !o.who.selects(c.name) })
		if len(wanted) == 0 {
			continue
		}
		if err := l.compile(ctx, filepath.Join(work, "c"), program); err != nil {
			return nil, err
		}
		all = append(all, wanted...)
	}
	return all, nil
}

// library is an MPI that the C benchmark can be built for.
type library struct {
	name, compiler string
	contenders     func(program string) []contender
}

func (l library) compile(ctx context.Context, dir, program string) error {
	files, err := filepath.Glob(filepath.Join(dir, "*.c"))
	if err != nil {
		return err
	}
	runPath := "-Wl,-rpath," + filepath.Join(l.compiler, "../../lib") // Not every mpicc sets it.
	cmd := exec.CommandContext(ctx, l.compiler, append([]string{"-O2", "-pthread", runPath, "-o", program}, files...)...)
	cmd.Env = append(os.Environ(), "OMPI_CC=cc", "MPICH_CC=cc") // The same compiler for all, whichever built the library.
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", l.compiler, err, output)
	}
	return nil
}

func onXMPI(name, bin, program string) contender {
	return contender{name: name, command: func(l layout, _ *site) []string {
		command := []string{filepath.Join(bin, "xmpi-run"), "-n", strconv.Itoa(l.ranks), "--link", l.link, "--bind-to", "hwthread"}
		if l.hosts > 1 {
			command = append(command, "--lab", strconv.Itoa(l.hosts), "--lab-mtu", strconv.Itoa(l.mtu))
		}
		return append(command, program)
	}}
}
