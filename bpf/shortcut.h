/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only */
/*
 * Lets offloaded datagrams pass generic XDP without a copy.
 *
 * Before it runs a generic program, the kernel copies the whole packet to make room in front of
 * it. It skips both for a packet that tc has redirected, and veth carries that mark across.
 */
#pragma once

#include <linux/pkt_cls.h>

#include "maps.h"

#define ALREADY_REDIRECTED 0x786d

/* While set, xmpi_ring rings for bulk ports, and the XDP program does not. */
volatile bool shortcut_open;

/* Egress: redirects an offloaded datagram to the interface that it is leaving by anyway. */
SEC("tc")
int xmpi_mark(struct __sk_buff *skb)
{
	struct datagram d;

	if (!skb->gso_size || skb->tc_index == ALREADY_REDIRECTED || !parse_datagram(FRAME_OF(skb), &d))
		return TC_ACT_UNSPEC;
	skb->tc_index = ALREADY_REDIRECTED;
	return bpf_redirect(skb->ifindex, 0);
}

/* Ingress: sees every bulk datagram, whether or not the XDP program has. */
SEC("tc")
int xmpi_ring(struct __sk_buff *skb)
{
	struct verdicts *count = this_cpus_counters();
	const __u32 *index;
	struct datagram d;

	if (!count || !parse_datagram(FRAME_OF(skb), &d))
		return TC_ACT_UNSPEC;
	index = bpf_map_lookup_elem(&ports, &d.to);
	if (index && is_bulk(*index))
		ring(*index, count);
	return TC_ACT_UNSPEC;
}
