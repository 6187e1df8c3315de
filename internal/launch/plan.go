package launch

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/daemon"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
)

// programs returns the job's programs as a host runs them, given the environment that it inherits.
func (o *Options) programs(inherited []string) ([]daemon.Program, error) {
	var programs []daemon.Program
	first := 0
	for _, p := range o.Programs {
		env := slices.Concat(inherited, o.Env, p.Env)
		dir, err := filepath.Abs(p.Dir)
		if err != nil {
			return nil, err
		}
		programs = append(programs, daemon.Program{First: first, Args: p.Args, Env: env, Dir: rpc.String(dir), DirOptional: p.Dir == ""})
		first += p.Ranks
	}
	return programs, nil
}

// planHosts decides how each host is reached, and what it is to do.
func (j *job) planHosts() error {
	env := j.user.Environ()
	local, err := j.options.programs(env)
	if err != nil {
		return err
	}
	remote, err := j.options.programs(portable(env))
	if err != nil {
		return err
	}
	here, err := os.Hostname()
	if err != nil {
		return err
	}
	command, err := remoteCommand(j.options.Command)
	if err != nil {
		return err
	}
	counts := make([]int, len(j.layout.hosts))
	for _, number := range j.layout.hostOf {
		counts[number]++
	}

	before := 0
	for number, where := range j.layout.hosts {
		h := newHost(where.Name, counts[number])
		h.spec = daemon.JobSpec{
			Name: where.Name, Host: number, Hosts: j.layout.hostOf, Programs: local,
			Options: j.options.Options, User: j.user, Bind: j.options.Bind, Sharing: counts[number],
			Recording: j.options.recording(),
		}
		if j.options.KeepGoing {
			h.spec.Probing = agent.ProbeByUDP
		}
		switch shell := j.remoteShell(where, here); {
		case j.lab != nil:
			h.runInLab(j.lab.Hosts[number])
			h.spec.Before, h.spec.Sharing, h.spec.LabHosts = before, len(j.layout.hostOf), len(j.layout.hosts)
		case shell == nil:
			h.runHere()
		default:
			h.runThrough(shell, j.user, command)
			h.spec.Programs, h.spec.User, h.spec.Via = remote, nil, daemon.ViaSSH
			if shell[0] == srun {
				h.spec.Via = daemon.ViaSlurm
			}
		}
		j.hosts, before = append(j.hosts, h), before+counts[number]
	}
	return nil
}
