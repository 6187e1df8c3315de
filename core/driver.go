package core

import "errors"

// driver is the engine as its parts see it: the progress.Driver and the transport.Receiver.
type driver Engine

func (d *driver) Poll() bool {
	worked := d.transport.Poll()
	if d.due() {
		worked = d.requests.ready.Len() > 0 || worked
		worked = d.flush() || worked
	}
	if d.rndv.Streaming() && d.rndv.PollStreams() { // after what is short has left
		worked = true
		d.flush()
	}
	if d.rndv.Copying() {
		worked = true
		d.rndv.Copy()
		d.flush()
	}
	d.transport.EndBurst()
	return worked
}

// due reports whether flush has something to do.
func (d *driver) due() bool {
	return d.transport.Sending() || d.requests.ready.Len() > 0 || d.rndv.Due()
}

// flush runs continuations and sends what they and the handlers before them left, so that all of
// it shares frames. It reports whether more could leave now.
func (d *driver) flush() (more bool) {
	d.transport.Corked = true
	for again := true; again; again = d.requests.ready.Len() > 0 {
		d.requests.runContinuations()
		if !d.loop.Closed() {
			d.rndv.Schedule()
			more = d.transport.Flush()
		}
	}
	d.transport.Corked = false
	return more
}

func (d *driver) Fire(timers func()) {
	d.transport.Corked = true
	timers()
	d.flush()
}

// Settle also finishes the rank's messages to itself. Programs count on those being complete as soon
// as they are matched, since it is so in other libraries.
func (d *driver) Settle() {
	for again := true; again; {
		if d.requests.ready.Len() > 0 {
			d.flush()
		}
		again = !d.loop.Closed() && d.transport.PollSelf() || d.requests.ready.Len() > 0
	}
}

// Arm counts a single copy as input: a timer may have started one since Poll looked, and nothing would announce it.
func (d *driver) Arm() bool {
	return !d.rndv.Copying() && d.transport.Arm() && (d.dialer == nil || d.dialer.Arm())
}

func (d *driver) NeedsPolling() bool {
	return d.transport.Sending() || d.rndv.Streaming() || d.rndv.Copying()
}

func (d *driver) Urgent() bool {
	return d.transport.Urgent() || d.rndv.Pending() || d.eager.arriving+d.servers > 0 || !d.matcher.posted.Empty()
}

func (d *driver) Receiving() bool { return d.eager.arriving > 0 || d.rndv.Receiving() }

func (d *driver) Records(from int, records []byte) bool {
	if p := d.peers.Get(from); p != nil {
		return p.receive(records)
	}
	p, err := newPeer((*Engine)(d), from)
	return err == nil && p.receive(records)
}

func (d *driver) close() error {
	err := d.transport.Close()
	if d.dialer != nil {
		err = errors.Join(err, d.dialer.Close())
	}
	return err
}
