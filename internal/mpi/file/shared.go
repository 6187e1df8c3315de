package file

import (
	"cmp"
	"context"
	"sync/atomic"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/internal/mpi/onesided"
	"github.com/xmpi-go/xmpi/internal/mpi/reduce"
	"github.com/xmpi-go/xmpi/rma"
)

// sharedPointer is the shared file pointer: a word of the first rank's, in a window that stays locked.
type sharedPointer struct {
	team   *team
	window *rma.Window
	word   []int64
}

func openSharedPointer(ctx context.Context, t *team, windows *rma.Service, start int) (*sharedPointer, error) {
	p := &sharedPointer{team: t, word: []int64{int64(start)}}
	memory := datatype.Of(p.word)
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
	if p.team.Rank() == 0 {
		return int(atomic.AddInt64(&p.word[0], int64(n))) - n, nil
	}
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

// move is for the first rank, after a barrier that all adds have come before. It returns where the pointer was.
func (p *sharedPointer) move(to func(old int) int) int {
	old := int(atomic.LoadInt64(&p.word[0]))
	atomic.AddInt64(&p.word[0], int64(to(old)-old))
	return old
}

// moveAll is move as a collective: every rank learns where the pointer was, and none goes on before it has moved.
func (p *sharedPointer) moveAll(ctx context.Context, to func(old int) int) (int, error) {
	old := make([]int, 1)
	if p.team.Rank() == 0 {
		old[0] = p.move(to)
	}
	err := p.team.bcast(ctx, old)
	return old[0], err
}

// addInOrder is add by every rank, in their order. It is collective.
func (p *sharedPointer) addInOrder(ctx context.Context, n int) (int, error) {
	all, err := allgather(ctx, p.team, n)
	if err != nil {
		return 0, err
	}
	start, err := p.moveAll(ctx, func(old int) int { return old + sum(all) })
	return start + sum(all[:p.team.Rank()]), err
}

func sum(values []int) (total int) {
	for _, value := range values {
		total += value
	}
	return total
}
