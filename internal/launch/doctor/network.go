package doctor

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/netprobe"
	"github.com/xmpi-go/xmpi/proto"
)

// checkNetwork chooses rails as a job does, but carries on where a job would fail.
func (c *checker) checkNetwork(info netprobe.HostInfo) error {
	type announcement struct {
		Key  proto.JobKey // the first host's counts
		Info netprobe.HostInfo
	}
	mine := announcement{Info: info}
	if err := binary.Read(rand.Reader, binary.LittleEndian, &mine.Key); err != nil {
		return err
	}
	all, err := exchange(c, "host", mine)
	if err != nil {
		return err
	}
	var infos []netprobe.HostInfo
	for _, theirs := range all {
		infos = append(infos, theirs.Info)
	}

	var routes netprobe.Routes
	if c.prober != nil {
		if routes, err = c.prober.ProbeFirstHost(all[0].Key, c.Rank, infos); err != nil {
			c.find(Finding{Fatal: true, Problem: err.Error()})
		}
		c.prober.ServeTCP(func([]int) []int { return nil }) // It only empties the backlog.
	}
	allRoutes, err := exchange(c, "routes", routes)
	if err != nil {
		return err
	}
	rails, err := netprobe.Rails(infos, allRoutes, c.options.Interfaces != "")
	// A host that reached nothing has said so itself.
	if err != nil && c.Rank == 0 && !slices.ContainsFunc(allRoutes, func(r netprobe.Routes) bool { return len(r) == 0 }) {
		c.find(Finding{Fatal: true, Problem: err.Error()})
	}
	if c.prober != nil {
		results := c.prober.ProbeAll()
		c.recordPaths(infos, results)
		for number, rail := range rails {
			if reached := c.checkUDP(infos, results, rail, number == 0); c.options.Link != agent.LinkUDP {
				c.checkTCP(infos, rail, reached)
			}
		}
	}
	return c.pmi.Barrier() // Others may still be probing this host.
}

func (c *checker) recordPaths(infos []netprobe.HostInfo, results []netprobe.Result) {
	for _, r := range results {
		c.Paths = append(c.Paths, Path{
			Interface: r.From.Interface, Host: infos[r.Host].Name, Rank: r.Host, Address: r.To.Addr(),
			Reachable: r.PathMTU > 0, MTU: r.PathMTU, RoundTrip: float64(r.RoundTrip) / float64(time.Microsecond),
		})
	}
}

// checkUDP returns the hosts that answered. A job needs its first rail, and can do without the others.
func (c *checker) checkUDP(infos []netprobe.HostInfo, results []netprobe.Result, rail netprobe.Rail, first bool) (reached []int) {
	from := infos[c.Rank].Endpoints[rail[c.Rank]]
	if i := c.interfaceNamed(from.Interface); i != nil {
		i.Rail = true
	}
	cut := func(format string, args ...any) {
		c.findAhead(Finding{Fatal: first, Interface: from.Interface, Problem: fmt.Sprintf(format, args...)}, netprobe.ErrBlocked.Error())
	}
	pathMTU, limitedBy := from.MTU, ""
	for host, info := range infos {
		if info.Namespace == infos[c.Rank].Namespace {
			continue
		}
		to := info.Endpoints[rail[host]].Address
		i := slices.IndexFunc(results, func(r netprobe.Result) bool { return r.Host == host && r.To == to })
		switch {
		case i < 0:
			cut("no route to %s (%s)", info.Name, to.Addr())
			continue
		case results[i].PathMTU == 0:
			cut("no answer from %s (%s, UDP port %d): let UDP pass between the two (--ports fixes the range), or name another network with --iface",
				info.Name, to.Addr(), to.Port())
			continue
		case results[i].PathMTU < min(pathMTU, results[i].Full):
			pathMTU, limitedBy = results[i].PathMTU, info.Name
		}
		reached = append(reached, host)
	}
	if limitedBy != "" {
		problem := fmt.Sprintf("the path to %s drops packets that both ends allow, and passes %d bytes: raise the MTU of the switch, or lower this one", limitedBy, pathMTU)
		c.findAhead(finding(from.Interface, problem, "ip", "link", "set", "dev", from.Interface, "mtu", strconv.Itoa(pathMTU)), "the network drops packets")
	}
	return reached
}

// checkTCP dials the hosts that UDP has reached, all at once: each that is blocked takes a timeout.
func (c *checker) checkTCP(infos []netprobe.HostInfo, rail netprobe.Rail, hosts []int) {
	from := infos[c.Rank].Endpoints[rail[c.Rank]]
	if from.TCPPort == 0 {
		c.find(finding(from.Interface, fmt.Sprintf("TCP to this host was not tested, since its TCP port %d is taken: choose other --ports", from.Address.Port())))
	}
	c.prober.UseRails([]netprobe.Rail{rail})
	blocked := make([]string, len(hosts))
	var dials sync.WaitGroup
	for i, host := range hosts {
		dials.Go(func() {
			if to := infos[host].Endpoints[rail[host]]; to.TCPPort != 0 && !c.prober.AcceptsTCP(context.Background(), host) {
				blocked[i] = fmt.Sprintf("%s (%s)", infos[host].Name, to.Address.Addr())
			}
		})
	}
	dials.Wait()
	blocked = slices.DeleteFunc(blocked, func(host string) bool { return host == "" })
	if len(blocked) == 0 {
		return
	}
	ports := "every port from 1024 up, or to a range that you then give as --ports"
	if c.options.Ports != "" {
		ports = "ports " + c.options.Ports
	}
	c.find(finding(from.Interface, fmt.Sprintf("UDP reaches %s and TCP does not, so long messages cannot take a stream: have the firewall pass TCP from %s to %s",
		strings.Join(blocked, ", "), from.Address.Addr(), ports)))
}
