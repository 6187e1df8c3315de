package daemon

import (
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/netprobe"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
)

// execute carries out a command from the launcher.
func (d *daemon) execute(command any) {
	switch command := command.(type) {
	case World:
		d.start(command)
	case BarrierOut:
		d.endBarrier(command)
	case Input:
		d.input <- command.Data
	case OutputAck:
		d.acked[command.Source] <- struct{}{}
	case Signal:
		d.signal(command.Signal)
	case CleanUp:
		for _, w := range d.worlds {
			w.endJournals()
		}
	case Query:
		for _, rank := range d.running {
			go d.query(rank, d.connTo(rank))
		}
	case Poll:
		go d.poll(command.Rank, d.connTo(command.Rank))
	case ProbeHosts:
		go d.probeHosts(d.worlds[0].agent.Prober(), command.Hosts)
	case Kill:
		d.kill(command.Rank)
	case NotifyFailed:
		for _, w := range d.worlds {
			w.notify(command.Ranks)
		}
	case Answer:
		d.questions.answer(command)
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
	if w := d.worldOf(rank); w != nil {
		w.agent.Kill(rank - w.First)
		w.pmi.Remove(rank - w.First)
	}
	d.launcher.Send(Killed{rank})
}

func (d *daemon) poll(rank int, conn *rpc.Conn) {
	answered := false
	if conn != nil {
		_, err := agent.Poll.Call(conn, rpc.None{})
		answered = err == nil
	}
	d.launcher.Send(Polled{rank, answered})
}

func (d *daemon) probeHosts(prober *netprobe.Prober, hosts []int) {
	d.launcher.Send(HostsProbed{prober.Reachable(hosts), prober.LinkState()})
}

func (d *daemon) query(rank int, conn *rpc.Conn) {
	if conn != nil {
		if text, err := agent.Query.Call(conn, rpc.None{}); err == nil {
			d.launcher.Send(QueryReply{rank, text})
		}
	}
}
