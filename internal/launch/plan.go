package launch

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/daemon"
	"github.com/xmpi-go/xmpi/internal/host/proc"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
)

// programs returns a world's programs as a host runs them, given the environment that it inherits.
func (o *Options) programs(given []Program, inherited []string) ([]daemon.Program, error) {
	var programs []daemon.Program
	first := 0
	for _, p := range given {
		env := slices.Concat(inherited, o.Env, p.Env)
		dir, err := filepath.Abs(p.Dir)
		if err != nil {
			return nil, err
		}
		programs = append(programs, daemon.Program{First: first, Args: p.Args, Env: env, Path: p.Path, Dir: rpc.String(dir), DirOptional: p.Dir == "" || p.DirOptional})
		first += p.Ranks
	}
	return programs, nil
}

// planHosts decides how each host that the layout has gained is reached.
func (j *job) planHosts() error {
	here, err := os.Hostname()
	if err != nil {
		return err
	}
	command, err := remoteCommand(j.options.Command)
	if err != nil {
		return err
	}
	if err := proc.NeedFiles(filesPerHost*(len(j.layout.hosts)-len(j.hosts)), fmt.Sprint(len(j.layout.hosts), " hosts")); err != nil {
		return err
	}
	universe := j.layout.universe()
	for _, where := range j.layout.hosts[len(j.hosts):] {
		h := newHost(where.Name)
		h.spec = daemon.JobSpec{
			Name: where.Name, Host: len(j.hosts), Job: j.id, Universe: universe,
			Options: j.options.Options, User: j.user, Bind: j.options.Bind, Recording: j.options.recording(),
		}
		if j.options.KeepGoing {
			h.spec.Probing = agent.ProbeByUDP
		}
		switch shell := j.remoteShell(where, here); {
		case j.lab != nil:
			h.runInLab(j.lab.Hosts[j.layout.labIndex(where)])
			h.spec.LabHosts = len(j.layout.hosts)
		case shell == nil:
			h.runHere()
		default:
			h.runThrough(shell, j.user, command)
			h.spec.User, h.spec.Via = nil, daemon.ViaSSH
			if shell[0] == srun {
				h.spec.Via = daemon.ViaSlurm
			}
		}
		j.hosts = append(j.hosts, h)
	}
	return nil
}
