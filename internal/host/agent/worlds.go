package agent

import (
	"errors"
	"net/netip"
	"os"

	"github.com/xmpi-go/xmpi/internal/host/names"
	"github.com/xmpi-go/xmpi/internal/host/proc"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
)

// An agent serves one world, and knows its ranks by their numbers in that. The launcher numbers those of all its
// worlds in a row, and those job ranks are what a rank and the launcher say to each other about third parties.

// What a rank asks in order to meet other worlds.
const (
	DescribeJob = rpc.Method[rpc.None, Job]("describe-job")
	// OpenRail is Host.OpenRail.
	OpenRail = rpc.Method[netip.Addr, Links]("open-rail")
	// Spawn begins to start a world, and returns its number. It needs xmpi-run.
	Spawn = rpc.Method[SpawnRequest, int]("spawn")
	// AwaitSpawn returns when every rank of that world has called Connected, or one never will.
	AwaitSpawn = rpc.Method[int, rpc.None]("await-spawn")
	// CancelSpawn kills the ranks of that world, which is no failure of the job. It returns when they are gone.
	CancelSpawn = rpc.Method[int, rpc.None]("cancel-spawn")
	// Connected says that a spawned rank has met its parents. Until then its failure is the spawn's, and not the job's.
	Connected = rpc.Method[rpc.None, rpc.None]("connected")
	Names     = rpc.Method[names.Request, names.Reply]("names")
)

// MaxRanks bounds the ranks that a job has at once.
const MaxRanks = 1 << 20

// Place is what a rank learns of its job as it starts.
type Place struct {
	First    int    `json:",omitempty"` // the job rank of its world's first
	Program  int    `json:",omitempty"` // which of its world's commands it runs
	Universe int    `json:",omitempty"` // the slots of the job's hosts; zero if nobody knows
	Parent   string `json:",omitempty"` // the port of the ranks that spawned it
	Local    bool   `json:",omitempty"` // it spawns on this machine unless it names another
}

// Job is what a rank learns of it only when it meets another world.
type Job struct {
	Options Options
	ID      uint64 // zero without xmpi-run
	Hosts   []int  // the job's number for each host of that world; nil without xmpi-run
}

// SpawnRequest asks for a new world.
type SpawnRequest struct {
	Commands []Command
	Parent   string // the port that it connects to
}

// Command is a program of a SpawnRequest.
type Command struct {
	Ranks int
	Args  rpc.Strings
	Env   rpc.Strings
	Path  rpc.Strings // directories to search before PATH
	Dir   rpc.String
	// DirOptional lets a host that lacks Dir use its login directory.
	DirOptional bool
	// Hosts is a list as for --host, and HostFile the text of a file as for --hostfile.
	Hosts    string
	HostFile rpc.String
}

// A process that xmpi-run did not start spawns by running it with the argument SpawnerRole, and a socket at
// SpawnerFD. It writes a SpawnOrder there, and reads the spawn's error or an empty string, as rpc.Encode has them.
// A further byte cancels the spawn. If it closes the socket, the job fails.
const (
	SpawnerRole   = "--as-spawner"
	SpawnerFD     = 3
	MaxSpawnOrder = 16 << 20
)

// SpawnOrder is a SpawnRequest for a job of its own.
type SpawnOrder struct {
	Version int // the ProtocolVersion
	SpawnRequest
	Options Options
}

// Launcher is xmpi-run, as the agent of one world sees it.
type Launcher interface {
	Place(rank int) Place
	Job() Job
	Spawn(caller int, request SpawnRequest) (world int, err error)
	AwaitSpawn(caller, world int) error
	CancelSpawn(caller, world int) error
	Connected(rank int)
	Names(caller int, request names.Request) names.Reply
}

func (a *Agent) serveWorlds(conn *rpc.Conn, rank int) {
	launcher := a.config.Launcher
	OpenRail.HandleFiles(conn, func(toward netip.Addr) (Links, []*os.File, error) { return a.keepRings(a.host.OpenRail(toward)) })
	DescribeJob.Handle(conn, func(rpc.None) (job Job, _ error) {
		if launcher != nil {
			job = launcher.Job()
		}
		job.Options = a.config.Options
		return job, nil
	})
	if launcher == nil {
		Names.Handle(conn, func(r names.Request) (names.Reply, error) { return a.names.Do(r), nil })
		return
	}
	Names.Handle(conn, func(r names.Request) (names.Reply, error) { return launcher.Names(rank, r), nil })
	Spawn.Handle(conn, func(r SpawnRequest) (int, error) {
		if !proc.RunsAs(a.PID(rank), a.config.UID) {
			return 0, errors.New("the rank is no longer the job's user, whom its children would run as")
		}
		return launcher.Spawn(rank, r)
	})
	AwaitSpawn.Handle(conn, func(world int) (rpc.None, error) { return rpc.None{}, launcher.AwaitSpawn(rank, world) })
	CancelSpawn.Handle(conn, func(world int) (rpc.None, error) { return rpc.None{}, launcher.CancelSpawn(rank, world) })
	Connected.Handle(conn, func(rpc.None) (rpc.None, error) {
		launcher.Connected(rank)
		return rpc.None{}, nil
	})
}

var errOneHost = errors.New("--link shm needs all ranks on one host")
