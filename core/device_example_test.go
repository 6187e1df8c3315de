package core_test

import (
	"context"
	"fmt"
	"sync"

	"github.com/xmpi-go/xmpi"
	"github.com/xmpi-go/xmpi/core"
)

// The examples run as a job of one rank, which is its own peer. must panics on an error.
var exampleWorld = sync.OnceValue(func() *xmpi.Comm { return must(xmpi.Init()) })

func ExampleQueue_Post() {
	ctx, device := context.Background(), exampleWorld().Device()
	counter := []uint64{40}
	region := must(device.Register(must(core.Bytes(counter)), core.AllowAtomic))
	queue, events := must(device.NewQueue(64)), make([]core.Event, 16)

	add := &core.Descriptor{Op: core.Add, Rank: 0, Key: region.Key(), Bits: 64, Operand: 2}
	must(0, queue.Post(add))
	must(queue.Wait(ctx, events))
	fmt.Println(events[0].Value, "became", counter[0])

	must(0, device.Deregister(ctx, region))
	must(0, queue.Post(add))
	must(queue.Wait(ctx, events))
	fmt.Println(events[0].Err)
	// Output:
	// 40 became 42
	// xmpi: no memory is registered under that key
}

func ExampleQueue_Key() {
	ctx, device := context.Background(), exampleWorld().Device()
	memory := make([]byte, 5)
	region := must(device.Register(memory, core.AllowWrite))
	posts, arrivals, events := must(device.NewQueue(64)), must(device.NewQueue(64)), make([]core.Event, 16)

	must(0, posts.Post(&core.Descriptor{Op: core.Put, Key: region.Key(), Data: []byte("hello"), Queue: arrivals.Key(), Value: 7}))
	must(arrivals.Wait(ctx, events))
	fmt.Printf("event %d from rank %d: %s\n", events[0].Value, events[0].Rank, memory)
	must(posts.Wait(ctx, events))
	// Output: event 7 from rank 0: hello
}

func ExampleDevice_Connect() {
	ctx, device := context.Background(), exampleWorld().Device()
	endpoint := must(device.Connect(0, core.EndpointConfig{Credits: 1}))
	defer endpoint.Close()

	must(0, endpoint.Send(ctx, 1, []byte("first")))
	fmt.Println(endpoint.TrySend(2, []byte("second")))
	mail := must(endpoint.Next(ctx))
	fmt.Printf("%d %s\n", mail.Tag, mail.Data)
	must(0, endpoint.Release(mail))
	fmt.Println(endpoint.Send(ctx, 2, []byte("second")))
	// Output:
	// xmpi: the peer's mailbox has no room yet
	// 1 first
	// <nil>
}

func ExampleDevice_Handle() {
	const store core.HandlerID = 1
	ctx := context.Background()
	device := must(exampleWorld().OpenDevice(ctx))
	device.Handle(store, core.Handlers{Run: func(source int, header, data []byte) {
		fmt.Printf("rank %d stores %d bytes as %s\n", source, len(data), header)
	}})
	queue := must(device.NewQueue(64))
	must(0, queue.Post(&core.Descriptor{Op: core.Call, Handler: store, Header: []byte("zeros"), Data: make([]byte, 1<<20)}))
	must(0, device.Close(ctx))
	// Output: rank 0 stores 1048576 bytes as zeros
}
