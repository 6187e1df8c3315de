// Command hello has every rank greet rank 0.
//
//	xmpi-run -n 4 hello
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/xmpi-go/xmpi"
)

func main() {
	world, err := xmpi.Init()
	if err != nil {
		log.Fatal(err)
	}
	if err := greet(context.Background(), world); err != nil {
		log.Fatal(err)
	}
	if err := xmpi.Finalize(); err != nil {
		log.Fatal(err)
	}
}

func greet(ctx context.Context, world *xmpi.Comm) error {
	host, err := os.Hostname()
	if err != nil {
		return err
	}
	greeting := fmt.Appendf(nil, "hello from rank %d of %d on %s", world.Rank(), world.Size(), host)
	if world.Rank() != 0 {
		return xmpi.Send(ctx, world, greeting, 0, 0)
	}
	fmt.Printf("%s\n", greeting)
	text := make([]byte, 512)
	for from := 1; from < world.Size(); from++ {
		status, err := xmpi.Recv(ctx, world, text, from, 0)
		if err != nil {
			return err
		}
		fmt.Printf("%s\n", text[:status.Count])
	}
	return nil
}
