package launch

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/xmpi-go/xmpi/internal/lab"
)

// Parse reads a command line: flags and a program, and more of both after each ":". The flag
// package cannot walk it alone, because -env and -genv take two words.
func Parse(args []string) (*Options, error) {
	o := Defaults("xmpi-run")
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
	return o, o.Check()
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

// Check refuses options that contradict each other.
func (o *Options) Check() error {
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
