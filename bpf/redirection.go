package bpf

import "sync/atomic"

// Redirection is how a rank tells the XDP program which frames to give its AF_XDP socket. It is struct
// redirection, and lies in the memory of the rank's ring.
type Redirection struct {
	port, queue, socket, limit atomic.Uint32
	_                          [112]byte
	count, missed              atomic.Uint32
	_                          [120]byte
}

// Redirection returns the rank's. It is valid until the ring is closed.
func (r *Ring) Redirection() *Redirection { return &r.memory.redirection }

// Watch names the port whose frames may be redirected.
func (r *Redirection) Watch(port uint16) { r.port.Store(uint32(port)) }

// MissedQueue returns the queue of the last frame for the port that did not arrive on the socket's.
func (r *Redirection) MissedQueue() (queue int, known bool) {
	missed := r.missed.Load()
	return int(missed) - 1, missed != 0
}

// Start has the frames that arrive on a queue go to the socket that is bound to it, as far as Allow lets
// them. socket is a key from Steering.AddSocket.
func (r *Redirection) Start(socket uint32, queue int) {
	r.socket.Store(socket)
	r.queue.Store(uint32(queue) + 1)
}

// Stop undoes Start.
func (r *Redirection) Stop() { r.queue.Store(0) }

// Allow lets so many more frames be redirected. Those beyond go on to the kernel, so a rank that has
// stopped cannot use up the chunks that a zero-copy queue needs for the host's other traffic.
func (r *Redirection) Allow(frames int) { r.limit.Store(r.count.Load() + uint32(frames)) }
