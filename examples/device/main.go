// Command device has every rank append a line to a log in rank 0's memory. A rank finds the log
// with a datagram, reserves room with an atomic, and writes with a put that notifies rank 0.
//
//	xmpi-run -n 4 device
package main

import (
	"context"
	"encoding/binary"
	"fmt"
	"log"

	"github.com/xmpi-go/xmpi"
	"github.com/xmpi-go/xmpi/core"
)

const maxLine = 64

// directions is rank 0's datagram.
type directions struct {
	Length, Text core.Key
	Written      core.QueueKey
}

func main() {
	world, err := xmpi.Init()
	if err != nil {
		log.Fatal(err)
	}
	role := write
	if world.Rank() == 0 {
		role = collect
	}
	if err := role(context.Background(), world.Device()); err != nil {
		log.Fatal(err)
	}
	if err := xmpi.Finalize(); err != nil {
		log.Fatal(err)
	}
}

func collect(ctx context.Context, device *core.Device) error {
	length, text := []uint64{0}, make([]byte, device.Size()*maxLine)
	lengthBytes, err := core.Bytes(length)
	if err != nil {
		return err
	}
	lengthRegion, err := device.Register(lengthBytes, core.AllowAtomic)
	if err != nil {
		return err
	}
	textRegion, err := device.Register(text, core.AllowWrite)
	if err != nil {
		return err
	}
	written, err := device.NewQueue(16)
	if err != nil {
		return err
	}
	datagram, err := binary.Append(nil, binary.LittleEndian, directions{lengthRegion.Key(), textRegion.Key(), written.Key()})
	if err != nil {
		return err
	}
	for range device.Size() - 1 {
		if _, err := device.Connect(core.Any, core.EndpointConfig{Datagram: datagram}); err != nil {
			return err
		}
	}
	events := make([]core.Event, 16)
	for missing := device.Size() - 1; missing > 0; {
		n, err := written.Wait(ctx, events)
		if err != nil {
			return err
		}
		missing -= n
	}
	fmt.Printf("%s", text[:length[0]])
	return nil
}

func write(ctx context.Context, device *core.Device) error {
	endpoint, err := device.Connect(0, core.EndpointConfig{})
	if err != nil {
		return err
	}
	defer endpoint.Close()
	_, datagram, err := endpoint.Peer(ctx)
	if err != nil {
		return err
	}
	var to directions
	if _, err := binary.Decode(datagram, binary.LittleEndian, &to); err != nil {
		return err
	}
	queue, err := device.NewQueue(1)
	if err != nil {
		return err
	}
	line := fmt.Appendf(nil, "rank %d was here\n", device.Rank())
	offset, err := perform(ctx, queue, &core.Descriptor{Op: core.Add, Key: to.Length, Bits: 64, Operand: uint64(len(line))})
	if err != nil {
		return err
	}
	_, err = perform(ctx, queue, &core.Descriptor{Op: core.Put, Key: to.Text, Offset: int(offset), Data: line, Queue: to.Written})
	return err
}

// perform posts a descriptor and waits for its completion.
func perform(ctx context.Context, queue *core.Queue, descriptor *core.Descriptor) (uint64, error) {
	if err := queue.Post(descriptor); err != nil {
		return 0, err
	}
	var events [1]core.Event
	if _, err := queue.Wait(ctx, events[:]); err != nil {
		return 0, err
	}
	return events[0].Value, events[0].Err
}
