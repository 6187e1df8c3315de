// xmpi-grant is the one program of xmpi that a cluster gives privilege to, by file capabilities or
// a sudo rule. It makes AF_XDP sockets for the job that starts it. See docs/cluster.md.
package main

import (
	"fmt"
	"os"

	"github.com/xmpi-go/xmpi/internal/grant"
	"github.com/xmpi-go/xmpi/internal/version"
)

func main() {
	if len(os.Args) == 2 && os.Args[1] == "--version" {
		fmt.Println("xmpi-grant", version.Release())
		return
	}
	if err := grant.Serve(); err != nil {
		fmt.Fprintln(os.Stderr, "xmpi-grant:", err)
		os.Exit(1)
	}
}
