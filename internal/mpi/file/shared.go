package file

import (
	"cmp"
	"context"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/internal/mpi/onesided"
	"github.com/xmpi-go/xmpi/internal/mpi/reduce"
	"github.com/xmpi-go/xmpi/rma"
)

// sharedPointer is the shared file pointer: a word of the first rank's, in a window that stays locked. That
// rank goes through the window too, since its engine serves the others with plain loads and stores.
type sharedPointer struct {
	team   *team
	window *rma.Window
}

func openSharedPointer(ctx context.Context, t *team, windows *rma.Service, start int) (*sharedPointer, error) {
	p, memory := &sharedPointer{team: t}, datatype.Of([]int{start})
	window, err := windows.Open(ctx, t.Comm, rma.Config{Flavor: rma.Created, Memory: memory.Bytes(), Unit: 1})
	if err == nil {
		p.window, err = window, window.LockAll(ctx, rma.NoCheck)
	}
	return p, t.step(func() error { return err })
}

// free is collective.
func (p *sharedPointer) free(ctx context.Context) error {
	unlocked := p.window.UnlockAll(ctx)
	err := p.window.Free(ctx)
	if err != nil && ctx.Err() != nil { // the caller cannot try again, and the other ranks wait
		go func() { _ = p.free(context.WithoutCancel(ctx)) }()
	}
	return cmp.Or(err, unlocked)
}

// add moves the pointer, and returns where it was.
func (p *sharedPointer) add(ctx context.Context, n int) (int, error) {
	old, e := make([]int, 1), p.team.engine
	call := &rma.Call{
		Op:     onesided.Op{Kind: onesided.GetAccumulate, Reduce: reduce.Sum},
		Origin: datatype.Of([]int{n}), Result: datatype.Of(old), Count: 1, Type: datatype.Int64.Type(), Request: new(core.Request),
	}
	request := call.Request
	e.Lock()
	defer e.Unlock()
	if err := p.window.Issue(call); err != nil {
		return 0, err
	}
	if err := e.Wait(ctx, request); err != nil {
		return 0, err
	}
	return old[0], request.Status.Err
}

// seek moves the pointer, and returns where it was. It is collective, and follows a barrier that all adds
// have come before.
func (p *sharedPointer) seek(ctx context.Context, position func(old int) (int, error)) (int, error) {
	return p.byFirst(ctx, func() (int, error) {
		old, err := p.add(ctx, 0)
		if err != nil {
			return 0, err
		}
		to, err := position(old)
		if err != nil {
			return 0, err
		}
		return p.add(ctx, to-old)
	})
}

// byFirst has the first rank move the pointer, and tells all where it was. None goes on before it has moved.
func (p *sharedPointer) byFirst(ctx context.Context, move func() (int, error)) (int, error) {
	var old int
	var err error
	if p.team.Rank() == 0 {
		old, err = move()
	}
	_, old, err = p.team.compare(ctx, err, old) // the largest, since the others give zero
	return old, err
}

// addInOrder is add by every rank, in their order. It is collective.
func (p *sharedPointer) addInOrder(ctx context.Context, n int) (int, error) {
	all, err := allgather(ctx, p.team, n)
	if err != nil {
		return 0, err
	}
	start, err := p.byFirst(ctx, func() (int, error) { return p.add(ctx, sum(all)) })
	return start + sum(all[:p.team.Rank()]), err
}

func sum(values []int) (total int) {
	for _, value := range values {
		total += value
	}
	return total
}
