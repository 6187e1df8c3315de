package daemon

import (
	"time"

	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/stall"
)

// relay passes on what a world's PMI server and agent observe, by job rank.
type relay struct {
	*world
	disconnected chan int
}

// Joined relies on xmpi's library, which greets the agent first.
func (r relay) Joined(rank int) { r.launcher.Send(Joined{r.First + rank, r.agent.Conn(rank) == nil}) }

func (r relay) Left(rank int) { r.launcher.Send(Left{r.First + rank}) }

func (r relay) Fenced(values map[string]string) { r.launcher.Send(BarrierIn{r.Number, values}) }

func (r relay) Aborted(rank, code int) {
	r.Failed(rank, agent.Failure{Status: agent.AbortStatus(code)})
}

func (r relay) Notice(text string) { r.launcher.Send(Notice{text}) }

func (r relay) Reported(rank int, stats agent.Stats) {
	r.launcher.Send(RankStats{r.First + rank, stats})
}

func (r relay) Failed(rank int, failure agent.Failure) {
	r.launcher.Send(Failed{r.First + rank, failure})
}

func (r relay) Ready() { r.launcher.Send(Ready{}) }

func (r relay) Stalled(rank int, lanes []stall.Lane) { r.launcher.Send(Stalled{r.First + rank, lanes}) }

func (r relay) Disconnected(rank int) {
	time.AfterFunc(wrapperGrace, func() { r.disconnected <- r.First + rank })
}
