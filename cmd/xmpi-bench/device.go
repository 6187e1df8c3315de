package main

import (
	"encoding/binary"
	"time"

	"github.com/xmpi-go/xmpi/core"
)

func init() {
	register("device_put", devicePut)
	register("mailbox", mailbox)
}

// connect returns an endpoint between the two parties, and the other's datagram.
func (b *bench) connect(datagram []byte) (*core.Endpoint, []byte) {
	endpoint := must(b.world.Device().Connect(b.last-b.rank, core.EndpointConfig{Datagram: datagram}))
	_, theirs, err := endpoint.Peer(ctx)
	check(err)
	return endpoint, theirs
}

// devicePut returns the time from posting a put until it has completed at the last rank.
func devicePut(b *bench, bytes, iterations int) time.Duration {
	if !b.party() {
		return 0
	}
	device := b.world.Device()
	clear(b.in[:bytes])
	region := must(device.Register(b.in[:bytes], core.AllowWrite))
	endpoint, key := b.connect(binary.LittleEndian.AppendUint64(nil, uint64(region.Key())))
	defer endpoint.Close()
	if b.rank == b.last {
		b.await(0, 3)
		check(device.Deregister(ctx, region))
		b.requirePattern(b.in[:bytes], "device_put")
		return 0
	}
	queue := must(device.NewQueue(1))
	defer queue.Close()
	put := &core.Descriptor{Op: core.Put, Rank: b.last, Key: core.Key(binary.LittleEndian.Uint64(key)), Data: b.out[:bytes]}
	events := make([]core.Event, 1)
	start := time.Now()
	for range iterations {
		check(queue.Post(put))
		must(queue.Wait(ctx, events))
		check(events[0].Err)
	}
	elapsed := time.Since(start)
	b.signal(b.last, 3)
	check(device.Deregister(ctx, region))
	return elapsed
}

// mailbox is pingpong through mailboxes.
func mailbox(b *bench, bytes, iterations int) time.Duration {
	limit("mailbox", bytes, core.MaxInline)
	if !b.party() {
		return 0
	}
	endpoint, _ := b.connect(nil)
	defer endpoint.Close()
	start := time.Now()
	for i := range uint32(iterations) {
		if b.rank == 0 {
			check(endpoint.Send(ctx, i, b.out[:bytes]))
		}
		mail := must(endpoint.Next(ctx))
		if b.rank == b.last {
			check(endpoint.Send(ctx, mail.Tag, mail.Data))
		} else {
			b.require(mail.Tag == i && len(mail.Data) == bytes, "mailbox")
			b.requirePattern(mail.Data, "mailbox")
		}
		check(endpoint.Release(mail))
	}
	return time.Since(start) / 2
}
