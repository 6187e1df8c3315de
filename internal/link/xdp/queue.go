package xdp

import (
	"errors"
	"time"

	"github.com/xmpi-go/xmpi/xsk"
)

// ErrNoQueue means that every queue of the interface has an AF_XDP socket.
var ErrNoQueue = errors.New("no queue is left for AF_XDP")

const (
	// The kernel frees a queue a little after its socket is closed, as by a job that has just ended. A
	// rank waits for that: briefly, unless it must have a queue.
	queuePatience, requiredPatience = 150 * time.Millisecond, 2 * time.Second
	// A driver that has to restart the queue takes longer.
	zeroCopyPatience = 500 * time.Millisecond
	queueRetry       = 10 * time.Millisecond
)

// bindFree binds a socket to the first of some queues that is free, and returns that. It asks the kernel,
// since other ranks and jobs take and free them unseen.
func bindFree(socket *xsk.Socket, ifindex int, queues []int, patience time.Duration) (int, error) {
	for start := time.Now(); ; time.Sleep(queueRetry) {
		for _, queue := range queues {
			if err := socket.Bind(ifindex, queue); !errors.Is(err, xsk.ErrQueueBusy) {
				return queue, err
			}
		}
		if time.Since(start) >= patience {
			return 0, ErrNoQueue
		}
	}
}
