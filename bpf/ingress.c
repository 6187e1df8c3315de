// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
// At tc ingress, copies a rank's datagrams into its ring and answers one-sided requests. All else goes
// on untouched. The hook comes after GRO, so a batch that was joined is copied at once.

//go:build ignore

#include <linux/if_packet.h>

#include "packet_tc.h"
#include "reserve.h"
#include "serve.h"

char LICENSE[] SEC("license") = "GPL and additional rights";

/*
 * Returns zero if the kernel would not check the datagram's UDP checksum, or else the sum of its
 * pseudo-header and header, for the rank to go on from. GRO checks what it joins.
 */
static __always_inline __u16 unchecked_sum(struct __sk_buff *skb, const struct datagram *d)
{
	if (skb->gso_size || !d->udp.check || bpf_csum_level(skb, BPF_CSUM_LEVEL_QUERY) >= 0 || checksum_is_deferred(skb, d))
		return 0;
	return fold(pseudo_sum(d) + sum_of(&d->udp, sizeof(d->udp) / 4));
}

static __always_inline bool deliver(struct __sk_buff *skb, const struct datagram *d, struct ring *r)
{
	/* A short frame is padded, and a joined one may be too long for its header to say. */
	__u64 length = skb->gso_size ? skb->len - d->payload : bpf_ntohs(d->udp.len) - sizeof(d->udp);
	struct entry *e;
	__u64 position;
	__u16 checksum;

	/* Older verifiers learn nothing from a comparison with zero, so one comparison checks both bounds. */
	length--;
	barrier_var(length);
	if (length >= MAX_PAYLOAD)
		return false;
	barrier_var(length);
	length++;
	if (d->payload + length > skb->len)
		return false;
	checksum = unchecked_sum(skb, d);
	position = reserve(r, entry_size(length));
	if (position == RING_CLOSED)
		return false;
	e = entry_at(r, position);
	bpf_skb_load_bytes(skb, d->payload, e + 1, length);
	e->length = length;
	e->segment = skb->gso_size;
	e->port = bpf_ntohs(d->udp.dest);
	e->checksum = checksum;
	publish(r, position);
	return true;
}

static __always_inline int deliver_or_pass(struct __sk_buff *skb, const struct datagram *d, struct ring *r)
{
	if (d->whole && deliver(skb, d, r))
		return PACKET_DROP;
	__sync_fetch_and_add(&r->passed, 1);
	return PACKET_PASS;
}

/* It stands apart because the kernel unshares every packet that enters a program which may write to it. */
SEC("tc")
int xmpi_serve(struct __sk_buff *skb)
{
	struct datagram d;
	struct ring *r;
	int verdict;

	if (!parse_datagram(FRAME_OF(skb), &d))
		return PACKET_PASS;
	verdict = SERVES ? serve(skb, &d) : PACKET_PASS;
	r = verdict == PACKET_PASS ? ring_of(&d.to) : NULL;
	return r ? deliver_or_pass(skb, &d, r) : verdict;
}

struct {
	__uint(type, BPF_MAP_TYPE_PROG_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__array(values, int(struct __sk_buff *));
} server SEC(".maps") = {.values = {xmpi_serve}};

SEC("tc")
int xmpi_ingress(struct __sk_buff *skb)
{
	struct datagram d;
	struct ring *r;

	/* A tagged frame comes again, on its VLAN's interface. Before Linux 6.2, vlan_tci is stale then. */
	if (skb->pkt_type != PACKET_HOST || (skb->vlan_tci & VLAN_ID && skb->vlan_present) ||
	    !parse_datagram(FRAME_OF(skb), &d))
		return PACKET_PASS;
	r = ring_of(&d.to);
	if (!r)
		return PACKET_PASS;
	if (d.whole && !skb->gso_size && is_request(skb, &d))
		bpf_tail_call(skb, &server, 0);
	return deliver_or_pass(skb, &d, r);
}
