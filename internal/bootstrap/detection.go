package bootstrap

import (
	"os"
	"time"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
	"github.com/xmpi-go/xmpi/internal/host/stall"
)

// Engines is the failure detector's view of a rank's engines. Their methods are called on
// goroutines of their own.
type Engines interface {
	// Fail declares a rank dead.
	Fail(rank int, reason string)
	// Forget says that a rank of another world has finalized.
	Forget(rank int)
	// Poll polls the links, and returns the longest stall towards each rank, of those that long.
	Poll(atLeast time.Duration) []stall.Lane
	// Stalling is readable when there may be a stall.
	Stalling() <-chan struct{}
}

// WatchFailures connects a rank's engines to the failure detector. It costs nothing while all is well. The main
// engine is the one on the job's Network, and meets other worlds.
func (j *Job) WatchFailures(main *core.Engine, engines Engines) {
	j.Worlds.engine, j.Worlds.engines = main, engines
	if j.agent == nil {
		go j.reportStalls(engines, 0)
		return
	}
	agent.Poll.Handle(j.agent, func(rpc.None) (rpc.None, error) {
		engines.Poll(0)
		return rpc.None{}, nil
	})
	timeout, err := agent.InitDone.Call(j.agent, rpc.None{})
	if err != nil {
		j.agentLost()
		return
	}
	go j.awaitFailures()
	go j.reportStalls(engines, timeout)
}

func (j *Job) awaitFailures() {
	for known := 0; ; {
		failures, err := agent.AwaitFailures.Call(j.agent, known)
		if err != nil {
			j.agentLost()
			return
		}
		for _, f := range failures {
			j.Worlds.jobRankGone(f)
		}
		known += len(failures)
	}
}

// agentLost ends a rank whose agent has gone: the job counts it as dead, or is over.
func (j *Job) agentLost() {
	switch {
	case j.leaving.Load():
	case j.direct:
		j.abortFor(j.LocalRanks()[0])
	default:
		os.Exit(agent.StatusLost)
	}
}

func (j *Job) reportStalls(engines Engines, timeout stall.Timeout) {
	interval := timeout.Interval()
	for range engines.Stalling() {
		ticker := time.NewTicker(interval)
		for reported := false; ; reported = true {
			<-ticker.C
			lanes := engines.Poll(interval)
			inJob := j.Worlds.stalled(lanes, timeout)
			if j.agent != nil && (len(inJob) > 0 || reported) {
				if _, err := agent.Stalled.Call(j.agent, inJob); err != nil {
					return
				}
			}
			if len(lanes) == 0 {
				break
			}
		}
		ticker.Stop()
	}
}
