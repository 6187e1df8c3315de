package lab

import (
	"fmt"

	"github.com/vishvananda/netlink"
)

// Counters tells what the switch has done with frames. A broadcast counts once
// for each receiver, and a datagram that crosses unsplit counts as one frame.
type Counters struct {
	Forwarded  uint64 // handed to a host, duplicates and corrupted frames included
	Lost       uint64 // dropped by Config.Loss
	Duplicated uint64
	Corrupted  uint64
	Cut        uint64 // dropped by Lab.Cut
	Overflowed uint64 // dropped at a full queue, under Config.Rate
}

// Counters reads the switch's counters.
func (l *Lab) Counters() (Counters, error) {
	var total Counters
	err := l.sw.locked(func() error {
		var perCPU []bpfCounters
		if err := l.sw.objects.Counters.Lookup(uint32(0), &perCPU); err != nil {
			return fmt.Errorf("read the switch's counters: %w", err)
		}
		for _, c := range perCPU {
			total.Forwarded += c.Forwarded
			total.Lost += c.Lost
			total.Duplicated += c.Duplicated
			total.Corrupted += c.Corrupted
			total.Cut += c.Cut
		}
		return l.sw.ns.do(total.addOverflows)
	})
	return total, err
}

// addOverflows runs inside the switch.
func (c *Counters) addOverflows() error {
	qdiscs, err := netlink.QdiscList(nil)
	if err != nil {
		return fmt.Errorf("read the switch's queues: %w", err)
	}
	for _, qdisc := range qdiscs {
		if bucket, ok := qdisc.(*netlink.Tbf); ok {
			c.Overflowed += uint64(bucket.Statistics.Queue.Drops)
		}
	}
	return nil
}
