package launch

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/xmpi-go/xmpi/internal/cli/manual"
	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/daemon"
	"github.com/xmpi-go/xmpi/internal/lab"
	"github.com/xmpi-go/xmpi/internal/launch/hostfile"
)

// MaxRanks bounds a job.
const MaxRanks = agent.MaxRanks

// Options are the command line of xmpi-run.
type Options struct {
	agent.Options
	Records
	Programs []Program
	Env      []string // for every program
	OnlyPMI  bool     // the programs need no MPI library

	Hosts         []hostfile.Host
	PerHost       int
	ByHost        bool // place ranks round robin, not in blocks
	Oversubscribe bool
	Bind          string
	SSH           []string
	Lab           lab.Config

	Tag       bool
	OutputDir string
	Stats     bool
	StatsJSON string

	KeepGoing                                     bool
	Timeout, StartTimeout, InitTimeout, KillAfter time.Duration

	Help, Version bool

	// Command names the running program, which is what other hosts run or get a copy of.
	Command string
	// Capture, if not nil, takes the ranks' standard output, and the job then reads no input.
	Capture *os.File
	// Notify, if not nil, takes each host's notices in place of the user; and, as fatal, why its Init failed.
	Notify func(host int, text string, fatal bool)

	// Spawn, if not nil, is what a process without a launcher has asked for. It places the Programs.
	Spawn *agent.SpawnRequest

	parent *os.File // the socket to that process
	next   Program  // the one whose flags are being read
}

// Program is one command of a job.
type Program struct {
	Ranks int // zero if the hosts decide
	Args  []string
	Env   []string
	Dir   string
	// These are for a spawn, as in agent.Command.
	Path        []string
	DirOptional bool
}

// Defaults returns the options of an empty command line.
func Defaults(command string) *Options {
	return &Options{Command: command, StartTimeout: 20 * time.Second, InitTimeout: time.Minute, KillAfter: 5 * time.Second}
}

// Flags returns the flags that fill in o.
func (o *Options) Flags() *flag.FlagSet {
	f := flag.NewFlagSet("xmpi-run", flag.ContinueOnError)
	f.SetOutput(io.Discard)
	define := func(names, usage string, set func(string) error) {
		for name := range strings.FieldsSeq(names) {
			f.Func(name, usage, set)
			usage = manual.SameAs(strings.Fields(names)[0])
		}
	}
	define("n np c", "run `N` ranks (default: one for each slot)", count(&o.next.Ranks, MaxRanks))
	define("host H hosts", "run on this `LIST` of hosts, such as a,b:4", o.addHosts)
	define("hostfile f machinefile", "run on the hosts in `FILE`", o.addHostFile)
	define("ppn N npernode", "put `N` ranks on each host", count(&o.PerHost, hostfile.MaxSlots))
	define("map-by", "place ranks by this `POLICY`: slot, node or ppr:N:node", o.setMapping)
	f.BoolVar(&o.Oversubscribe, "oversubscribe", false, "allow more ranks than slots")
	define("bind-to", "bind each rank to this `UNIT`: core (an equal share of the cores), hwthread or none",
		agent.OneOf(&o.Bind, "core", daemon.BindSingle, daemon.BindNone))
	define("x", "give all ranks the variable `NAME[=VALUE]`", variable(&o.Env))
	define("genv", "give all ranks the variable `NAME VALUE`", variable(&o.Env))
	define("env", "give this program's ranks the variable `NAME VALUE`", variable(&o.next.Env))
	define("wdir wd", "run this program in `DIR`", func(dir string) error { o.next.Dir = dir; return nil })
	define("ssh", "reach hosts through this `COMMAND` in place of ssh", o.setSSH)
	o.Register(f)

	f.BoolVar(&o.Tag, "tag-output", false, "begin each line of output with its rank")
	f.StringVar(&o.OutputDir, "output-dir", "", "write each rank's output to files in `DIR`")
	f.BoolVar(&o.Stats, "stats", false, "print each rank's links and counters at the end")
	f.StringVar(&o.StatsJSON, "stats-json", "", "write the same to `FILE` as JSON")
	o.register(f)
	f.BoolVar(&o.KeepGoing, "keep-going", false, "when a rank fails, tell the others and let them recover")
	define("timeout", "end the job after this `TIME`, and say what each rank waits for", agent.Duration(&o.Timeout))
	define("start-timeout", "give up on a host that has not answered in this `TIME` (default 20s)", agent.Duration(&o.StartTimeout))
	define("init-timeout", "give up on a rank that keeps the others waiting in Init for this `TIME` (default 1m)", agent.Duration(&o.InitTimeout))
	define("kill-after", "kill ranks that outlive a forwarded signal by this `TIME` (default 5s)", agent.Duration(&o.KillAfter))

	define("lab", "run on `H` throw-away hosts within this machine", count(&o.Lab.Hosts, lab.MaxHosts))
	define("lab-rails", "give each lab host `N` interfaces", count(&o.Lab.Rails, lab.MaxRails))
	define("lab-queues", "give each lab interface `N` queues (default 4)", count(&o.Lab.Queues, lab.MaxQueues))
	define("lab-mtu", "give the lab this `MTU` (default 1500)", count(&o.Lab.MTU, lab.MaxMTU))
	define("lab-loss", "lose this `PERCENT` of the lab's frames", percent(&o.Lab.Loss))
	define("lab-dup", "duplicate this `PERCENT` of the lab's frames", percent(&o.Lab.Dup))
	define("lab-corrupt", "flip a bit in this `PERCENT` of the lab's frames", percent(&o.Lab.Corrupt))
	define("lab-rate", "limit each lab port to this `RATE`, such as 1gbit", func(text string) (err error) {
		o.Lab.Rate, err = lab.ParseRate(text)
		return err
	})
	f.BoolVar(&o.Lab.IPv6, "lab-ipv6", false, "give the lab IPv6 addresses only")

	f.BoolVar(&o.Version, "version", false, "print the version")
	f.BoolVar(&o.Help, "help", false, "print this help")
	f.BoolVar(&o.Help, "h", false, manual.SameAs("help"))
	f.Bool("allow-run-as-root", false, "") // Scripts for Open MPI have it.
	return f
}

func (o *Options) addHosts(list string) error {
	hosts, err := hostfile.ParseList(list)
	o.Hosts = append(o.Hosts, hosts...)
	return err
}

func (o *Options) addHostFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	hosts, err := hostfile.Parse(path, file)
	o.Hosts = append(o.Hosts, hosts...)
	return err
}

var mapping = regexp.MustCompile(`^(?:(slot|core|hwthread|socket|package|numa|node)|ppr:(\d+):node)?(:(?:no)?oversubscribe)?$`)

func (o *Options) setMapping(policy string) error {
	parts := mapping.FindStringSubmatch(strings.ToLower(policy))
	if parts == nil {
		return errors.New("want slot, node or ppr:N:node")
	}
	o.ByHost = parts[1] == "node"
	o.Oversubscribe = o.Oversubscribe || parts[3] == ":oversubscribe"
	if parts[2] != "" {
		return count(&o.PerHost, hostfile.MaxSlots)(parts[2])
	}
	return nil
}

func (o *Options) setSSH(command string) (err error) {
	o.SSH, err = shellquote.Split(command)
	if err == nil && len(o.SSH) == 0 {
		return errors.New("want a command")
	}
	return err
}

func count(target *int, limit int) func(string) error {
	return func(text string) (err error) {
		*target, err = strconv.Atoi(text)
		if err != nil || *target < 1 || *target > limit {
			return fmt.Errorf("want a number from 1 to %d", limit)
		}
		return nil
	}
}

func percent(target *float64) func(string) error {
	return func(text string) (err error) {
		*target, err = strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
		if err != nil || math.IsNaN(*target) || *target < 0 || *target > 100 {
			return errors.New("want a percentage from 0 to 100")
		}
		return nil
	}
}

// variable takes NAME=VALUE, or NAME for the value that it has here.
func variable(env *[]string) func(string) error {
	return func(text string) error {
		name, value, given := strings.Cut(text, "=")
		if !given {
			value, given = os.LookupEnv(name)
		}
		if name == "" || !given {
			return errors.New("want NAME=VALUE, or the name of a variable that is set")
		}
		*env = append(*env, name+"="+value)
		return nil
	}
}
