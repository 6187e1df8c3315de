/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only */
/* Turns a request's packet into its reply, which is never the longer. */
#pragma once

#include "checksum.h"

#define HOP_LIMIT 64

#define SWAP(a, b)                        \
	do {                              \
		__typeof__(a) former = a; \
		a = b;                    \
		b = former;               \
	} while (0)

static __always_inline __u64 sum_of(const void *start, const int words)
{
	__u64 sum = 0;

#pragma unroll
	for (int i = 0; i < words; i++)
		sum += ((const __u32 *)start)[i];
	return sum;
}

/* sum is that of the payload. */
static __always_inline bool turn_envelope(struct xdp_md *ctx, struct udphdr udp, __u64 sum)
{
	struct ethhdr *ethernet = (void *)(long)ctx->data;
	void *end = (void *)(long)ctx->data_end;
	struct ipv6hdr *ip6 = (void *)(ethernet + 1);
	struct iphdr *ip = (void *)(ethernet + 1);
	__u16 *macs = (void *)ethernet;

	if ((void *)(ip6 + 1) + sizeof(udp) > end) /* an IPv4 reply is longer than that too */
		return false;
#pragma unroll
	for (int i = 0; i < ETH_ALEN / 2; i++)
		SWAP(macs[i], macs[i + ETH_ALEN / 2]);

	if (ethernet->h_proto == bpf_htons(ETH_P_IP)) {
		SWAP(ip->saddr, ip->daddr);
		ip->tot_len = bpf_htons(sizeof(*ip) + bpf_ntohs(udp.len));
		ip->ttl = HOP_LIMIT;
		ip->check = 0;
		barrier();
		ip->check = ~fold(sum_of(ip, sizeof(*ip) / 4));
		*(struct udphdr *)(ip + 1) = udp;
		return true;
	}
	SWAP(ip6->saddr, ip6->daddr);
	ip6->payload_len = udp.len;
	ip6->hop_limit = HOP_LIMIT;
	barrier();
	sum += sum_of(&ip6->saddr, 8) + bpf_htons(IPPROTO_UDP) + 2 * udp.len + udp.source + udp.dest;
	udp.check = (__u16)~fold(sum) ?: 0xffff; /* IPv6 insists on one, and zero would mean none */
	*(struct udphdr *)(ip6 + 1) = udp;
	return true;
}

/* The frame lies at start in the packet, and the reply is its first size bytes. */
static __always_inline int reply(struct xdp_md *ctx, struct request *r, __u32 start, __u32 size)
{
	const struct udphdr udp = {
		.source = bpf_htons(r->reply_from),
		.dest = bpf_htons(r->reply_to),
		.len = bpf_htons(sizeof(udp) + size + sizeof(__u32)),
	};
	const int spare = bpf_xdp_get_buff_len(ctx) - (start + size + sizeof(__u32));
	__s64 sums;
	__u32 crc;

	r->kind = FRAME_REPLY;
	r->flags = FLAG_KERNEL;
	r->reply_from = r->reply_to = 0;
	SWAP(r->source, r->destination);
	if ((spare && bpf_xdp_adjust_tail(ctx, -spare)) || bpf_xdp_store_bytes(ctx, start, r, sizeof(*r)))
		return XDP_DROP;
	sums = checksums(ctx, start, size);
	crc = sums;
	if (sums < 0 || bpf_xdp_store_bytes(ctx, start + size, &crc, sizeof(crc)))
		return XDP_DROP;
	return turn_envelope(ctx, udp, (sums >> 32) + crc) ? XDP_TX : XDP_DROP;
}
