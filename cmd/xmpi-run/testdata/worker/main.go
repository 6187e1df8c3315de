// worker is the program of the tests of failures. Its argument says what it does until SIGUSR1.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/xmpi-go/xmpi"
	"github.com/xmpi-go/xmpi/core"
)

var (
	ctx     = context.Background()
	stop    = make(chan os.Signal, 1)
	pause   = flag.Duration("pause", 10*time.Millisecond, "between rounds")
	compute = flag.Duration("compute", 0, "how long rank 1 is busy before the load")
	die     = flag.String("die", "", "the ranks that die after Init")
	exit    = flag.Int("exit", 0, "their status, in place of SIGKILL")
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func main() {
	flag.Func("size", "of the messages, as a list with commas", func(list string) error {
		return json.Unmarshal([]byte("["+list+"]"), &sizes)
	})
	flag.Parse()
	signal.Notify(stop, syscall.SIGUSR1)
	world := must(xmpi.Init())
	fmt.Printf("rank %d is process %d\n", world.Rank(), os.Getpid())
	if slices.Contains(strings.Split(*die, ","), strconv.Itoa(world.Rank())) {
		if *exit != 0 {
			os.Exit(*exit)
		}
		check(syscall.Kill(os.Getpid(), syscall.SIGKILL))
	}
	switch flag.Arg(0) {
	case "records":
		shareRecords(world, flag.Arg(1))
	case "idle":
		<-stop
	case "load":
		load(world)
	case "puts":
		puts(world)
	case "survive":
		survive(world)
	case "receive": // from the last rank, to which it has never spoken
		_, err := xmpi.Recv(ctx, world, make([]byte, 1), world.Size()-1, 0)
		fmt.Println(err)
		fmt.Println(xmpi.Send(ctx, world, make([]byte, 1), world.Size()-1, 0))
	case "device":
		device(world)
	case "finalize": // The first waits in Finalize while the last has yet to get there.
		if world.Rank() > 0 {
			<-stop
		}
	}
	check(xmpi.Finalize())
	fmt.Println("finished")
}

// survive goes on with whoever is left.
func survive(comm *xmpi.Comm) {
	const intact, wanted = 1, 2
	for round := 0; ; round++ {
		vote := uint32(intact | wanted)
		if len(stop) > 0 {
			vote &^= wanted
		}
		err := pass(comm, round)
		if err == nil {
			err = collect(comm, round)
		}
		if errors.Is(err, xmpi.ErrFailed) || errors.Is(err, xmpi.ErrRevoked) {
			vote &^= intact
			check(comm.Revoke())
		} else {
			check(err)
		}
		switch vote, err := comm.Agree(ctx, vote); {
		case err != nil || vote&intact == 0:
			comm = must(comm.Shrink(ctx))
			fmt.Println("shrunk to", comm.Size())
		case vote&wanted == 0:
			return
		default:
			rest(comm)
		}
	}
}

func rest(comm *xmpi.Comm) {
	time.Sleep(*pause)
	if comm.Rank() == 0 {
		fmt.Println("round")
	}
}

// device waits on a further device for the last rank, which is to be killed.
func device(world *xmpi.Comm) {
	d := must(world.OpenDevice(ctx))
	fmt.Println("round")
	if world.Rank() == world.Size()-1 {
		select {}
	}
	queue, events := must(d.NewQueue(1)), make([]core.Event, 1)
	for !errors.Is(events[0].Err, xmpi.ErrFailed) { // While the rank lives, it refuses the key.
		events[0].Err = queue.Post(&core.Descriptor{Op: core.Add, Rank: world.Size() - 1, Key: 1, Bits: 64})
		if events[0].Err == nil {
			must(queue.Wait(ctx, events))
		}
		time.Sleep(*pause)
	}
	fmt.Println(events[0].Err)
}
