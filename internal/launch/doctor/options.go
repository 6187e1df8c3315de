package doctor

import (
	"errors"
	"flag"
	"io"
	"slices"
	"strings"

	"github.com/xmpi-go/xmpi/internal/cli/manual"
	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/launch"
)

// Command is the name of the program.
const Command = "xmpi-doctor"

// borrowed are the options of xmpi-run that choose hosts and networks.
var borrowed = strings.Fields("host hostfile ssh start-timeout link iface ports xdp-mode lab lab-rails lab-queues lab-mtu lab-ipv6 help version")

// Options are the command line of xmpi-doctor.
type Options struct {
	*launch.Options
	JSON bool
}

// NewOptions returns the defaults, and the flags that change them.
func NewOptions() (*Options, *flag.FlagSet) {
	o := &Options{Options: launch.Defaults(Command)}
	flags := flag.NewFlagSet(Command, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	o.Flags().VisitAll(func(f *flag.Flag) {
		if slices.Contains(borrowed, manual.Primary(f)) {
			flags.Var(f.Value, f.Name, f.Usage)
		}
	})
	flags.BoolVar(&o.JSON, "json", false, "print the report as JSON")
	return o, flags
}

// Check refuses what cannot be checked.
func (o *Options) Check() error {
	if o.Link == agent.LinkSHM {
		return errors.New("--link shm uses no interface, so there is nothing to check")
	}
	return o.Options.Check()
}
