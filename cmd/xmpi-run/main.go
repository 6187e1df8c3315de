// xmpi-run starts a parallel job. docs/xmpi-run.md is its manual.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/xmpi-go/xmpi/internal/grant"
	"github.com/xmpi-go/xmpi/internal/launch"
	"github.com/xmpi-go/xmpi/internal/proc"
	"github.com/xmpi-go/xmpi/internal/shepherd"
	"github.com/xmpi-go/xmpi/internal/version"
)

const synopsis = "xmpi-run [OPTION...] PROGRAM [ARGUMENT...] [: [OPTION...] PROGRAM [ARGUMENT...]]..."

// roles are the other parts that this one file plays, so that it is all a host needs.
var roles = map[string]func() error{
	shepherd.KeeperRole:   shepherd.Keep,
	shepherd.ShepherdRole: shepherd.Run,
	grant.Role:            grant.Serve,
}

func main() {
	status, err := run(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "xmpi-run:", err)
	}
	os.Exit(status)
}

func run(args []string) (status int, err error) {
	if proc.Elevated() {
		return launch.StatusLauncher, errors.New("refusing to run with file capabilities or a set-ID bit: give them to xmpi-grant")
	}
	if len(args) == 1 && roles[args[0]] != nil {
		if err := roles[args[0]](); err != nil {
			fmt.Fprintln(os.Stderr, err) // The launcher says whose words these are.
			return launch.StatusLauncher, nil
		}
		return 0, nil
	}
	options, err := launch.Parse(args)
	switch {
	case err != nil:
		return launch.StatusUsage, fmt.Errorf("%w (--help lists the options)", err)
	case options.Help:
		launch.PrintUsage(os.Stdout, synopsis, options.Flags())
		return 0, nil
	case options.Version:
		fmt.Println("xmpi-run", version.String())
		return 0, nil
	}
	return launch.Run(options)
}
