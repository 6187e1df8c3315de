// Command spawner is the ranks of the tests of spawning and connecting. Its first argument names a scenario.
package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net"
	"os"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/xmpi-go/xmpi"
	"github.com/xmpi-go/xmpi/internal/bootstrap/process"
)

var (
	ctx   = context.Background()
	world *xmpi.Comm
	self  = must(os.Executable())
)

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func expect(holds bool, what ...any) {
	if !holds {
		log.Panic(what...)
	}
}

func command(ranks int, args ...string) xmpi.Command {
	return xmpi.Command{Program: self, Args: args, Ranks: ranks}
}

func main() {
	if os.Args[1] == "early" && os.Getenv("PMI_RANK") == "1" {
		os.Exit(3)
	}
	world = must(xmpi.Init())
	args := os.Args[2:]
	switch os.Args[1] {
	case "spawn": // HOST..., or "-" for any
		var commands []xmpi.Command
		for _, host := range args {
			c := command(1, "child")
			c.Hosts = strings.TrimPrefix(host, "-")
			commands = append(commands, c)
		}
		work(must(world.Spawn(ctx, world.Size()-1, commands...)), "parent", false)
	case "child":
		work(xmpi.Parent(), "child", true)
		expect(xmpi.Parent() == nil, "the parent is still there")
	case "cousins":
		cousins()
	case "cousin":
		cousin(args[0] == "first")
	case "refused":
		refused(args[0])
	case "cancel":
		cancelled(args[0])
	case "many":
		many()
	case "idle", "early":
		check(xmpi.Parent().Disconnect(ctx))
	case "outlive": // the parent waits for a child that does as ARG says
		children := must(world.Spawn(ctx, 0, command(2, args[0])))
		fmt.Println("spawned")
		check(xmpi.Send[int](ctx, children, nil, 1, 0))
		_, err := xmpi.Recv[int](ctx, children, nil, 1, 0)
		fmt.Println(errors.Is(err, xmpi.ErrFailed), err)
	case "die":
		check(xmpi.Send[int](ctx, world, nil, 1, 0))
		if world.Rank() == 1 {
			hearFromAll(world)
			hearFromAll(xmpi.Parent())
			check(syscall.Kill(os.Getpid(), syscall.SIGKILL))
		}
	case "hang":
		time.Sleep(time.Hour)
	case "describe":
		c := command(1, "-c", `grep -E '^(Uid|CapPrm|SigBlk)' /proc/self/status; echo "$PWD $GIVEN $1"; exec "$0" idle`, self, "a b;$c")
		c.Program, c.Env, c.Dir = "sh", []string{"GIVEN=yes"}, "/usr"
		check(must(world.Spawn(ctx, 0, c)).Disconnect(ctx))
	case "try": // PROGRAM DIR
		_, err := world.Spawn(ctx, 0, xmpi.Command{Program: args[0], Dir: args[1], Ranks: 1})
		fmt.Println(err)
	case "drop":
		check(syscall.Setuid(65534))
		_, err := world.Spawn(ctx, 0, command(1, "idle"))
		fmt.Println(err)
	case "serve":
		serve(args[0])
	case "connect": // PORT-OR-SERVICE THEN
		connect(args[0], args[1])
	case "join":
		socket := must(net.FileConn(os.NewFile(3, "socket")))
		work(must(world.Session().Join(ctx, socket)), args[0], args[0] == "second")
		must(socket.Write([]byte{7}))
		next := make([]byte, 64)
		expect(must(socket.Read(next)) == 1 && next[0] == 7, "Join has left data in the socket")
	}
	check(xmpi.Finalize())
}

// hearFromAll is for a rank that is about to die, which would fail the calls that the others are still in.
func hearFromAll(c *xmpi.Comm) {
	for rank := range c.RemoteSize() {
		must(xmpi.Recv[int](ctx, c, nil, rank, 0))
	}
}

func noise(from, to, size int) []byte {
	data := make([]byte, size)
	must(rand.NewChaCha8([32]byte{byte(from), byte(to), byte(size)}).Read(data))
	return append(data, "plain text"...)
}

// work checks messages of every protocol, collectives and windows between two groups. It prints the links that reach
// the other group.
func work(inter *xmpi.Comm, role string, high bool) {
	all := must(inter.Merge(ctx, high))
	exercise(all)
	var links []string
	for rank := range inter.RemoteSize() {
		_, lanes, _ := strings.Cut(must(inter.Thresholds(rank)), "in place from\n")
		links = append(links, strings.Fields(lanes)[1])
	}
	p := must(process.Join())
	p.Engine.Lock()
	for _, r := range p.Engine.Reports() {
		if r.Name == "tcp" && r.BytesReceived > 0 {
			links = append(links, "tcp")
		}
	}
	p.Engine.Unlock()
	fmt.Println(role, world.Rank(), must(os.Hostname()), strings.Join(links, " "))
	check(inter.Disconnect(ctx))
}

func exercise(all *xmpi.Comm) {
	me, n := all.Rank(), all.Size()
	for _, size := range []int{0, 3000, 100_000, 1 << 20} {
		for step := range n {
			to, from := (me+step)%n, (me+n-step)%n
			sent, got := must(xmpi.Isend(all, noise(me, to, size), to, 0)), noise(n, n, size)
			must(xmpi.Recv(ctx, all, got, from, 0))
			must(sent.Wait(ctx))
			expect(bytes.Equal(got, noise(from, me, size)), "wrong data from ", from)
		}
		for root := range n {
			data := noise(me, me, size)
			check(xmpi.Bcast(ctx, all, data, root))
			expect(bytes.Equal(data, noise(root, root, size)), "wrong broadcast from ", root)
		}
	}
	addToAll(all, must(all.AllocateWindow(ctx, 8, 8)))
	host := must(all.SplitByHost(ctx, 0))
	addToAll(host, must(host.AllocateSharedWindow(ctx, 8, 8)))
}

func addToAll(c *xmpi.Comm, w *xmpi.Window) {
	check(w.Fence(ctx, 0))
	for rank := range c.Size() {
		check(w.Accumulate(xmpi.Slice([]int64{1}), xmpi.At(rank, 0), xmpi.Sum))
	}
	check(w.Fence(ctx, 0))
	expect(int(w.Memory()[0]) == c.Size(), "the window holds ", w.Memory())
	check(w.Free(ctx))
}

// cousins has two spawned worlds meet through their parent, by NewIntercomm.
func cousins() {
	first := must(world.Spawn(ctx, 0, command(2, "cousin", "first")))
	second := must(world.Spawn(ctx, 0, command(2, "cousin", "second")))
	with := must(first.Merge(ctx, false))
	exercise(must(must(with.NewIntercomm(ctx, 0, second, 1, 5)).Merge(ctx, false)))
	fmt.Println("met")
}

func cousin(first bool) {
	local, leader := world, 1
	if first {
		local, leader = must(xmpi.Parent().Merge(ctx, true)), 0
	}
	exercise(must(must(local.NewIntercomm(ctx, leader, xmpi.Parent(), 0, 5)).Merge(ctx, true)))
}

// refused tries spawns that must fail on every rank and leave the job well.
func refused(dir string) {
	elsewhere, nowhere := command(1, "idle"), command(1, "idle")
	elsewhere.Hosts, nowhere.Dir = "host9", dir+"/missing"
	for cause, commands := range map[string][]xmpi.Command{
		"executable file not found":   {command(1, "idle"), {Program: "no-such-program", Ranks: 1}},
		"exited with status 3":        {command(3, "early")},
		"exited without calling Init": {{Program: "true", Ranks: 2}},
		"the lab has no host host9":   {elsewhere},
		"no such file or directory":   {nowhere},
		"at least one rank":           {command(0, "idle")},
		"over the limit":              {command(1<<62, "idle"), command(1<<62, "idle")},
	} {
		if world.Rank() != 0 {
			commands = nil
		}
		_, err := world.Spawn(ctx, 0, commands...)
		expect(errors.Is(err, xmpi.ErrSpawn) && (world.Rank() != 0 || strings.Contains(err.Error(), cause)), cause, ": ", err)
	}
	check(must(world.Spawn(ctx, 0, command(2, "idle"))).Disconnect(ctx))
}

// cancelled ends the context of a spawn whose child runs, but never calls Init. The child holds a pipe while it lives.
func cancelled(fifo string) {
	starting, cancel := context.WithCancel(ctx)
	defer cancel()
	pipe := make(chan *os.File, 1)
	if world.Rank() == 0 {
		check(syscall.Mkfifo(fifo, 0o600))
		go func() {
			pipe <- must(os.Open(fifo))
			cancel()
		}()
	}
	_, err := world.Spawn(starting, 0, command(1, "idle"), xmpi.Command{Program: "sh", Args: []string{"-c", `exec sleep 3600 >"$0"`, fifo}, Ranks: 1})
	expect(errors.Is(err, xmpi.ErrSpawn), err)
	if world.Rank() == 0 {
		expect(errors.Is(err, context.Canceled), err)
		must(io.ReadAll(<-pipe))
	}
	check(must(world.Spawn(ctx, 0, command(2, "idle"))).Disconnect(ctx))
}

// many spawns from several goroutines at once, and waits until it holds nothing of the children.
func many() {
	spawn := func() { check(must(world.Session().Self().Spawn(ctx, 0, command(2, "idle"))).Disconnect(ctx)) }
	segments := func() int { return bytes.Count(must(os.ReadFile("/proc/self/maps")), []byte("xmpi-shm")) }
	files := func() int {
		for segments() > 0 {
			time.Sleep(time.Millisecond)
		}
		return len(must(os.ReadDir("/proc/self/fd")))
	}
	spawn()
	before := files()
	var all sync.WaitGroup
	for range 3 {
		all.Go(func() {
			for range 5 {
				spawn()
			}
		})
	}
	all.Wait()
	for files() > before {
		time.Sleep(time.Millisecond)
	}
	fmt.Println("done; the agent is", os.Getppid())
	must(os.Stdin.Read(make([]byte, 1)))
}

// serve accepts one group, and works with it or waits for it to fail.
func serve(service string) {
	var port string
	if s := world.Session(); world.Rank() == 0 {
		port = must(s.OpenPort())
		check(s.Publish(service, port))
		fmt.Println("port", port)
	}
	client, err := world.Accept(ctx, port, 0)
	if err != nil {
		fmt.Println(err)
		return
	}
	dies := []bool{false}
	check(xmpi.Allreduce(ctx, client, []bool{false}, dies, xmpi.LogicalOr))
	if !dies[0] {
		work(client, "server", false)
		return
	}
	check(xmpi.Send[int](ctx, client, nil, 0, 0))
	_, err = xmpi.Recv[int](ctx, client, nil, 0, 0)
	fmt.Println(errors.Is(err, xmpi.ErrFailed), err)
}

func connect(port, then string) {
	if !strings.Contains(port, "/") {
		port = must(world.Session().Lookup(port))
	}
	server, err := world.Connect(ctx, port, 0)
	if err != nil {
		fmt.Println(errors.Is(err, xmpi.ErrPort), err)
		return
	}
	check(xmpi.Allreduce(ctx, server, []bool{then == "die"}, []bool{false}, xmpi.LogicalOr))
	if then != "die" {
		work(server, "client", true)
	} else if world.Rank() == 0 {
		hearFromAll(server)
		os.Exit(9)
	}
}
