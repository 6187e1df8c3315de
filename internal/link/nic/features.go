package nic

import (
	"github.com/vishvananda/netlink"
	"github.com/vishvananda/netlink/nl"
	"golang.org/x/sys/unix"
)

// From linux/netdev.h.
const (
	netdevGet      = 1 // NETDEV_CMD_DEV_GET
	netdevIndex    = 1 // NETDEV_A_DEV_IFINDEX
	netdevFeatures = 3 // NETDEV_A_DEV_XDP_FEATURES

	featureBasic    = 1 << 0
	featureRedirect = 1 << 1
	featureZeroCopy = 1 << 3
	featurePieces   = 1 << 5
)

// Features is what a driver tells the kernel of its XDP support.
type Features struct {
	Known       bool // from Linux 6.3
	Redirect    bool // in native mode
	ZeroCopy    bool
	MultiBuffer bool // it receives frames that span pages
}

func featuresOf(index int) Features {
	family, err := netlink.GenlFamilyGet("netdev")
	if err != nil {
		return Features{}
	}
	request := nl.NewNetlinkRequest(int(family.ID), 0)
	request.AddRawData(append([]byte{netdevGet, byte(family.Version), 0, 0}, nl.NewRtAttr(netdevIndex, nl.Uint32Attr(uint32(index))).Serialize()...))
	replies, err := request.Execute(unix.NETLINK_GENERIC, 0)
	if err != nil || len(replies) == 0 {
		return Features{}
	}
	attributes, err := nl.ParseRouteAttrAsMap(replies[0][nl.SizeofGenlmsg:])
	if _, told := attributes[netdevFeatures]; err != nil || !told {
		return Features{}
	}
	bits := nl.NativeEndian().Uint64(attributes[netdevFeatures].Value)
	has := func(wanted uint64) bool { return bits&wanted == wanted }
	return Features{Known: true, Redirect: has(featureBasic | featureRedirect), ZeroCopy: has(featureZeroCopy), MultiBuffer: has(featurePieces)}
}
