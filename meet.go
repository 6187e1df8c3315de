package xmpi

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/xmpi-go/xmpi/internal/bootstrap"
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/mpi/coll"
	"github.com/xmpi-go/xmpi/internal/mpi/group"
)

// channel carries what the roots of two groups say to each other.
type channel interface {
	// Exchange returns what the other root gives to the same call.
	Exchange(ctx context.Context, ours []byte) ([]byte, error)
	// Address returns one that both roots have reached, if they are on different machines.
	Address() netip.Addr
	Close()
}

// meeting makes an intercommunicator of two groups whose ranks may have no links to each other yet. Spawn, Connect,
// Accept and Join all end in one, and so does NewIntercomm between worlds. Every rank takes the steps of
// bootstrap.Worlds, and after each the roots swap what their groups have to say. So an error of any rank ends it for all.
type meeting struct {
	comm *Comm
	root int
	// open is called by the root, once all its group has come.
	open func(context.Context) (channel, error)
	// attached, if not nil, is called by each rank before the last round, and ended by the root after it.
	attached func() error
	ended    func(error) error

	channel channel
}

// statement is what a rank says in a round.
type statement struct {
	Member  bootstrap.Member `json:",omitzero"`
	Context uint64           `json:",omitempty"`
	Error   string           `json:",omitempty"`
}

// roundResult is what a root tells its group after a round.
type roundResult struct {
	Ours, Theirs []statement
	Via          netip.Addr `json:",omitzero"`
	Error        string     `json:",omitempty"`
}

func (m *roundResult) members() (members []bootstrap.Member) {
	for _, s := range slices.Concat(m.Ours, m.Theirs) {
		members = append(members, s.Member)
	}
	return members
}

func (m *meeting) run(ctx context.Context) (*Comm, error) {
	s := m.comm.session
	worlds, err := s.worlds()
	if err != nil {
		return nil, err
	}
	defer func() {
		if m.channel != nil {
			m.channel.Close()
		}
	}()
	self, err := worlds.Describe()
	described, err := m.round(ctx, statement{Member: self}, err, nil)
	if err != nil {
		return nil, err
	}
	if described.overlap() {
		return nil, errOverlap
	}

	self, done, err := worlds.Prepare(described.members(), described.Via)
	defer done()
	s.engine.Lock()
	context := s.collectives.NewContext()
	s.engine.Unlock()
	prepared, err := m.round(ctx, statement{Member: self, Context: context}, err, nil)
	if err != nil {
		return nil, err
	}

	if err = worlds.Attach(prepared.members()); err == nil && m.attached != nil {
		err = m.attached()
	}
	if _, err := m.round(ctx, statement{}, err, m.ended); err != nil {
		return nil, err
	}
	remote := group.Generate(len(prepared.Theirs), func(i int) int { return worlds.Number(prepared.Theirs[i].Member) })
	return s.newComm(coll.Hash("met", prepared.Ours[0].Context^prepared.Theirs[0].Context), m.comm.local, remote), nil
}

func (m *roundResult) overlap() bool {
	seen := map[link.Name]bool{}
	for _, member := range m.members() {
		seen[member.Name] = true
	}
	return len(seen) < len(m.Ours)+len(m.Theirs)
}

// round tells both groups what each rank has to say. It fails if the step before it has failed on any.
func (m *meeting) round(ctx context.Context, mine statement, failure error, ended func(error) error) (*roundResult, error) {
	if failure != nil {
		mine.Error = failure.Error()
	}
	text, _ := json.Marshal(mine) // Neither of these types can fail.
	texts, err := m.comm.allgatherBytes(ctx, text)
	var result roundResult
	if m.comm.rank == m.root {
		if err == nil {
			err = m.exchange(ctx, texts, &result)
		}
		if ended != nil {
			err = ended(err)
		}
		if err != nil {
			result = roundResult{Error: err.Error()}
		}
		text, _ = json.Marshal(result)
		if ctx.Err() != nil { // The others must hear even of that.
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), time.Second)
			defer cancel()
		}
	}
	text, bcastErr := m.comm.bcastBytes(ctx, text, m.root)
	if err := cmp.Or(failure, err, bcastErr); err != nil {
		return nil, err
	}
	if m.comm.rank != m.root {
		if err := json.Unmarshal(text, &result); err != nil {
			return nil, err
		}
	}
	if result.Error != "" {
		return nil, errors.New(result.Error)
	}
	return &result, nil
}

// exchange is the root's part of a round.
func (m *meeting) exchange(ctx context.Context, texts [][]byte, result *roundResult) (err error) {
	if m.channel == nil {
		if m.channel, err = m.open(ctx); err != nil {
			return err
		}
	}
	ours := slices.Concat([]byte("["), bytes.Join(texts, []byte(",")), []byte("]"))
	theirs, err := m.channel.Exchange(ctx, ours)
	if err != nil {
		return err
	}
	if err := errors.Join(json.Unmarshal(ours, &result.Ours), json.Unmarshal(theirs, &result.Theirs)); err != nil {
		return err
	}
	if len(result.Theirs) == 0 {
		return errors.New("the other group has no ranks")
	}
	result.Via = m.channel.Address()
	return cmp.Or(firstError(result.Ours, "this"), firstError(result.Theirs, "the other"))
}

func firstError(statements []statement, which string) error {
	if rank := slices.IndexFunc(statements, func(s statement) bool { return s.Error != "" }); rank >= 0 {
		return fmt.Errorf("rank %d of %s group: %s", rank, which, statements[rank].Error)
	}
	return nil
}

// bcastBytes returns the root's, whatever their length.
func (c *Comm) bcastBytes(ctx context.Context, data []byte, root int) ([]byte, error) {
	size := []int{len(data)}
	if err := Bcast(ctx, c, size, root); err != nil {
		return nil, err
	}
	if c.rank != root {
		data = make([]byte, size[0])
	}
	return data, Bcast(ctx, c, data, root)
}

// leaderChannel is an intercommunicator of two leaders.
type leaderChannel struct{ *Comm }

func (l leaderChannel) Exchange(ctx context.Context, ours []byte) ([]byte, error) {
	theirs, err := l.allgatherBytes(ctx, ours)
	if err != nil {
		return nil, err
	}
	return theirs[0], nil
}

func (leaderChannel) Address() netip.Addr { return netip.Addr{} }

func (leaderChannel) Close() {}

func (s *Session) worlds() (*bootstrap.Worlds, error) {
	if s.process == nil {
		return nil, fmt.Errorf("%w: a simulated rank meets no others", ErrState)
	}
	return s.process.Job.Worlds, s.usable()
}
