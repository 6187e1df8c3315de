package pmi

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"maps"
	"strconv"
	"sync"
)

// Observer learns what the ranks of a Server do. Each call returns before the rank is answered.
type Observer interface {
	Joined(rank int)
	Left(rank int)
	Aborted(rank, code int)
	// Fenced says that every rank of this host is in a barrier, having put these values.
	Fenced(values map[string]string)
}

// Server serves the ranks of one host. Its owner carries barriers between hosts.
type Server struct {
	size     int
	observer Observer

	mu      sync.Mutex
	values  map[string]string
	fresh   map[string]string // put since the last barrier
	living  map[int]bool      // the ranks that a barrier waits for
	waiting map[int]responder // those of them that are in it
	fenced  bool              // the observer has been told of this barrier
}

// responder gives a rank a line, or nothing.
type responder func(response string)

// NewServer returns the server of one host. hosts holds the number of each rank's host.
func NewServer(hosts []int, host int, observer Observer) *Server {
	s := &Server{size: len(hosts), observer: observer, fresh: map[string]string{}, living: map[int]bool{}, waiting: map[int]responder{}}
	s.values = map[string]string{mappingKey: formatMapping(hosts)}
	for rank, h := range hosts {
		if h == host {
			s.living[rank] = true
		}
	}
	return s
}

// Serve answers one rank until its connection ends. program numbers the rank's command among
// those of the job.
func (s *Server) Serve(conn io.ReadWriter, rank, program int) error {
	lines := bufio.NewScanner(conn)
	respond := func(response string) { _, _ = io.WriteString(conn, response) } // A rank that has gone is reported by its exit.
	for lines.Scan() {
		if err := s.handle(lines.Text(), rank, program, respond); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("%w: a line is over %d bytes", ErrProtocol, bufio.MaxScanTokenSize)
	}
	return nil
}

func (s *Server) handle(text string, rank, program int, respond responder) error {
	request, err := parseLine(text)
	if err != nil {
		return err
	}
	if request["cmd"] == "barrier_in" {
		s.enter(rank, respond)
		return nil
	}
	response, err := s.answer(request, rank, program)
	if err == nil {
		respond(response)
	}
	return err
}

// Release ends the barrier, and makes the values that all hosts brought to it visible.
func (s *Server) Release(values map[string]string) {
	s.mu.Lock()
	maps.Copy(s.values, values)
	waiting := s.waiting
	s.waiting, s.fenced = map[int]responder{}, false
	s.mu.Unlock()
	for _, respond := range waiting {
		respond("cmd=barrier_out\n")
	}
}

// Remove takes a dead rank out of this barrier and all later ones.
func (s *Server) Remove(rank int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.living, rank)
	delete(s.waiting, rank)
	s.checkBarrier()
}

func (s *Server) enter(rank int, respond responder) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.living[rank] {
		s.waiting[rank] = respond
		s.checkBarrier()
	}
}

func (s *Server) checkBarrier() {
	if !s.fenced && len(s.waiting) > 0 && len(s.waiting) == len(s.living) {
		s.observer.Fenced(s.fresh)
		s.fresh, s.fenced = map[string]string{}, true
	}
}

const keyNotFound = "cmd=get_result rc=-1 msg=key_not_found value=unknown\n"

func (s *Server) answer(request line, rank, program int) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch request["cmd"] {
	case "init":
		s.observer.Joined(rank)
		return "cmd=response_to_init pmi_version=1 pmi_subversion=1 rc=0\n", nil
	case "get_maxes":
		return "cmd=maxes kvsname_max=256 keylen_max=64 vallen_max=1024 rc=0\n", nil
	case "get_my_kvsname":
		return "cmd=my_kvsname kvsname=xmpi rc=0\n", nil
	case "get_appnum":
		return fmt.Sprintf("cmd=appnum appnum=%d rc=0\n", program), nil
	case "get_universe_size":
		return fmt.Sprintf("cmd=universe_size size=%d rc=0\n", s.size), nil
	case "put":
		s.fresh[request["key"]] = request["value"]
		return "cmd=put_result rc=0\n", nil
	case "get":
		if value, ok := s.values[request["key"]]; ok {
			return "cmd=get_result rc=0 value=" + value + "\n", nil
		}
		return keyNotFound, nil
	case "get_run":
		return s.getRun(request), nil
	case "finalize":
		s.observer.Left(rank)
		return "cmd=finalize_ack rc=0\n", nil
	case "abort":
		code, _ := strconv.Atoi(request["exitcode"])
		s.observer.Aborted(rank, code)
		return "", nil
	}
	return "", fmt.Errorf("%w: command %.40q is not supported", ErrProtocol, request["cmd"])
}
