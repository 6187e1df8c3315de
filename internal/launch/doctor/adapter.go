package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/safchain/ethtool"

	"github.com/xmpi-go/xmpi/internal/link/nic"
)

// adapter is an interface with the settings that ethtool can change. Its methods only judge.
type adapter struct {
	nic.Device
	channels ethtool.Channels
	coalesce ethtool.Coalesce
}

// inspect leaves at zero what the driver does not say.
func inspect(name string) (a adapter) {
	a.Device, _ = nic.Inspect(name) // The start-up says so if it is not Ethernet.
	if tool, err := ethtool.NewEthtool(); err == nil {
		defer tool.Close()
		a.channels, _ = tool.GetChannels(name)
		a.coalesce, _ = tool.GetCoalesce(name)
	}
	return a
}

func (a adapter) judgeQueues(cores int) []Finding {
	most := min(cores, a.mostQueues())
	if a.Queues >= most {
		return nil
	}
	return []Finding{finding(a.Name, fmt.Sprintf("only %d of the ranks on its %d cores would get a queue for AF_XDP", a.Queues, cores), a.setQueues(most)...)}
}

// reservesHalf says that the driver keeps half its queues for XDP to transmit on.
func (a adapter) reservesHalf() bool { return a.Driver == "ena" || a.Driver == "gve" }

func (a adapter) mostQueues() int {
	most := int(cmp.Or(a.channels.MaxCombined, min(a.channels.MaxRx, a.channels.MaxTx)))
	if a.reservesHalf() {
		return most / 2
	}
	return most
}

func (a adapter) setQueues(count int) []string {
	number := strconv.Itoa(count)
	if a.channels.MaxCombined > 0 {
		return []string{"ethtool", "-L", a.Name, "combined", number}
	}
	return []string{"ethtool", "-L", a.Name, "rx", number, "tx", number}
}

// linearMTU is the most that Intel's drivers take in native mode when a frame must fit one buffer. Others
// take a little more.
const linearMTU = 3046

// judgeNative is for a driver that has refused native mode.
func (a adapter) judgeNative() []Finding {
	switch most := a.mostQueues(); {
	case a.reservesHalf() && most > 0 && a.Queues > most:
		return []Finding{finding(a.Name, "this driver allows native mode only with half its queues in use", a.setQueues(most)...)}
	case a.MayRedirect() && a.MTU > linearMTU && !a.Features.MultiBuffer:
		problem := fmt.Sprintf("an MTU of %d may be too large for native mode in this driver", a.MTU)
		return []Finding{finding(a.Name, problem, "ip", "link", "set", "dev", a.Name, "mtu", strconv.Itoa(linearMTU))}
	}
	return nil
}

// judgeHash is for an adapter that hashes UDP by address alone. That matters if it has several queues, and
// either AF_XDP receives from them or there are several cores to serve them.
func (a adapter) judgeHash(ipv6, redirects bool, cores int) []Finding {
	effect, flow := "one core receives all that comes from a host", "udp4"
	if a.RSSQueues < 2 || cores < 2 && !redirects {
		return nil
	}
	if redirects {
		effect = "the frames of most ranks miss their AF_XDP socket's queue"
	}
	if ipv6 {
		flow = "udp6"
	}
	return []Finding{finding(a.Name, "it hashes UDP by address alone, so "+effect, "ethtool", "-N", a.Name, "rx-flow-hash", flow, "sdfn")}
}

// longDelay, in microseconds, is about a round trip between NICs that delay nothing.
const longDelay = 10

// These drivers have no adaptive-rx. To them, a delay from 1 to 4 names a way of adapting.
var adaptsByDelay = []string{"e1000", "e1000e", "igb", "igbvf", "igc", "ixgbe", "ixgbevf"}

// judgeModeration names only settings that the driver has reported, since it may refuse any other: with
// paired queues igb has no tx-usecs.
func (a adapter) judgeModeration() []Finding {
	problem, settings := a.moderation("rx", a.coalesce.UseAdaptiveRxCoalesce, a.coalesce.RxCoalesceUsecs)
	// With paired queues igc reports a tx-usecs, which follows rx-usecs and cannot be set.
	if a.Driver != "igc" || settings == nil {
		txProblem, txSettings := a.moderation("tx", a.coalesce.UseAdaptiveTxCoalesce, a.coalesce.TxCoalesceUsecs)
		problem, settings = cmp.Or(problem, txProblem), append(settings, txSettings...)
	}
	if settings == nil {
		return nil
	}
	problem += ", which delays frames; without it the host takes more interrupts, for all its traffic"
	return []Finding{finding(a.Name, problem, append([]string{"ethtool", "-C", a.Name}, settings...)...)}
}

// moderation describes that of one direction, and returns the settings that end it.
func (a adapter) moderation(direction string, adaptive, delay uint32) (problem string, settings []string) {
	const adapts = "interrupt moderation is adaptive"
	least := []string{direction + "-usecs", "0"}
	if a.Driver == "tg3" { // It refuses 0.
		least[1] = "1"
	}
	switch off := []string{"adaptive-" + direction, "off"}; {
	case adaptive != 0 && delay == 0:
		return adapts, off
	case adaptive != 0:
		return adapts, append(off, least...)
	case delay >= 1 && delay <= 4 && slices.Contains(adaptsByDelay, a.Driver):
		return adapts, least
	case delay > longDelay:
		return fmt.Sprintf("interrupt moderation waits %d µs (%s)", delay, least[0]), least
	}
	return "", nil
}

// adviseAttach is for an adapter that has no XDP program. On veth, native mode costs more than it gains.
func (a adapter) adviseAttach() []Finding {
	if !a.Features.Redirect || a.Stacked() || a.Kind == "veth" || a.AttachesQuietly() {
		return nil
	}
	advice := "its driver has native XDP, so every job could receive by AF_XDP; attaching once may take the link down for some seconds"
	if cost := a.NativeCost(); cost != "" {
		advice += ", and from then on " + cost
	}
	return []Finding{finding(a.Name, advice, "systemctl", "enable", "--now", "xmpi-attach@"+a.Name)}
}
