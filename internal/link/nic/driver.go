package nic

import (
	"io/fs"
	"os"
	"slices"

	"github.com/xmpi-go/xmpi/xsk"
)

// What is known of drivers and cannot be asked of them. docs/drivers.md says how it is known.
var (
	// These only swap a pointer when an XDP program is attached. Nearly all others restart their queues.
	attachesQuietly = []string{"sfc", "sfc_siena"}
	// In zero-copy mode, virtio_net sends bad headers on some boots only, which no self-test can rule out.
	badZeroCopy = []string{"virtio_net"}
	// What a native program costs the host's other traffic, though no setting shows it.
	nativeCosts = map[string]string{
		"virtio_net": "the hypervisor's receive offloads are off",
		"veth":       "its peer's segmentation offload is off",
	}
)

// transmitting returns how many of its channels AF_XDP can send on. virtio_net counts in those that it adds for an
// XDP program, where the kernel takes no frame and gives no error.
func (d Device) transmitting(channels int) int {
	if d.Driver != "virtio_net" {
		return channels
	}
	queues, _ := fs.Glob(os.DirFS("/sys/class/net/"+d.Name), "queues/tx-*") // the pattern is sound
	return min(channels, max(len(queues), 1))
}

// AttachesQuietly reports whether a native XDP program can come and go with no loss of the link, no change
// of an offload, and no cost to other traffic.
func (d Device) AttachesQuietly() bool { return slices.Contains(attachesQuietly, d.Driver) }

// NativeCost says what a native XDP program is known to cost while it is attached, or nothing.
func (d Device) NativeCost() string { return nativeCosts[d.Driver] }

// MayRedirect is false of a driver that would accept a native program, and then drop what it redirects.
func (d Device) MayRedirect() bool { return !d.Features.Known || d.Features.Redirect }

// LongestFrame returns the room that drivers make for a frame: the MTU, the Ethernet header, two VLAN tags
// and the check sequence.
func (d Device) LongestFrame() int { return d.MTU + 14 + 8 + 4 }

// MayZeroCopy reports whether zero-copy is worth a try, and safe for the host's other traffic.
func (d Device) MayZeroCopy() bool {
	return (!d.Features.Known || d.Features.ZeroCopy) && !slices.Contains(badZeroCopy, d.Driver) && d.LongestFrame() <= xsk.ZeroCopyFrame
}
