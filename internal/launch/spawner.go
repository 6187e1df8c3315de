package launch

import (
	"errors"
	"os"
	"syscall"

	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
)

// RunForParent runs the job that a process without a launcher of its own has spawned, as agent.SpawnerRole says.
func RunForParent() (status int, err error) {
	syscall.CloseOnExec(agent.SpawnerFD)
	parent := os.NewFile(agent.SpawnerFD, "the socket to the parent")
	var order agent.SpawnOrder
	if err := rpc.Decode(parent, agent.MaxSpawnOrder, &order); err != nil {
		return StatusUsage, err
	}
	o := Defaults("xmpi-run")
	o.Options, o.Spawn, o.Programs, o.parent = order.Options, &order.SpawnRequest, programsOf(order.Commands), parent
	if order.Version != agent.ProtocolVersion {
		o.tellParent(errors.New("the program and xmpi-run are different versions of xmpi: rebuild the older"))
		return StatusUsage, nil
	}
	status, err = Run(o)
	if err != nil {
		o.tellParent(err)
	}
	return status, nil
}

func (o *Options) tellParent(err error) {
	var text string
	if err != nil {
		text = err.Error()
	}
	_ = rpc.Encode(o.parent, text) // If it has gone, followParent knows.
}

// followParent has the first world answer to the parent, and ends the job if that cancels it or goes first.
func (j *job) followParent() {
	w := j.worlds[0]
	w.starting = true
	w.reply = func(err error) {
		if err != nil {
			j.recordFailure(StatusLauncher, "") // The parent has the cause.
		}
		j.options.tellParent(err)
	}
	go func() {
		sent, _ := j.options.parent.Read(make([]byte, 1))
		j.timers <- func() {
			if sent == 0 {
				j.fail(StatusEarlyExit, "the process that spawned these ranks has ended without calling Finalize")
				return
			}
			j.fail(StatusLauncher, "")
			j.abandonWorld(w, cancelledSpawn)
		}
	}()
}
