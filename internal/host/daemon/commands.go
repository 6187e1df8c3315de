package daemon

import (
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
)

// execute carries out a command from the launcher.
func (d *daemon) execute(command any) {
	switch command := command.(type) {
	case BarrierOut:
		d.endBarrier(command)
	case Input:
		d.input <- command.Data
	case OutputAck:
		d.acked[command.Source] <- struct{}{}
	case Signal:
		d.signal(command.Signal)
	case CleanUp:
		d.endJournals()
	case Query:
		for _, rank := range d.running {
			go d.query(rank)
		}
	case Poll:
		go d.poll(command.Rank)
	case ProbeHosts:
		go d.probeHosts(command.Hosts)
	case Kill:
		d.kill(command.Rank)
	case NotifyFailed:
		d.agent.NotifyFailed(command.Ranks)
	case FinalizedReply:
		d.finalized[command.Caller] <- command.Ranks
	}
}

func (d *daemon) signal(signal syscall.Signal) {
	for pid := range d.running {
		signalGroup(pid, signal)
	}
}

func signalGroup(pid int, signal syscall.Signal) {
	if unix.Kill(-pid, signal) != nil { // The rank has left its group.
		_ = unix.Kill(pid, signal)
	}
}

func (d *daemon) kill(rank int) {
	for pid, other := range d.running {
		if other == rank {
			signalGroup(pid, syscall.SIGKILL)
		}
	}
	d.agent.Kill(rank)
	d.pmi.Remove(rank)
	d.launcher.Send(Killed{rank})
}

func (d *daemon) poll(rank int) {
	answered := false
	if conn := d.agent.Conn(rank); conn != nil {
		_, err := agent.Poll.Call(conn, rpc.None{})
		answered = err == nil
	}
	d.launcher.Send(Polled{rank, answered})
}

func (d *daemon) probeHosts(hosts []int) {
	prober := d.agent.Prober()
	d.launcher.Send(HostsProbed{prober.Reachable(hosts), prober.LinkState()})
}

func (d *daemon) query(rank int) {
	if conn := d.agent.Conn(rank); conn != nil {
		if text, err := agent.Query.Call(conn, rpc.None{}); err == nil {
			d.launcher.Send(QueryReply{rank, text})
		}
	}
}

func (d *daemon) queryFinalized(caller int, ranks []int) []int {
	d.launcher.Send(FinalizedQuery{caller, ranks})
	return <-d.finalized[caller]
}
