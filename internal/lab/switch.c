//go:build ignore

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only

// The lab's switch. Each host has, on each rail:
//
//     host   |                switch
//     eth0 ==|== port         lane ====== leg -- bridge -- other legs
//            |   from_host    from_bridge to_bridge        (ingress programs)
//
// In a lab with no faults and no rate, from_host delivers a frame straight to
// the host whose address it bears. Everything else goes out of the lane, which
// splits it into wire frames and limits its rate, across the bridge, and in at
// the receiver's lane. The bridge floods broadcasts and learns strange
// addresses. It also clears the "redirected" flag that bpf_redirect sets, and
// that would hide the frame from a generic XDP program.

#include <stdbool.h>

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/if_packet.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/ipv6.h>
#include <linux/pkt_cls.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

// A port's number is rail << 8 | host. These repeat address.go.
#define PORT_INDEX_BASE 0x1000
#define LANE_INDEX_BASE 0x2000
#define MAC_PREFIX 0x026c6162
#define RAIL(port) ((port) >> 8)
#define HOST(port) ((port) & 0xff)

// Inside the switch, a frame's mark is the port it came from and these flags.
#define MARK_PORT 0xffff
#define MARK_RELEASED 0x10000
#define MARK_DUPLICATE 0x20000

#define ANY (-1)
#define IP_FRAGMENT 0x3fff
#define ND_FIRST_TYPE 133
#define ND_LAST_TYPE 137

const volatile __u32 hosts;
const volatile __u32 queues;
const volatile bool native;
const volatile bool impaired;
const volatile __u64 loss_odds; // chances in 2^32
const volatile __u64 dup_odds;
const volatile __u64 corrupt_odds;

volatile bool cutting; // whether cuts has an entry

struct cut {
	__s32 rail, from, to, udp_port; // each may be ANY
};

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 4096);
	__type(key, struct cut);
	__type(value, bool);
} cuts SEC(".maps");

struct counters {
	__u64 forwarded, lost, duplicated, corrupted, cut;
};

struct {
	__uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__type(value, struct counters);
} counters SEC(".maps");

struct flow {
	__u32 hash;     // of addresses and ports
	__u16 udp_port; // the destination, or 0
	bool exposed;   // to random faults: IP, but not neighbour discovery
};

static __always_inline __u32 mix(__u32 hash, __u32 word)
{
	hash = (hash ^ word) * 0x9e3779b1;
	return hash ^ hash >> 15;
}

static __always_inline struct flow classify(struct __sk_buff *skb)
{
	struct flow flow = {};
	__u32 offset = ETH_HLEN;
	__u8 protocol;

	if (skb->protocol == bpf_htons(ETH_P_IP)) {
		struct iphdr ip;
		if (bpf_skb_load_bytes(skb, offset, &ip, sizeof(ip)))
			return flow;
		flow.hash = mix(mix(0, ip.saddr), ip.daddr);
		protocol = ip.frag_off & bpf_htons(IP_FRAGMENT) ? IPPROTO_FRAGMENT : ip.protocol;
		offset += ip.ihl * 4;
	} else if (skb->protocol == bpf_htons(ETH_P_IPV6)) {
		struct ipv6hdr ip;
		if (bpf_skb_load_bytes(skb, offset, &ip, sizeof(ip)))
			return flow;
		for (int i = 0; i < 4; i++)
			flow.hash = mix(mix(flow.hash, ip.saddr.in6_u.u6_addr32[i]), ip.daddr.in6_u.u6_addr32[i]);
		protocol = ip.nexthdr;
		offset += sizeof(ip);
	} else {
		return flow;
	}

	flow.exposed = true;
	__u32 word; // two ports, or an ICMP type and what follows it
	if (bpf_skb_load_bytes(skb, offset, &word, sizeof(word)))
		return flow;
	word = bpf_ntohl(word);
	if (protocol == IPPROTO_UDP || protocol == IPPROTO_TCP)
		flow.hash = mix(mix(flow.hash, word >> 16), word & 0xffff);
	if (protocol == IPPROTO_UDP)
		flow.udp_port = word;
	if (protocol == IPPROTO_ICMPV6)
		flow.exposed = word >> 24 < ND_FIRST_TYPE || word >> 24 > ND_LAST_TYPE;
	return flow;
}

// is_cut looks the frame up under each of the 16 choices of wildcards.
static __always_inline bool is_cut(__u32 from, __u32 to, __u16 udp_port)
{
	for (int wild = 0; wild < 16; wild++) {
		struct cut key = {
			.rail = wild & 1 ? ANY : RAIL(from),
			.from = wild & 2 ? ANY : HOST(from),
			.to = wild & 4 ? ANY : HOST(to),
			.udp_port = wild & 8 ? ANY : udp_port,
		};
		if (bpf_map_lookup_elem(&cuts, &key))
			return true;
	}
	return false;
}

static __always_inline bool happens(__u64 odds)
{
	return odds && bpf_get_prandom_u32() < odds;
}

// flip_bit spares the Ethernet header, which no checksum on a veth covers.
static __always_inline bool flip_bit(struct __sk_buff *skb)
{
	__u32 bit = bpf_get_prandom_u32() % ((skb->len - ETH_HLEN) * 8);
	__u32 offset = ETH_HLEN + bit / 8;
	__u8 byte;

	if (bpf_skb_load_bytes(skb, offset, &byte, 1))
		return false;
	byte ^= 1 << bit % 8;
	bpf_csum_level(skb, BPF_CSUM_LEVEL_RESET); // GRO may have vouched for the frame
	return !bpf_skb_store_bytes(skb, offset, &byte, 1, 0);
}

// requeue makes a copy of the frame arrive where the frame did, with a flag.
static __always_inline bool requeue(struct __sk_buff *skb, __u32 flag)
{
	skb->mark |= flag;
	return !bpf_clone_redirect(skb, skb->ifindex, BPF_F_INGRESS);
}

// deliver is the last step of every frame, so faults strike it only once.
static __always_inline int deliver(struct __sk_buff *skb, __u32 from, __u32 to)
{
	__u32 zero = 0;
	struct counters *count = bpf_map_lookup_elem(&counters, &zero);
	if (!count)
		return TC_ACT_SHOT;

	struct flow flow = classify(skb);
	if (cutting && is_cut(from, to, flow.udp_port)) {
		count->cut++;
		return TC_ACT_SHOT;
	}
	if (impaired && flow.exposed && !(skb->mark & MARK_DUPLICATE)) {
		if (happens(loss_odds)) {
			count->lost++;
			return TC_ACT_SHOT;
		}
		if (happens(dup_odds) && requeue(skb, MARK_DUPLICATE))
			count->duplicated++;
		if (happens(corrupt_odds) && flip_bit(skb))
			count->corrupted++;
	}
	count->forwarded++;

	skb->mark = 0;
	// 0 means "no receive queue". The cast clears the register's upper half:
	// the kernel compares all 64 bits, and skips the store if they are large.
	skb->queue_mapping = (__u8)(flow.hash % queues) + 1;
	if (native) {
		// Only a transmission reaches a native program. Transmit a copy: the
		// original may belong to a socket, which would choose the queue.
		bpf_clone_redirect(skb, PORT_INDEX_BASE + to, 0);
		return TC_ACT_STOLEN;
	}
	if (skb->pkt_type == PACKET_OTHERHOST)
		bpf_skb_change_type(skb, PACKET_HOST);
	return bpf_redirect_peer(PORT_INDEX_BASE + to, 0);
}

SEC("tc")
int from_host(struct __sk_buff *skb)
{
	__u32 from = skb->ifindex - PORT_INDEX_BASE;
	struct {
		__be32 prefix;
		__be16 port;
	} mac;

	if (!impaired && !bpf_skb_load_bytes(skb, 0, &mac, ETH_ALEN) && mac.prefix == bpf_htonl(MAC_PREFIX)) {
		__u32 to = bpf_ntohs(mac.port);
		if (RAIL(to) == RAIL(from) && HOST(to) < hosts && to != from)
			return deliver(skb, from, to);
	}
	skb->mark = from;
	return bpf_redirect(LANE_INDEX_BASE + from, 0);
}

// to_bridge runs under a rate limit. It swaps a frame for a copy, which frees
// the sender's socket buffer: a real switch's queue holds no sender back.
SEC("tc")
int to_bridge(struct __sk_buff *skb)
{
	if (skb->mark & MARK_RELEASED)
		return TC_ACT_OK;
	requeue(skb, MARK_RELEASED);
	return TC_ACT_STOLEN;
}

SEC("tc")
int from_bridge(struct __sk_buff *skb)
{
	return deliver(skb, skb->mark & MARK_PORT, skb->ifindex - LANE_INDEX_BASE);
}

char LICENSE[] SEC("license") = "GPL";
