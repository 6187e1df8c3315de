package doctor

import (
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/xmpi-go/xmpi/internal/host/daemon"
	"github.com/xmpi-go/xmpi/internal/launch"
)

// Role is the argument, followed by agent.Options in JSON, that makes the program call Check.
const Role = "--as-checker"

// Run checks the hosts. A status other than zero is the launcher's, which has said why.
func Run(options *Options) (report Report, status int, err error) {
	optionsJSON, err := json.Marshal(options.Options.Options)
	if err != nil {
		return report, launch.StatusLauncher, err
	}
	lines, capture, err := os.Pipe()
	if err != nil {
		return report, launch.StatusLauncher, err
	}
	job := *options.Options
	job.PerHost, job.Bind, job.Capture = 1, daemon.BindNone, capture
	// A rank's parent is this program on every host, even where it is a copy with no name.
	job.Programs, job.OnlyPMI = []launch.Program{{Args: []string{"/proc/self/exe", Role, string(optionsJSON)}}}, true
	notices, failed := map[int][]Finding{}, false
	job.Notify = func(host int, text string, fatal bool) {
		notices[host], failed = append(notices[host], Finding{Fatal: fatal, Problem: text}), failed || fatal
	}

	var ranks map[int]rankReport
	gathered := make(chan error)
	go func() {
		var err error
		ranks, err = gather(lines)
		gathered <- errors.Join(err, lines.Close())
	}()
	status, err = launch.Run(&job)
	capture.Close()
	switch unreadable := <-gathered; {
	case status != 0 && !failed:
		return report, status, err
	case unreadable != nil:
		return report, launch.StatusLauncher, unreadable
	}
	for _, rank := range slices.Sorted(maps.Keys(ranks)) {
		report.Hosts = append(report.Hosts, ranks[rank].with(notices[rank]))
	}
	return report, 0, nil
}

// gather returns the last report of each rank.
func gather(lines io.Reader) (map[int]rankReport, error) {
	ranks := map[int]rankReport{}
	for decoder := json.NewDecoder(lines); decoder.More(); {
		var r rankReport
		if err := decoder.Decode(&r); err != nil {
			return nil, err
		}
		ranks[r.Rank] = r
	}
	return ranks, nil
}
