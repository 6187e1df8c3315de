/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only */
/*
 * Lets offloaded datagrams and conduits cross a veth pair without a copy, where both ends run this object.
 *
 * Before it runs a generic program, the kernel copies the whole packet to make room in front of
 * it. It skips both for a packet that tc has redirected, and veth carries that mark across.
 */
#pragma once

#include <linux/pkt_cls.h>

#include "maps.h"

#define ALREADY_REDIRECTED 0x786d

/* What the other end needs to take the shortcut to this one: the kernel's IDs. Zero while shut. */
struct entrance {
	__u32 mark_program;
	__u32 steer_link;
	__u32 ring_link;
};

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__type(value, struct entrance);
} entrance SEC(".maps");

/* While it is open, xmpi_ring rings for bulk ports, and the XDP program does not. */
static __always_inline bool shortcut_open(void)
{
	const __u32 only = 0;
	const struct entrance *e = bpf_map_lookup_elem(&entrance, &only);

	return e && e->ring_link;
}

/* Returns the index of the bell if the packet is for a rank's bulk port. */
static __always_inline const __u32 *bulk_bell(struct __sk_buff *skb, __u8 protocol)
{
	const __u32 *index;
	struct datagram d;

	if (!parse_datagram(FRAME_OF(skb), protocol, &d))
		return NULL;
	index = bpf_map_lookup_elem(&ports, &d.to);
	return index && is_bulk(*index) ? index : NULL;
}

/*
 * Egress of the other end: redirects a datagram to the interface that it is leaving by anyway.
 * The tables are this end's, so it marks only what xmpi_steer would pass to one of its own ranks.
 */
SEC("tc")
int xmpi_mark(struct __sk_buff *skb)
{
	if (!skb->gso_size || skb->tc_index == ALREADY_REDIRECTED || !shortcut_open())
		return TC_ACT_UNSPEC;
	if (!bulk_bell(skb, IPPROTO_UDP) && !bulk_bell(skb, IPPROTO_TCP))
		return TC_ACT_UNSPEC;
	skb->tc_index = ALREADY_REDIRECTED;
	return bpf_redirect(skb->ifindex, 0);
}

/* Ingress: sees every bulk datagram, whether or not the XDP program has. */
SEC("tc")
int xmpi_ring(struct __sk_buff *skb)
{
	struct verdicts *count = this_cpus_counters();
	const __u32 *index = bulk_bell(skb, IPPROTO_UDP);
	struct bell *bell = index ? bpf_map_lookup_elem(&bells, index) : NULL;

	if (count && bell) {
		bell->shortcut = true;
		ring(*index, count);
	}
	return TC_ACT_UNSPEC;
}
