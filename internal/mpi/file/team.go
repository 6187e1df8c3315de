package file

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/coll"
	"github.com/xmpi-go/xmpi/internal/mpi/reduce"
	"github.com/xmpi-go/xmpi/internal/mpi/ulfm"
)

// team is the ranks of a file, in a context of their own. Its methods take the engine's lock.
//
// A collective call takes several steps, so a rank that drops out of one, because its context has
// ended or another rank has failed, would leave the rest waiting at the next. It revokes the team.
type team struct {
	*coll.Comm
	engine   *core.Engine
	recovery *ulfm.Service
}

// step runs a collective under the engine's lock.
func (t *team) step(run func() error) error {
	t.engine.Lock()
	defer t.engine.Unlock()
	if err := run(); err != nil {
		return t.abandon(err)
	}
	return nil
}

// abandon revokes the team, and returns the best explanation. The caller holds the engine's lock.
func (t *team) abandon(err error) error {
	if t.engine.Closed() {
		return err
	}
	members, failures := t.Group(), t.engine.Failures()
	if i := slices.IndexFunc(failures, func(f *core.Failure) bool { return members.Has(f.Rank) }); i >= 0 {
		err = failures[i]
	} else if errors.Is(err, core.ErrRevoked) {
		err = fmt.Errorf("%w, or this one did: the file can only be closed", coll.ErrAbandoned)
	}
	t.recovery.Revoke(t.Context(), members)
	return err
}

func allgather[T any](ctx context.Context, t *team, mine T) (all []T, err error) {
	err = t.step(func() error {
		all, err = coll.Allgather(ctx, t.Comm, mine)
		return err
	})
	return all, err
}

// agree returns this rank's error, or else that of the first rank which has one. It is also a barrier.
func (t *team) agree(ctx context.Context, mine error) error {
	_, _, err := t.compare(ctx, mine, 0)
	return err
}

// agreeOn is agree that also fails if the ranks give different values for an argument.
func (t *team) agreeOn(ctx context.Context, mine error, argument string, value int) error {
	least, most, err := t.compare(ctx, mine, value)
	if err == nil && least != most {
		return fmt.Errorf("%w: %s", ErrNotSame, argument)
	}
	return err
}

// compare is agree that also returns the range of the ranks' values.
func (t *team) compare(ctx context.Context, mine error, value int) (least, most int, err error) {
	if errors.Is(mine, core.ErrFailed) || mine != nil && errors.Is(mine, ctx.Err()) { // no error of the file's
		return 0, 0, t.step(func() error { return mine })
	}
	words := []int{t.Size(), value, ^value}
	if mine != nil {
		words[0] = t.Rank()
	}
	var theirs error
	err = t.step(func() (err error) {
		if err := coll.Allreduce(ctx, t.Comm, words, reduce.Min); err != nil || words[0] == t.Size() {
			return err
		}
		theirs, err = t.bcastError(ctx, mine, words[0])
		return err
	})
	return words[1], ^words[2], cmp.Or(mine, err, theirs)
}

func (t *team) bcastError(ctx context.Context, mine error, root int) (theirs, err error) {
	header, text := make([]errorHeader, 1), []byte(nil)
	if t.Rank() == root {
		header[0], text = describe(mine), []byte(mine.Error())
	}
	if err := coll.Bcast(ctx, t.Comm, header, root); err != nil {
		return nil, err
	}
	if t.Rank() != root {
		text = make([]byte, header[0].length)
	}
	err = coll.Bcast(ctx, t.Comm, text, root)
	return &remoteError{header[0], root, string(text)}, err
}

// byFirst has the first rank act, and tells all of its error.
func (t *team) byFirst(ctx context.Context, act func() error) (err error) {
	if t.Rank() == 0 {
		err = act()
	}
	return t.agree(ctx, err)
}
