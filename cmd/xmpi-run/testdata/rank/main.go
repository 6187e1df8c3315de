// rank is the program of the launcher's tests. Its first argument says how it behaves.
package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/xmpi-go/xmpi"
	"github.com/xmpi-go/xmpi/internal/bootstrap/process"
	"github.com/xmpi-go/xmpi/internal/link"
)

var ctx = context.Background()

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	inherited := os.Environ()
	world, err := xmpi.Init()
	check(err)
	last := world.Rank() == world.Size()-1
	switch mode := os.Args[1]; {
	case mode == "ring":
		ring(world)
	case mode == "hold": // Keeps its links until rank 0's input ends.
		ring(world)
		if world.Rank() == 0 {
			_, _ = os.Stdin.Read(make([]byte, 1))
		}
		check(world.Barrier(ctx))
	case mode == "long":
		long(world)
	case mode == "barrier":
		check(world.Barrier(ctx))
	case mode == "wide":
		wide(world)
	case mode == "size":
		fmt.Println("size", world.Size())
	case mode == "parent":
		for _, env := range [][]string{nil, inherited} {
			child := exec.Command(os.Args[0], "size")
			child.Env, child.Stdout, child.Stderr = env, os.Stdout, os.Stderr
			check(child.Run())
		}
	case mode == "device":
		device(world)
	case mode == "abort" && last:
		status, _ := strconv.Atoi(os.Args[2])
		xmpi.Abort(status, "the mesh is inside out")
	case mode == "crash" && last:
		fmt.Print("last words")
		check(syscall.Kill(os.Getpid(), syscall.SIGKILL))
	case mode == "desert" && last:
		return
	case mode == "late":
		check(xmpi.Finalize())
		if last {
			os.Exit(7)
		}
		time.Sleep(300 * time.Millisecond)
		fmt.Println("saved")
		return
	default:
		fmt.Println("waiting")
		_, err := xmpi.Recv(ctx, world, make([]byte, 1), (world.Rank()+1)%world.Size(), 4711)
		check(err)
	}
	check(xmpi.Finalize())
}

func passRound(world *xmpi.Comm, lengths ...int) {
	rank, size := world.Rank(), world.Size()
	previous := (rank + size - 1) % size
	for _, length := range lengths {
		got := make([]byte, length)
		_, err := xmpi.Sendrecv(ctx, world, bytes.Repeat([]byte{byte(rank + 1)}, length), (rank+1)%size, 0, got, previous, 0)
		check(err)
		if bytes.Count(got, []byte{byte(previous + 1)}) != length {
			check(errors.New("wrong data"))
		}
	}
}

// long passes long messages round, and prints whether any came by TCP.
func long(world *xmpi.Comm) {
	const count, length = 30, 1 << 20
	passRound(world, slices.Repeat([]int{length}, count)...)
	self, err := process.Join()
	check(err)
	self.Engine.Lock()
	defer self.Engine.Unlock()
	fmt.Println(slices.ContainsFunc(self.Engine.Reports(), func(r link.Report) bool { return r.Name == "tcp" && r.BytesReceived > length }))
}

// ring passes small and large messages round, and prints the rank's host, user and links for frames.
func ring(world *xmpi.Comm) {
	passRound(world, 8, 1400, 5000, 300_000)
	self, err := process.Join()
	check(err)
	var links []string
	for _, l := range self.Job.Links {
		links = append(links, l.Traits().Name)
	}
	host, err := os.Hostname()
	check(err)
	fmt.Printf("%d %s uid=%d %s\n", world.Rank(), host, os.Getuid(), strings.Join(links, "+"))
}

// device opens a second set of links, and prints those that reach the other of two ranks.
func device(world *xmpi.Comm) {
	self, err := process.Join()
	check(err)
	theirs, peer := make([]byte, 4096), 1-world.Rank()
	links, addresses, err := self.Job.OpenLinks(self.Job.Key+1, []int{0, 1}, func(int) []byte { return theirs })
	check(err)
	status, err := xmpi.Sendrecv(ctx, world, addresses, peer, 0, theirs, peer, 0)
	check(err)
	theirs = theirs[:xmpi.Count[byte](status)]
	var names []string
	for _, l := range links.Links {
		route, err := l.Connect(peer)
		check(err)
		if route != nil {
			names = append(names, l.Traits().Name)
		}
	}
	fmt.Println(strings.Join(names, "+"))
}

// wide exchanges with every rank, and makes windows, for whose memory all ask the agent at once.
func wide(world *xmpi.Comm) {
	got := make([]int, world.Size())
	check(xmpi.Alltoall(ctx, world, slices.Repeat([]int{world.Rank()}, world.Size()), got))
	for rank, value := range got {
		if value != rank {
			check(errors.New("wrong data"))
		}
	}
	for range 3 {
		window, err := world.AllocateWindow(ctx, 8, 1)
		check(err)
		check(window.Free(ctx))
	}
}
