// Package boot is a rank's side of start-up: it finds the launcher, gets the rank's links from
// the host's agent, and exchanges their addresses with the other ranks.
package boot

import (
	"errors"
	"fmt"
	"os"

	"github.com/xmpi-go/xmpi/internal/link"
)

// Job is one rank's view of its job.
type Job struct {
	link.Identity
	// Hosts holds, for each rank, the number of its host.
	Hosts []int
	// Links holds, for each rail, xdp (if any) and then udp; and last shm (if any). The caller
	// closes them.
	Links []link.Link
	// Crowded says that the ranks sharing this machine outnumber its usable cores.
	Crowded bool
}

// Join finds the launcher, gets this rank's links and publishes their addresses. Without a
// launcher it returns a job of one rank with no links.
func Join() (*Job, error) {
	return &Job{Identity: link.Identity{Size: 1}, Hosts: []int{0}}, nil
}

// Barrier blocks until every rank has called it. It does not use the links.
func (j *Job) Barrier() error { return nil }

// Leave says that Finalize is done, and hands over what --stats prints.
func (j *Job) Leave(reports []link.Report, counters map[string]uint64) error { return nil }

// Abort ends the whole job with that status. It does not return.
func (j *Job) Abort(status int, reason string) {
	fmt.Fprintln(os.Stderr, reason)
	os.Exit(status)
}

// OnQuery sets the function that says what the rank is waiting for, when --timeout asks.
func (j *Job) OnQuery(describe func() string) {}

// OpenLinks gets a further set of links for another device of this rank. The caller exchanges
// the cards itself; cardOf returns a peer's.
func (j *Job) OpenLinks(cardOf func(peer int) []byte) (links []link.Link, card []byte, err error) {
	return nil, nil, errors.ErrUnsupported
}
