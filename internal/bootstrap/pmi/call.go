package pmi

import (
	"fmt"
	"strings"
)

// Caller takes a request to Server.Call over a connection that a rank has anyway, so that the server need
// not hold a socket for PMI as well. It is safe for concurrent use.
type Caller func(request string) (response string, err error)

// DialBy greets the server that call reaches.
func DialBy(call Caller) (*Client, error) { return greet(call) }

func (call Caller) roundTrip(request string) (string, error) {
	response, err := call(request)
	if err != nil {
		return "", fmt.Errorf("%w: %w", ErrProtocol, err)
	}
	return response, nil
}

func (call Caller) send(request string) error {
	_, err := call.roundTrip(request)
	return err
}

func (Caller) close() error { return nil }

// Call is Serve for one request. It returns the response, which for a barrier means that it is over.
func (s *Server) Call(request string, rank, program int) (string, error) {
	response := make(chan string, 1)
	if err := s.handle(request, rank, program, func(text string) { response <- text }); err != nil {
		return "", err
	}
	return strings.TrimSuffix(<-response, "\n"), nil
}
