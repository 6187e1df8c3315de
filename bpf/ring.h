/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only */
/*
 * A rank's receive ring; ring_unsafe.go is the reader. Several CPUs may write at once. The rank can
 * write all of it too, so nothing in it is trusted: every position is masked before it is used.
 */
#pragma once

#include "datagram.h"
#include "redirection.h"

#define RING_BYTES (1 << 20)
#define MAX_PAYLOAD 0xffff
#define ENTRY_ALIGN 64
/* In head: the reader sleeps or has fallen behind, and datagrams go to its sockets until it clears this. */
#define RING_CLOSED 1

/* An entry starts a cache line, and its payload follows it. */
struct entry {
	__u64 stamp; /* its position ^ the ring's secret; written last */
	__u16 length;
	__u16 segment; /* the length of each datagram, if GRO has joined several */
	__u16 port;
	__u16 checksum; /* if nobody has checked the UDP checksum: the sum of all but the payload */
};

/* Positions count bytes for ever. What each side writes is two cache lines apart, as CPUs fetch them. */
struct ring {
	__u64 head; /* reserved by writers */
	__u64 passed __attribute__((aligned(128))); /* datagrams left to the sockets */
	__u64 secret; /* so that no stale payload looks like a stamp */
	__u64 released; /* the reader has gone for good */
	__u64 tail __attribute__((aligned(128))); /* freed by the reader */
	struct redirection redirection;
	/* An entry is never split: it may run past the end. */
	__u8 bytes[RING_BYTES + sizeof(struct entry) + MAX_PAYLOAD] __attribute__((aligned(128)));
};

struct ring_map {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(map_flags, BPF_F_MMAPABLE);
	__uint(max_entries, 1);
	__uint(key_size, sizeof(__u32));
	__uint(value_size, sizeof(struct ring));
};

/* The address that all the ranks' ports are bound to. */
struct endpoint ranks;

/*
 * By port. A rank's two ports share a ring, which keeps their datagrams in order. An array's lookup is
 * a few instructions, where a hash would add a twentieth to a message's latency.
 */
struct {
	__uint(type, BPF_MAP_TYPE_ARRAY_OF_MAPS);
	__uint(max_entries, 1 << 16);
	__type(key, __u32);
	__array(values, struct ring_map);
} rings SEC(".maps");

static __always_inline struct ring *ring_of(const struct endpoint *to)
{
	const __u32 only = 0, port = bpf_ntohs(to->port);
	void *map = same_address(to, &ranks) ? bpf_map_lookup_elem(&rings, &port) : NULL;

	return map ? bpf_map_lookup_elem(map, &only) : NULL;
}

static __always_inline struct entry *entry_at(struct ring *r, __u64 position)
{
	return (void *)(r->bytes + (position & (RING_BYTES - ENTRY_ALIGN)));
}
