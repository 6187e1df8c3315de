/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only */
/* Answers one-sided requests, whatever their rank is doing. Include packet_tc.h or packet_xdp.h first. */
#pragma once

#include "reply.h"
#include "step.h"

/* A program that calls nothing below is loaded without it. */
#ifdef BASIC
#define SERVES false
#else
#define SERVES true
#endif

static __always_inline bool is_request(struct packet *ctx, const struct datagram *d)
{
	__u16 start = 0;

	if (!SERVES)
		return false;
	if (packet_load(ctx, d->payload, &start, sizeof(start)))
		packet_peek(ctx, d->payload, &start, sizeof(start));
	return start == bpf_htons(VERSION << 8 | FRAME_REQUEST);
}

/* Finds the part that a request names, if the request may touch it now. */
static __always_inline bool admit(const struct request *r, struct walk *w)
{
	const struct control *c = object_at(w->slot, w->control, sizeof(*c));
	const __u64 key = (__u64)r->window[1] << 32 | r->window[0];

	if (!c || !key || c->key != key || c->job != r->job || c->rank != r->destination || r->origin >= c->origins ||
	    (__s32)(c->fences - r->fences) < 0)
		return false;
	w->data = c->data;
	w->size = c->size;
	w->receipts = c->receipts;
	w->receipt_count = c->receipt_count;
	return true;
}

/* Finds the origin's receipt, or claims one. Returns false if others have all that it may try. */
__noinline int claim_receipt(struct walk *w, __u32 origin)
{
	for (__u32 probe = 0; w && probe < MAX_PROBES; probe++) {
		struct receipt *receipt;
		__u64 state;

		w->receipt = w->receipts + (__u64)((origin + probe) % w->receipt_count) * sizeof(*receipt);
		receipt = object_at(w->slot, w->receipt, sizeof(*receipt));
		if (!receipt)
			break;
		state = receipt->state ?: __sync_val_compare_and_swap(&receipt->state, 0, (origin + 1ull) << OWNER_SHIFT);
		if (!state || state >> OWNER_SHIFT == origin + 1ull)
			return true;
	}
	return false;
}

static __always_inline bool intact(struct packet *ctx, __u32 start, __u32 size)
{
	const __s64 sums = checksums(ctx, start, size);
	__u32 crc;

	return sums >= 0 && !packet_load(ctx, start + size, &crc, sizeof(crc)) && crc == (__u32)sums;
}

/*
 * Serves the request in a datagram. Returns PACKET_PASS, with nothing changed, if that is for the
 * rank's engine to do or to refuse.
 */
__noinline int serve(struct packet *ctx, const struct datagram *d)
{
	__u32 start, size;
	struct receipt *receipt;
	struct request r;
	struct walk w;
	__u64 before, done;

	if (!d)
		return PACKET_PASS;
	start = d->payload;
	size = bpf_ntohs(d->udp.len) - sizeof(d->udp) - sizeof(__u32);
	if (size <= sizeof(r) || size > MAX_FRAME || size % 8 || !packet_pull(ctx, start + size + sizeof(__u32)) ||
	    packet_load(ctx, start, &r, sizeof(r)))
		return PACKET_PASS;
	w = (struct walk){.slot = r.segment, .control = r.part * sizeof(struct control), .at = start + sizeof(r), .end = start + size};
	if (!admit(&r, &w) || !intact(ctx, start, size))
		return PACKET_PASS;
	for (int i = 0; i < MAX_STEPS && w.at < w.end; i++)
		if (!check_step(ctx, &w))
			return PACKET_PASS;
	receipt = claim_receipt(&w, r.origin) ? object_at(w.slot, w.receipt, sizeof(*receipt)) : NULL;
	if (!receipt)
		return PACKET_PASS;

	/*
	 * Of a frame and its duplicates on other CPUs, one wins this exchange. The others find it
	 * under way and are dropped, or find it done and repeat its results. Should the origin's next
	 * frame change those meanwhile, the origin has had its answer and ignores this one.
	 */
	before = (r.origin + 1ull) << OWNER_SHIFT | (__u64)(r.seq - 1) << 1;
	done = (r.origin + 1ull) << OWNER_SHIFT | (__u64)r.seq << 1;
	w.fresh = __sync_val_compare_and_swap(&receipt->state, before, done | 1) == before;
	if (!w.fresh && __sync_val_compare_and_swap(&receipt->state, done, done) != done)
		return PACKET_DROP;
	w.at = start + sizeof(r);
	w.kept = 0;
	for (int i = 0; i < MAX_STEPS && do_step(ctx, &w); i++)
		;
	if (w.fresh)
		__sync_lock_test_and_set(&receipt->state, done);
	return reply(ctx, *d, &r, w.fetches ? size : sizeof(r));
}
