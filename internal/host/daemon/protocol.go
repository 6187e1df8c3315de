package daemon

import (
	"io"
	"syscall"

	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/names"
	"github.com/xmpi-go/xmpi/internal/host/netprobe"
	"github.com/xmpi-go/xmpi/internal/host/proc"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
	"github.com/xmpi-go/xmpi/internal/host/stall"
)

// Banner is the line that a daemon prints, followed by its version, before its first message.
// What comes before it is a login's noise.
const Banner = DaemonName + " "

// What the launcher sends. To add a message, declare it here and list it in messages.
type (
	// JobSpec comes first.
	JobSpec struct {
		Name     string // of this host, as the user wrote it
		Host     int
		Job      uint64 // tells launchers apart
		Universe int
		Options  agent.Options
		User     *proc.User // to run the ranks as
		Bind     string
		Via      Via
		Probing  agent.Probing
		agent.Recording
		// LabHosts counts the job's hosts if they are all on this machine, and is otherwise zero.
		LabHosts int
	}
	// World starts ranks: first those of the command line, and then those of each spawn. Every other message has
	// job ranks, which count those of all worlds in a row.
	World struct {
		Number   int
		First    int   // the job rank of its rank 0
		Hosts    []int // of each of its ranks
		Programs []Program
		Parent   string // the port of the ranks that spawned it
		Local    bool   // the job was given only the host that this world is on
		// Before and Sharing count the ranks on this machine: those of earlier hosts, and all.
		Before, Sharing int
	}
	// BarrierOut ends a world's PMI barrier. NewBarrierOut makes it.
	BarrierOut struct {
		World int
		rpc.Payload
	}
	// Input is for rank 0. No data means the end.
	Input struct{ rpc.Payload }
	// OutputAck allows the next Output of a source.
	OutputAck struct{ Source Source }
	// Signal goes to the process group of every rank.
	Signal struct{ Signal syscall.Signal }
	// Query makes every rank say what it is waiting for.
	Query struct{}
	// Poll has a rank poll its links. Polled follows, unless the rank is stopped.
	Poll struct{ Rank int }
	// ProbeHosts has a host probe some others. HostsProbed follows.
	ProbeHosts struct{ Hosts []int }
	// Kill excludes a rank under --keep-going. Killed follows.
	Kill struct{ Rank int }
	// NotifyFailed tells the other ranks of those that have failed.
	NotifyFailed struct{ Ranks []agent.FailedRank }
	// Answer follows the Question with the same ID.
	Answer struct {
		ID        uint64
		Finalized []int  `json:",omitempty"` // those that have Left
		World     int    `json:",omitempty"` // the number of a new one
		Error     string `json:",omitempty"` // of a spawn
		Name      names.Reply
	}
	// CleanUp kills what is left of the job. CleanedUp follows, and then the rest of the output.
	CleanUp struct{}
)

// What a daemon sends.
type (
	// Joined and Left bracket a rank's use of MPI.
	Joined struct {
		Rank    int
		Foreign bool // it speaks PMI without xmpi's library
	}
	// Left follows Joined.
	Left struct{ Rank int }
	// Connected says that a spawned rank has met its parents.
	Connected struct{ Rank int }
	// BarrierIn says that all of a world's ranks on the host are in a PMI barrier.
	BarrierIn struct {
		World  int
		Values map[string]string
	}
	// Output that WantsAck is followed by no more from its source until OutputAck. No data means the end.
	Output struct {
		Source   Source
		WantsAck bool `json:",omitempty"`
		rpc.Payload
	}
	// Recorded carries entries of a rank's journal. It is followed by no more until OutputAck.
	Recorded struct {
		Source Source
		rpc.Payload
	}
	// InputAck allows another Input.
	InputAck struct{}
	// Notice is for the user.
	Notice struct{ Text string }
	// RankStats carries a rank's part of --stats.
	RankStats struct {
		Rank  int
		Stats agent.Stats
	}
	// Failed ends the job.
	Failed struct {
		Rank    int
		Failure agent.Failure
	}
	// Exited says that a rank's process has ended.
	Exited struct {
		Rank        int
		Status      syscall.WaitStatus
		OutOfMemory bool
	}
	// Disconnected says that the process which joined as a rank has gone, while its wrapper lives on.
	Disconnected struct{ Rank int }
	// QueryReply follows Query, once for each rank that can give one.
	QueryReply struct {
		Rank int
		Text string
	}
	// Ready says that a rank is through Init.
	Ready struct{}
	// Stalled is a rank's report for the stall.Detector.
	Stalled struct {
		Rank  int
		Lanes []stall.Lane
	}
	// Question is a rank's, and has one of the fields after Caller.
	Question struct {
		ID        uint64
		Caller    int
		Finalized []int               `json:",omitempty"` // whether these are through Finalize
		Spawn     *agent.SpawnRequest `json:",omitempty"`
		Await     int                 `json:",omitempty"` // the start of a world that the caller has spawned
		Cancel    int                 `json:",omitempty"` // such a world
		Name      *names.Request      `json:",omitempty"`
	}
	// Polled follows Poll.
	Polled struct {
		Rank     int
		Answered bool
	}
	// HostsProbed follows ProbeHosts.
	HostsProbed struct {
		Reachable []int
		Link      netprobe.LinkState
	}
	// Killed follows Kill.
	Killed struct{ Rank int }
	// Heartbeat goes both ways once an interval, between the launcher and a remote host.
	Heartbeat struct{}
	// CleanedUp says that no process of the job is left on the host.
	CleanedUp struct{}
	// Done is the last message.
	Done struct{}
)

var messages = []any{
	JobSpec{}, World{}, BarrierOut{}, Input{}, OutputAck{}, Signal{}, Query{}, Poll{}, ProbeHosts{}, Kill{}, NotifyFailed{},
	Answer{}, CleanUp{},

	Joined{}, Left{}, BarrierIn{}, Output{}, Recorded{}, InputAck{}, Notice{}, RankStats{}, Failed{}, Exited{}, Disconnected{},
	QueryReply{}, Ready{}, Stalled{}, Question{}, Connected{}, Polled{}, HostsProbed{}, Killed{}, Heartbeat{}, CleanedUp{}, Done{},
}

// InputWindow is how many Inputs may await their InputAck. With OutputAck, it means that neither end
// ever has to stop reading, so that a blocked pipe holds up nothing else.
const InputWindow = 4

// The values of JobSpec.Bind besides the default, which gives each rank an equal share of the cores.
const (
	BindNone   = "none"
	BindSingle = "hwthread" // one CPU of that share
)

// Via is how the launcher gets to a host.
type Via int

// The values of JobSpec.Via.
const (
	ViaPipe Via = iota // on the launcher's own machine, so that it cannot be cut off
	ViaSSH
	ViaSlurm
)

// Program is one command of a world, run by the ranks from First until the next program's.
type Program struct {
	First int
	Args  rpc.Strings
	Env   rpc.Strings // laid over the daemon's own
	Path  rpc.Strings // directories to search before PATH
	Dir   rpc.String
	// DirOptional lets a host that lacks Dir use its login directory.
	DirOptional bool
}

// Source is one output stream of a rank.
type Source struct{ Rank, FD int }

// NewStream returns either end of the stream between the launcher and a host.
func NewStream(r io.Reader, w io.Writer) *rpc.Stream { return rpc.NewStream(r, w, messages...) }
