package doctor

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// enoughBuffer is Linux's own limit since 6.18. docs/messages.md has what a smaller one costs.
const enoughBuffer = 4 << 20

// udpBuffers returns what a job's socket was granted, in the terms of the sysctls: the kernel doubles it.
func udpBuffers(fd int) (receive, send int) {
	receive, _ = unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_RCVBUF) // Every socket has both.
	send, _ = unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_SNDBUF)
	return receive / 2, send / 2
}

func judgeUDPBuffers(receive, send int) []Finding {
	var settings []string
	if receive < enoughBuffer {
		settings = append(settings, fmt.Sprint("net.core.rmem_max=", enoughBuffer))
	}
	if send < enoughBuffer {
		settings = append(settings, fmt.Sprint("net.core.wmem_max=", enoughBuffer))
	}
	return raise(fmt.Sprintf("without privilege a UDP socket's buffer is limited to %d KiB, which holds back frames", min(receive, send)>>10), settings)
}

// checkTCPBuffers keeps the least and the first size of each limit as they are.
func (c *checker) checkTCPBuffers() {
	var settings []string
	smallest := enoughBuffer
	for _, name := range []string{"tcp_rmem", "tcp_wmem"} {
		text, _ := os.ReadFile("/proc/sys/net/ipv4/" + name)
		sizes := strings.Fields(string(text))
		if len(sizes) != 3 {
			continue
		}
		if most, _ := strconv.Atoi(sizes[2]); most < enoughBuffer {
			settings, smallest = append(settings, fmt.Sprintf("net.ipv4.%s=%s %s %d", name, sizes[0], sizes[1], enoughBuffer)), min(smallest, most)
		}
	}
	c.find(raise(fmt.Sprintf("a TCP socket's buffer is limited to %d KiB, which holds back long messages", smallest>>10), settings)...)
}

func raise(problem string, settings []string) []Finding {
	if settings == nil {
		return nil
	}
	return []Finding{finding("", problem, append([]string{"sysctl", "-w"}, settings...)...)}
}
