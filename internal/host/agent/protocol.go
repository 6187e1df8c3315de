package agent

import (
	"github.com/xmpi-go/xmpi/internal/host/netprobe"
	"github.com/xmpi-go/xmpi/internal/host/privsep"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/link/selftest"
	"github.com/xmpi-go/xmpi/proto"
)

// ProtocolVersion changes whenever ranks and agents of different builds could misunderstand each
// other, here or through PMI.
const ProtocolVersion = 7

// The variables by which a rank finds its agent.
const (
	// EnvTicket holds the Ticket of a running agent. xmpi-run sets it.
	EnvTicket = "XMPI_AGENT"
	// EnvSetup holds a Setup in JSON, for the rank that starts its host's agent. xmpi-exec sets it.
	EnvSetup = "XMPI_SETUP"
)

// What a rank asks of its agent. To add a request, declare it here and handle it in Agent.serveRank.
const (
	// Hello comes first, and is the same in every version.
	Hello = rpc.Method[HelloRequest, HelloReply]("hello")
	// PMI carries a line of that protocol and its response, under xmpi-run.
	PMI = rpc.Method[string, string]("pmi")

	// A host's leader makes these three calls in turn, and exchanges the results through PMI.
	// In a job on one host it need call only SelectRails.
	ListenForProbes = rpc.Method[rpc.None, netprobe.HostInfo]("listen-for-probes")
	ProbeFirstHost  = rpc.Method[ProbeRequest, netprobe.Routes]("probe-first-host")
	SelectRails     = rpc.Method[[]netprobe.Routes, rpc.None]("select-rails")
	// EndProbing follows once every rank has tested its links. Config.Probing says what stays open.
	EndProbing = rpc.Method[rpc.None, rpc.None]("end-probing")

	// OpenLinks waits for SelectRails. A rank's first call gets its main links, and each later one a
	// further set, for the Device that it names.
	OpenLinks = rpc.Method[Device, Links]("open-links")
	// Notify gives lines for the user. The host says each once.
	Notify = rpc.Method[[]string, rpc.None]("notify")

	Leave = rpc.Method[Stats, rpc.None]("leave")
	Abort = rpc.Method[Failure, rpc.None]("abort")
)

// What an agent asks of a rank.
const (
	// Query asks what the rank is waiting for.
	Query = rpc.Method[rpc.None, string]("query")
)

// HelloRequest is a process's claim to be a rank.
type HelloRequest struct {
	Version int
	Secret  string
	Rank    int
}

// HelloReply answers a HelloRequest.
type HelloReply struct {
	// Child says that the process is not the rank but was started by it, and is a job of its own.
	Child bool
	// Encrypt is the agent's Options.Encrypt.
	Encrypt bool
	Place
}

// ProbeRequest is what one host needs to know of the others.
type ProbeRequest struct {
	Key   proto.JobKey
	Host  int
	Infos []netprobe.HostInfo
}

// Links describes the files that come with it: those of each rail in turn, and then those of the
// host's shared memory, if any, which are parked.
type Links struct {
	Rails          []Rail
	TCPStreams     bool // long transfers may go by TCP
	Oversubscribed bool
}

// Rail is a rank's sockets on one network.
type Rail struct {
	Number      int
	Interface   string
	MTU         int
	LineRate    int
	SegmentsUDP bool
	Echo        *selftest.Target // nil after Init, and on one machine
	privsep.Sockets
}

// Stats is what a rank hands over as it leaves.
type Stats struct {
	Links    []link.Report
	Counters map[string]uint64
}
