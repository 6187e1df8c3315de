package bootstrap

import (
	"fmt"

	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/link"
)

// CanPause reports whether the launcher takes back a rank that has said that it may exit.
func (j *Job) CanPause() bool { return !j.direct }

// Pause is Leave for a rank that keeps its links, and may Resume.
func (j *Job) Pause(reports []link.Report, counters map[string]uint64) error {
	if j.pmi == nil {
		return nil
	}
	if _, err := agent.Leave.Call(j.agent, agent.Stats{Links: reports, Counters: counters}); err != nil {
		return fmt.Errorf("leaving the job: %w", err)
	}
	return j.pmi.Pause()
}

// Resume makes this rank's exit a failure again. It returns once the launcher knows, so that no rank
// which hears from this one afterwards can be told that it is still paused.
func (j *Job) Resume() error {
	if j.pmi == nil {
		return nil
	}
	if err := j.pmi.Resume(); err != nil {
		return err
	}
	_, err := j.Finalized(nil) // It follows the news of that on the same stream.
	return err
}

// Finalized returns those of some ranks that have paused and not resumed. It needs CanPause, and one
// call at a time.
func (j *Job) Finalized(ranks []int) ([]int, error) {
	if j.pmi == nil {
		return nil, nil
	}
	var asked []int
	numbers := map[int]int{}
	for _, rank := range ranks {
		if jobRank, ok := j.Worlds.jobRankOf(rank); ok {
			asked, numbers[jobRank] = append(asked, jobRank), rank
		}
	}
	finalized, err := agent.Finalized.Call(j.agent, asked)
	for i, jobRank := range finalized {
		finalized[i] = numbers[jobRank]
	}
	if err != nil {
		return nil, fmt.Errorf("asking the launcher which ranks have finalized: %w", err)
	}
	return finalized, nil
}
