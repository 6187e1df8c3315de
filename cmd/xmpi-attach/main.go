// xmpi-attach keeps an XDP program on an interface, so that jobs can receive by AF_XDP and the driver
// restarts only once. See docs/cluster.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/coreos/go-systemd/v22/daemon"

	"github.com/xmpi-go/xmpi/bpf"
	"github.com/xmpi-go/xmpi/internal/cli/manual"
	"github.com/xmpi-go/xmpi/internal/link/nic"
	"github.com/xmpi-go/xmpi/internal/link/xdp"
	"github.com/xmpi-go/xmpi/internal/link/xdp/dispatch"
)

var page = manual.Page{
	Name: "xmpi-attach", Summary: "keep an XDP program on an interface, for all jobs", Topic: "cluster",
	Synopsis: "[OPTION...] INTERFACE",
	Description: `Attaches a native XDP program, and holds it until it is signalled. Jobs on this host then receive by
AF_XDP, several at a time, and none of them disturbs the link. Root starts it at boot:
systemctl enable --now xmpi-attach@INTERFACE`,
	Flags: flag.CommandLine,
}

func main() {
	zeroCopy := flag.Bool("zero-copy", false, "let ranks use zero-copy, though each restarts a queue as it starts and ends")
	showVersion := flag.Bool("version", false, "print the version")
	if page.Answer(os.Stdout, os.Args[1:]) {
		return
	}
	flag.Usage = func() { page.Help(os.Stderr) }
	flag.Parse()
	switch {
	case *showVersion:
		page.Version(os.Stdout)
	case flag.NArg() != 1:
		fmt.Fprintln(os.Stderr, "xmpi-attach: name one interface (--help lists the options)")
		os.Exit(2)
	default:
		if err := hold(flag.Arg(0), *zeroCopy); err != nil {
			fmt.Fprintf(os.Stderr, "xmpi-attach: %s: %v\n", flag.Arg(0), err)
			os.Exit(1)
		}
	}
}

func hold(iface string, zeroCopy bool) error {
	if os.Geteuid() != 0 {
		return errors.New("jobs trust only root's program: use sudo")
	}
	device, err := nic.Inspect(iface)
	switch {
	case err != nil:
		return err
	case device.Stacked() || !device.MayRedirect():
		return fmt.Errorf("%s cannot redirect to AF_XDP in native mode; jobs use the receive ring", device.Driver)
	}
	terms := dispatch.Terms{Frags: xdp.NeedsFrags(device, bpf.Native), ZeroCopy: zeroCopy}
	dispatcher, err := bpf.LoadDispatcher(terms.Frags)
	if err != nil {
		return err
	}
	defer dispatcher.Close()
	server, err := dispatch.Listen(device.Index, dispatcher, terms) // first, since it disturbs nothing if it fails
	if err != nil {
		return err
	}
	defer server.Close()
	cost, err := xdp.Costing(device, true, func() (bpf.Mode, error) { return bpf.Native, dispatcher.Attach(device.Index, bpf.Native) })
	if err != nil {
		return err
	}
	go server.Serve()
	if _, err := daemon.SdNotify(false, daemon.SdNotifyReady); err != nil {
		return err
	}
	signalled, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	fmt.Printf("xmpi-attach: %s: attached\n", iface)
	if cost != "" {
		fmt.Printf("xmpi-attach: %s: %s\n", iface, cost)
	}
	<-signalled.Done()
	return nil
}
