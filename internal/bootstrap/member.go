package bootstrap

import (
	"crypto/ecdh"
	"crypto/sha256"
	"net/netip"
	"sync"

	"github.com/xmpi-go/xmpi/internal/bootstrap/addrtable"
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/link/aead"
	"github.com/xmpi-go/xmpi/proto"
)

// Member is what a rank tells the others when worlds meet. All that they decide follows from these alone, and so is
// the same everywhere.
type Member struct {
	link.Name
	Size int // of its world
	// Job is the launcher's ID. Without xmpi-run, a world is a job of its own and this is its key.
	Job       uint64
	JobRank   int
	Host      int    // in its job
	Namespace string // its netprobe.Namespace
	UID       int
	Locality  link.Locality

	UDP            bool   `json:",omitempty"` // it was given --link udp
	Oversubscribed bool   `json:",omitempty"`
	PublicKey      []byte `json:",omitempty"` // if it was given --encrypt

	// Network has its links to other machines, the first of which is at Address. Loopback has those to the ranks
	// of its own that it shares no memory with.
	Network  addrtable.Record `json:",omitempty"`
	Address  netip.Addr       `json:",omitzero"`
	Loopback addrtable.Record `json:",omitempty"`

	// Segments are those that it shares with other worlds. Offer is a new one, if it has made that.
	Segments []uint64 `json:",omitempty"`
	Offer    *offer   `json:",omitempty"`
	// Port is where other jobs hear what becomes of its world, if it speaks for that.
	Port string `json:",omitempty"`
}

// sharesMemory is an equivalence among the members that are not UDP.
func (m *Member) sharesMemory(other *Member) bool {
	return m.Namespace == other.Namespace && m.UID == other.UID && !m.UDP && !other.UDP
}

// jobHost names a host in every process.
type jobHost struct {
	job  uint64
	host int
}

// peer is a rank of another world that this one has met.
type peer struct {
	Member
	host   int  // as group.Hosts numbers it
	remote bool // it is in another network namespace
	secret *aead.Secret
	gone   bool
}

// peers answers the links and the collectives, under the engine's lock or without.
type peers struct {
	key *ecdh.PrivateKey // nil without --encrypt

	mutex    sync.Mutex
	byNumber map[int]*peer
	hosts    map[jobHost]int
}

func (s *peers) get(rank int) (p peer) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if known := s.byNumber[rank]; known != nil {
		p = *known
	}
	return p
}

// add keeps what is newest of a member.
func (s *peers) add(rank int, m Member, remote bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	p := s.byNumber[rank]
	if p == nil {
		where := jobHost{m.Job, m.Host}
		if _, known := s.hosts[where]; !known {
			s.hosts[where] = len(s.hosts)
		}
		p = &peer{host: s.hosts[where], remote: remote}
		s.byNumber[rank] = p
	}
	// Of two meetings at once, the one that began first may end last.
	if m.Network == nil {
		m.Network = p.Network
	}
	if m.Loopback == nil {
		m.Loopback = p.Loopback
	}
	m.Segments, m.Offer, m.Port = nil, nil, ""
	p.Member = m
}

// leave reports whether a rank was met, and had not left before.
func (s *peers) leave(rank int) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	p := s.byNumber[rank]
	if p == nil || p.gone {
		return false
	}
	p.gone, p.Network, p.Loopback = true, nil, nil
	return true
}

func (s *peers) hostOf(rank int) int { return s.get(rank).host }

func (s *peers) onNetwork(rank int) addrtable.Record {
	if p := s.get(rank); p.remote && (s.key == nil || s.secret(rank) != nil) {
		return p.Network
	}
	return nil
}

func (s *peers) onLoopback(rank int) addrtable.Record {
	if p := s.get(rank); !p.remote {
		return p.Loopback
	}
	return nil
}

// secret returns the one that this rank shares with a peer, or nil. Each works it out from the other's public key, so
// it is the same whichever meeting brought them together.
func (s *peers) secret(rank int) *aead.Secret {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	p := s.byNumber[rank]
	if p == nil {
		return nil
	}
	if p.secret == nil && s.key != nil {
		p.secret = agree(s.key, p.PublicKey)
	}
	return p.secret
}

func agree(ours *ecdh.PrivateKey, theirs []byte) *aead.Secret {
	public, err := ecdh.X25519().NewPublicKey(theirs)
	if err != nil {
		return nil
	}
	shared, err := ours.ECDH(public)
	if err != nil {
		return nil
	}
	secret := aead.Secret(sha256.Sum256(shared))
	return &secret
}

// firstOfWorld reports whether no member before the ith is of its world. They are sorted by name.
func firstOfWorld(members []Member, i int) bool {
	return i == 0 || members[i-1].World != members[i].World
}

// outside returns a test for members of any other world.
func outside(world proto.JobKey) func(Member) bool {
	return func(m Member) bool { return m.World != world }
}
