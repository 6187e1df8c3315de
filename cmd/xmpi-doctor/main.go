// xmpi-doctor says what xmpi would get from hosts and their network. docs/doctor.md is its manual.
package main

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/xmpi-go/xmpi/internal/cli/manual"
	"github.com/xmpi-go/xmpi/internal/launch"
	"github.com/xmpi-go/xmpi/internal/launch/doctor"
)

const statusFatal = 1

var options, flags = doctor.NewOptions()

var page = manual.Page{
	Name: doctor.Command, Summary: "say what xmpi would get from hosts and their network", Topic: "doctor",
	Synopsis: "[OPTION...]",
	Description: `Goes through a job's start-up, and lists the link and mode that each interface got, what stands in the way,
and the command that fixes it. Given hosts, it reaches them as xmpi-run does, runs the job's self-test
between them, and adds a matrix of round trips. It changes no setting. --link xdp and --xdp-mode
attach an XDP program as they do for a job, which may take the link down for some seconds.

The exit status is 0 if a job across the hosts would run, 1 if it would fail, and otherwise as for
xmpi-run.`,
	Flags: flags,
}

func main() {
	status, err := run(os.Args[1:])
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", doctor.Command, err)
	}
	os.Exit(status)
}

func run(args []string) (status int, err error) {
	if done, status, err := launch.RunRole(args); done || page.Answer(os.Stdout, args) {
		return status, err
	}
	if len(args) == 2 && args[0] == doctor.Role {
		if err := doctor.Check(args[1]); err != nil {
			return launch.StatusLauncher, err
		}
		return 0, nil
	}
	switch err := parse(args); {
	case err != nil:
		return launch.StatusUsage, fmt.Errorf("%w (--help lists the options)", err)
	case options.Help:
		page.Help(os.Stdout)
		return 0, nil
	case options.Version:
		page.Version(os.Stdout)
		return 0, nil
	}

	report, status, err := doctor.Run(options)
	if status != 0 {
		return status, err
	}
	if err := show(report); err != nil {
		return launch.StatusLauncher, err
	}
	if report.Fatal() {
		return statusFatal, nil
	}
	return 0, nil
}

func parse(args []string) error {
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		return fmt.Errorf("unexpected %q: name hosts with --host, and interfaces with --iface", flags.Arg(0))
	}
	return options.Check()
}

func show(report doctor.Report) error {
	if !options.JSON {
		_, err := fmt.Print(report)
		return err
	}
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(report)
}
