/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only */
/*
 * Keeps an atomic apart from a rank's long accumulate, without waiting for it. Shared, in
 * internal/mpi/onesided, describes the protocol.
 */
#pragma once

#include "window.h"

#define CACHE_LINE 64
#define BLOCK_SIZE 8192
#define PREPARING (1ull << 32)
#define COMMITTED (1ull << 33)
#define VISITED (1ull << 34)
#define SHADOW_SHIFT 36

struct shadow {
	__u64 from, to;
};

static __always_inline __u64 *stripe_of(__u32 slot, __u64 control, __u64 offset)
{
	return object_at(slot, control + offsetof(struct control, stripes) + offset / BLOCK_SIZE % STRIPES * sizeof(__u64), sizeof(__u64));
}

/* Returns the offset at which a word is to be updated until leave_stripe. */
static __always_inline __u64 enter_stripe(__u32 slot, __u64 *stripe, __u64 offset, __u32 size)
{
	const __u64 state = __sync_fetch_and_add(stripe, 1), at = (state >> SHADOW_SHIFT) * CACHE_LINE;
	const struct shadow *shadow;

	if (!(state & (PREPARING | COMMITTED)))
		return offset;
	__sync_fetch_and_or(stripe, VISITED);
	shadow = object_at(slot, at, sizeof(*shadow));
	if (!(state & COMMITTED) || !shadow || offset < shadow->from || offset + size > shadow->to)
		return offset;
	return at + CACHE_LINE + offset - (shadow->from & ~(CACHE_LINE - 1));
}

static __always_inline void leave_stripe(__u64 *stripe)
{
	__sync_fetch_and_sub(stripe, 1);
}
