package file

import (
	"context"
	"sync"

	"github.com/xmpi-go/xmpi/internal/pool"
)

// queue runs nonblocking accesses one at a time and in order, on a goroutine that lasts while there are any.
type queue struct {
	mutex   sync.Mutex
	waiting pool.Queue[func()]
	drained chan struct{} // closed when the goroutine ends; nil while there is none
}

func (q *queue) push(access func()) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.waiting.Push(access)
	if q.drained == nil {
		q.drained = make(chan struct{})
		go q.run()
	}
}

func (q *queue) run() {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for q.waiting.Len() > 0 {
		access := q.waiting.Pop()
		q.mutex.Unlock()
		access()
		q.mutex.Lock()
	}
	close(q.drained)
	q.drained = nil
}

// drain waits until the queue is empty.
func (q *queue) drain(ctx context.Context) error {
	q.mutex.Lock()
	drained := q.drained
	q.mutex.Unlock()
	if drained == nil {
		return nil
	}
	select {
	case <-drained:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
