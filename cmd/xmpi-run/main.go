// xmpi-run starts a parallel job. docs/xmpi-run.md is its manual.
package main

import (
	"fmt"
	"os"

	"github.com/xmpi-go/xmpi/internal/cli/manual"
	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/launch"
)

var page = manual.Page{
	Name: "xmpi-run", Summary: "start a parallel job", Topic: "xmpi-run", Runs: true,
	Synopsis: "[OPTION...] PROGRAM [ARGUMENT...] [: [OPTION...] PROGRAM [ARGUMENT...]]...",
	Description: `Starts the ranks of a job on this machine, on hosts that ssh reaches, or on the nodes of a Slurm
allocation. It carries their input and output, and ends them all when one fails,
unless --keep-going is given. Options take one dash or two.

The exit status is that of the first rank to fail; or 2 for a bad option, 123 for a lost host
or path, 124 for a timeout, 125 for a job that could not start, and 128 + N for signal N.`,
	Flags: new(launch.Options).Flags(),
}

func main() {
	status, err := run(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "xmpi-run:", err)
	}
	os.Exit(status)
}

func run(args []string) (status int, err error) {
	if done, status, err := launch.RunRole(args); done || page.Answer(os.Stdout, args) {
		return status, err
	}
	if len(args) == 1 && args[0] == agent.SpawnerRole {
		return launch.RunForParent()
	}
	options, err := launch.Parse(args)
	switch {
	case err != nil:
		return launch.StatusUsage, fmt.Errorf("%w (--help lists the options)", err)
	case options.Help:
		page.Help(os.Stdout)
		return 0, nil
	case options.Version:
		page.Version(os.Stdout)
		return 0, nil
	}
	return launch.Run(options)
}
