// Package ulfm has the protocols by which survivors get over a failure: revoking a
// communicator everywhere, and agreeing. Both rest on the launcher's word: a rank that is declared
// failed really is out, and every survivor hears of it.
//
// Everything here runs under the engine's lock.
package ulfm

import (
	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
)

const serviceContext = 4 | core.Internal | 1<<63

// A message is a kind in the header, and a list of words.
const (
	kindRevoke byte = iota
	kindVote
	kindDecision
)

// Service runs the protocols for all of an engine's communicators. It answers other ranks whatever
// the application is doing.
type Service struct {
	engine      *core.Engine
	revocations []*revocation
	agreements  map[uint64]*Agreement
}

// New starts the service. The caller does not hold the lock.
func New(engine *core.Engine) *Service {
	s := &Service{engine: engine, agreements: map[uint64]*Agreement{}}
	engine.Lock()
	defer engine.Unlock()
	engine.Handle(serviceContext, s.receive)
	engine.OnFailure(func(f *core.Failure) {
		s.closeRings(f.Rank)
		s.reconsider()
	})
	return s
}

// send takes words over.
func (s *Service) send(to int, kind byte, words []int64) {
	s.engine.SendActive(nil, to, serviceContext, []byte{kind}, datatype.Of(words))
}

func (s *Service) receive(m *core.Active) {
	// No message names a rank more than once.
	if len(m.Header) != 1 || m.Size < 8 || m.Size > 8*(core.RunWords*s.engine.Identity().Known()+ballotWords) {
		return
	}
	in := &incoming{service: s, from: m.Source, kind: m.Header[0], words: make([]int64, m.Size/8)}
	m.Receive(&in.request, datatype.Of(in.words))
	s.engine.Then(&in.request, in)
}

type incoming struct {
	request core.Request
	service *Service
	from    int
	kind    byte
	words   []int64
}

func (in *incoming) Continue(r *core.Request) {
	switch s := in.service; {
	case r.Status.Err != nil:
	case in.kind == kindRevoke:
		s.revoked(in.from, in.words)
	case len(in.words) >= ballotWords && s.engine.Failure(in.from) == nil:
		if ballot := s.parseBallot(in.words); ballot != nil {
			s.agreement(uint64(in.words[0])).receive(in.from, in.kind, ballot)
		}
	}
}
