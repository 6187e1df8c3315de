package dispatch

import (
	"errors"
	"fmt"
	"net"
	"sync"
	"syscall"
	"time"

	"github.com/xmpi-go/xmpi/bpf"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
)

// Server is the holder's side. Anyone may connect, and only one who could load an XDP program can add a port.
type Server struct {
	dispatcher *bpf.Dispatcher
	terms      Terms
	listener   *net.UnixListener

	mu     sync.Mutex
	owners map[uint16]*rpc.Conn // nil once closed
}

// Listen claims an interface for a dispatcher.
func Listen(ifindex int, dispatcher *bpf.Dispatcher, terms Terms) (*Server, error) {
	listener, err := net.ListenUnix("unix", addressOf(ifindex))
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, errors.New("another xmpi-attach holds it already")
	}
	if err != nil {
		return nil, fmt.Errorf("listen for jobs: %w", err)
	}
	return &Server{dispatcher: dispatcher, terms: terms, listener: listener, owners: map[uint16]*rpc.Conn{}}, nil
}

// Serve answers jobs until Close. It follows the dispatcher's Attach.
func (s *Server) Serve() {
	for {
		switch socket, err := s.listener.AcceptUnix(); {
		case err == nil:
			go s.serve(rpc.New(socket))
		case errors.Is(err, net.ErrClosed):
			return
		default: // Out of descriptors. To end would detach the program, and take the link down.
			time.Sleep(callTimeout)
		}
	}
}

func (s *Server) serve(job *rpc.Conn) {
	gone := false
	callTerms.Handle(job, func(rpc.None) (Terms, error) { return s.terms, nil })
	callAdd.Handle(job, func(port uint16) (rpc.None, error) {
		_, files, err := callProgram.CallFiles(job, rpc.None{})
		defer rpc.CloseAll(files)
		s.mu.Lock()
		defer s.mu.Unlock()
		if err != nil || len(files) != 1 || gone || s.owners == nil {
			return rpc.None{}, errors.Join(errors.New("no program was added"), err)
		}
		if err := s.dispatcher.Add(port, files[0]); err != nil {
			return rpc.None{}, err
		}
		s.owners[port] = job
		return rpc.None{}, nil
	})
	job.Serve()

	s.mu.Lock()
	defer s.mu.Unlock()
	gone = true
	for port, owner := range s.owners {
		if owner == job {
			_ = s.dispatcher.Remove(port) // It was added.
			delete(s.owners, port)
		}
	}
}

// Close ends the server's use of the dispatcher. Jobs that still run receive by their rings once that is closed.
func (s *Server) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.owners = nil
	return s.listener.Close()
}
