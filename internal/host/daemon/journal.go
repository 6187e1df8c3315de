package daemon

import (
	"context"
	"os"
	"time"

	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
	"github.com/xmpi-go/xmpi/internal/trace/journal"
)

const (
	// journalFD stands for a rank's journal in a Source.
	journalFD = -1
	// journalPause is how long an empty journal is left alone.
	journalPause = 2 * time.Millisecond
)

// openJournals gives each rank a journal under --trace or --pcap.
func (d *daemon) openJournals(w *world, config *agent.Config) error {
	var running context.Context
	running, w.endJournals = context.WithCancel(context.Background())
	if d.spec.Recording == (agent.Recording{}) {
		return nil
	}
	config.Journals = agent.Journals{Recording: d.spec.Recording, Files: map[int]*os.File{}}
	for _, rank := range config.Ranks {
		reader, file, err := journal.Create()
		if err != nil {
			return err
		}
		source, acked := Source{w.First + rank, journalFD}, make(chan struct{}, 1)
		config.Journals.Files[rank], d.acked[source] = file, acked
		d.forwarders.Go(func() { d.forwardJournal(running, reader, source, acked) })
	}
	return nil
}

func (d *daemon) forwardJournal(running context.Context, reader *journal.Reader, source Source, acked <-chan struct{}) {
	var entries []byte
	for last := false; !last; {
		last = running.Err() != nil
		entries = reader.Take(entries[:0])
		if len(entries) > 0 {
			d.launcher.Send(Recorded{source, rpc.Payload{Data: entries}})
			<-acked
		}
		if len(entries) < journal.Capacity/4 {
			time.Sleep(journalPause)
		}
	}
}
