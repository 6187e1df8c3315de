package launch

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/xmpi-go/xmpi/internal/lab"
)

// Parse reads a command line: flags and a program, and more of both after each ":". The flag
// package cannot walk it alone, because -env and -genv take two words.
func Parse(args []string) (*Options, error) {
	o := &Options{StartTimeout: 20 * time.Second, InitTimeout: time.Minute, KillAfter: 5 * time.Second}
	flags := o.Flags()
	for more := true; more; {
		var err error
		hosts := len(o.Hosts)
		for len(args) > 0 && strings.HasPrefix(args[0], "-") && args[0] != "--" && err == nil {
			args, err = setFlag(flags, args)
		}
		if err != nil || o.Help || o.Version {
			return o, err
		}
		if len(o.Programs) > 0 && len(o.Hosts) > hosts {
			return o, errors.New("hosts are for the whole job: name them all before the first program, and ranks fill them in order")
		}
		if end := slices.Index(args, ":"); len(args) > 0 && args[0] == "--" {
			o.next.Args, more = args[1:], false
		} else if end >= 0 {
			o.next.Args, args = args[:end], args[end+1:]
		} else {
			o.next.Args, more = args, false
		}
		if len(o.next.Args) == 0 {
			return o, errors.New("no program to run")
		}
		o.Programs, o.next = append(o.Programs, o.next), Program{}
	}
	return o, o.check()
}

// setFlag reads the flag at the start of args, and returns the rest.
func setFlag(flags *flag.FlagSet, args []string) (rest []string, err error) {
	spelling, value, given := strings.Cut(args[0], "=")
	name, rest := strings.TrimPrefix(spelling[1:], "-"), args[1:]
	defined := flags.Lookup(name)
	if defined == nil {
		return nil, fmt.Errorf("unknown option %s", spelling)
	}
	if b, ok := defined.Value.(interface{ IsBoolFlag() bool }); ok && b.IsBoolFlag() && !given {
		value, given = "true", true
	}
	if !given {
		if len(rest) == 0 {
			return nil, fmt.Errorf("%s needs a value", spelling)
		}
		value, rest = rest[0], rest[1:]
	}
	if (name == "env" || name == "genv") && !strings.Contains(value, "=") {
		if len(rest) == 0 {
			return nil, fmt.Errorf("%s %s needs a value", spelling, value)
		}
		value, rest = value+"="+rest[0], rest[1:]
	}
	if err := flags.Set(name, value); err != nil {
		return nil, fmt.Errorf("%s %s: %w", spelling, value, err)
	}
	return rest, nil
}

func (o *Options) check() error {
	switch {
	case o.Lab.Hosts == 0 && o.Lab != lab.Config{}:
		return errors.New("the --lab-... options need --lab")
	case o.Lab.Hosts > 0 && len(o.Hosts) > 0:
		return errors.New("--lab makes its own hosts: leave out --host and --hostfile")
	case len(o.Programs) > 1 && slices.ContainsFunc(o.Programs, func(p Program) bool { return p.Ranks == 0 }):
		return errors.New("with several programs, each needs its -n")
	}
	return nil
}

// PrintUsage lists a command's flags.
func PrintUsage(w io.Writer, synopsis string, flags *flag.FlagSet) {
	fmt.Fprintf(w, "usage: %s\n\n", synopsis)
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	flags.VisitAll(func(f *flag.Flag) {
		if argument, usage := flag.UnquoteUsage(f); usage != "" {
			fmt.Fprintf(table, "  %s%s %s\t%s\n", "--"[:min(len(f.Name), 2)], f.Name, argument, usage)
		}
	})
	table.Flush()
}
