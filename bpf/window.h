/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only */
/*
 * The memory of windows. Ranks write all of a segment, so nothing in it is trusted to be sane:
 * every access looks its page up, and so stays inside the segment.
 */
#pragma once

#include "request.h"

#define PAGE 4096
#define STRIPES 8

struct page {
	__u8 bytes[PAGE];
};

struct segment {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(map_flags, BPF_F_MMAPABLE | BPF_F_INNER_MAP);
	__uint(max_entries, 1);
	__uint(key_size, sizeof(__u32));
	__uint(value_size, sizeof(struct page));
};

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY_OF_MAPS);
	__uint(max_entries, 1024);
	__type(key, __u32);
	__array(values, struct segment);
} segments SEC(".maps");

/* As in rma/part_unsafe.go. */
struct control {
	__u64 job;
	__u64 key;
	__u32 rank;
	__u32 origins;
	__u64 data;
	__u64 size;
	__u64 receipts;
	__u32 receipt_count;
	__u32 fences __attribute__((aligned(64)));
	__u64 entered __attribute__((aligned(64)));
	__u64 left;
	__u64 global;
	__u32 busy;
	__u64 stripes[STRIPES] __attribute__((aligned(64)));
};

/* As in rma/receipt.go. */
#define OWNER_SHIFT 33
#define MAX_PROBES 8

struct receipt {
	__u64 state;
	__u64 results[MAX_KEPT];
};

static __always_inline __u8 *page_of(__u32 slot, __u64 offset)
{
	const __u32 index = offset / PAGE;
	void *segment = bpf_map_lookup_elem(&segments, &slot);

	return segment ? bpf_map_lookup_elem(segment, &index) : NULL;
}

/* Returns an object whose size is a power of two, at an offset that is a multiple of it. */
static __always_inline void *object_at(__u32 slot, __u64 offset, const __u32 size)
{
	__u8 *page = page_of(slot, offset);

	barrier_var(offset); /* so that the verifier sees the mask */
	return page ? page + (offset & (PAGE - size)) : NULL;
}
