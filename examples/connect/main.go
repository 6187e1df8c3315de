// Command connect is two jobs that find each other by a published name. The server adds up the numbers that
// the client's ranks give them. Start both on one machine, in either order:
//
//	xmpi-run -n 2 connect serve adder &
//	xmpi-run -n 3 connect ask adder
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/xmpi-go/xmpi"
)

func main() {
	roles := map[string]func(context.Context, *xmpi.Comm, string) error{"serve": serve, "ask": ask}
	if len(os.Args) != 3 || roles[os.Args[1]] == nil {
		log.Fatal("usage: connect serve|ask SERVICE")
	}
	world, err := xmpi.Init()
	if err != nil {
		log.Fatal(err)
	}
	if err := roles[os.Args[1]](context.Background(), world, os.Args[2]); err != nil {
		log.Fatal(err)
	}
	if err := xmpi.Finalize(); err != nil {
		log.Fatal(err)
	}
}

// serve answers one client. The port and its published name end with the job.
func serve(ctx context.Context, world *xmpi.Comm, service string) (err error) {
	var port string // Only the root's counts.
	if world.Rank() == 0 {
		if port, err = world.Session().OpenPort(); err != nil {
			return err
		}
		if err := world.Session().Publish(service, port); err != nil {
			return err
		}
	}
	client, err := world.Accept(ctx, port, 0)
	if err != nil {
		return err
	}
	sum, root := []int{0}, xmpi.NullRank
	if world.Rank() == 0 {
		root = xmpi.Root
	}
	if err := xmpi.Reduce(ctx, client, nil, sum, xmpi.Sum, root); err != nil {
		return err
	}
	if err := xmpi.Bcast(ctx, client, sum, root); err != nil {
		return err
	}
	return client.Disconnect(ctx)
}

func ask(ctx context.Context, world *xmpi.Comm, service string) (err error) {
	var port string
	if world.Rank() == 0 {
		if port, err = awaitService(world.Session(), service); err != nil {
			return err
		}
	}
	server, err := world.Connect(ctx, port, 0)
	if err != nil {
		return err
	}
	if err := xmpi.Reduce(ctx, server, []int{world.Rank() + 1}, nil, xmpi.Sum, 0); err != nil {
		return err
	}
	sum := []int{0}
	if err := xmpi.Bcast(ctx, server, sum, 0); err != nil {
		return err
	}
	if world.Rank() == 0 {
		fmt.Printf("1 to %d add up to %d, says a server of %d ranks\n", world.Size(), sum[0], server.RemoteSize())
	}
	return server.Disconnect(ctx)
}

// awaitService asks again and again, since Lookup does not wait for a name to be published.
func awaitService(session *xmpi.Session, service string) (string, error) {
	for {
		if port, err := session.Lookup(service); !errors.Is(err, xmpi.ErrName) {
			return port, err
		}
		time.Sleep(100 * time.Millisecond)
	}
}
