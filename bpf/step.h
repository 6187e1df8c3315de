/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only */
/*
 * Does the steps of a request. rma/serve_frame.go is the engine's twin of this file and of serve.h.
 * Functions that are not static are verified once, whatever loop calls them.
 */
#pragma once

#include "shadow.h"

/* A walk through the steps of one frame. Places in the window are offsets in its segment. */
struct walk {
	__u64 control, receipts, receipt, data, size;
	__u32 slot, receipt_count;
	__u32 at, end; /* in the packet */
	__u32 kept;
	bool fresh;    /* the frame is no duplicate */
	bool fetches;
};

/* A put or a get under way. */
struct copy {
	__u64 offset;
	__u32 slot, at, left;
	bool to_window;
};

/* The verifier needs constant sizes here. Long pieces, and short ones at both ends of a page. */
#define MAX_PIECES (MAX_FRAME / 64 + 4 * 7)

static __always_inline bool copy_if_fits(struct packet *ctx, struct copy *c, __u8 *page, const __u32 size)
{
	__u64 within = c->offset % PAGE;

	barrier_var(within);
	if (c->left < size || within > PAGE - size)
		return false;
	if (c->to_window)
		packet_load(ctx, c->at, page + within, size);
	else
		packet_store(ctx, c->at, page + within, size);
	c->offset += size;
	c->at += size;
	c->left -= size;
	return true;
}

/* Returns whether more is left. */
__noinline int copy_piece(struct packet *ctx, struct copy *c)
{
	__u8 *page = c ? page_of(c->slot, c->offset) : NULL;

	if (!page)
		return false;
	return (copy_if_fits(ctx, c, page, 64) || copy_if_fits(ctx, c, page, 8) || copy_if_fits(ctx, c, page, 1)) && c->left;
}

#define ATOMIC(word, code, value, expected)                          \
	(code == STEP_ADD    ? __sync_fetch_and_add(word, value)      \
	 : code == STEP_AND  ? __sync_fetch_and_and(word, value)      \
	 : code == STEP_OR   ? __sync_fetch_and_or(word, value)       \
	 : code == STEP_XOR  ? __sync_fetch_and_xor(word, value)      \
	 : code == STEP_SWAP ? __sync_lock_test_and_set(word, value)  \
	 : code == STEP_READ ? __sync_fetch_and_add(word, 0)          \
			     : __sync_val_compare_and_swap(word, expected, value))

/* These two replace a step's operands with its results. */
static __always_inline void do_lock(const struct walk *w, const struct step *s, __u64 words[2])
{
	struct control *c = object_at(w->slot, w->control, sizeof(*c));

	if (c && s->offset == GLOBAL_LOCK) {
		words[0] += __sync_fetch_and_add(&c->global, words[0]);
		words[1] = 0;
	} else if (c) {
		words[0] = __sync_fetch_and_add(&c->entered, words[0]);
		words[1] = __sync_fetch_and_add(&c->left, words[1]);
	}
}

static __always_inline void do_atomic(const struct walk *w, const struct step *s, __u64 words[2])
{
	__u64 offset = w->data + s->offset, *stripe = stripe_of(w->slot, w->control, offset);

	if (!stripe)
		return;
	offset = enter_stripe(w->slot, stripe, offset, s->length);
	if (s->length == 8) {
		__u64 *word = object_at(w->slot, offset, sizeof(*word));

		if (word)
			words[0] = ATOMIC(word, s->code, words[0], words[1]);
	} else {
		__u32 *word = object_at(w->slot, offset, sizeof(*word));

		if (word)
			words[0] = ATOMIC(word, s->code, (__u32)words[0], (__u32)words[1]);
	}
	leave_stripe(stripe);
}

/* Puts a result into the frame: a fresh one by way of the receipt, a duplicate's from it. */
static __always_inline void give_result(struct packet *ctx, struct walk *w, __u32 at, __u64 result)
{
	__u64 *kept = object_at(w->slot, w->receipt + offsetof(struct receipt, results) + 8 * w->kept++, sizeof(*kept));

	if (!kept)
		return;
	if (w->fresh)
		*kept = result;
	packet_store(ctx, at, kept, sizeof(*kept));
}

/* Does the next step, which check_step has accepted. Returns whether more follow. */
__noinline int do_step(struct packet *ctx, struct walk *w)
{
	__u64 words[2] = {};
	struct step s;
	__u32 data;

	if (!w || packet_load(ctx, w->at, &s, sizeof(s)))
		return false;
	data = w->at + sizeof(s);
	w->at += step_size(&s);

	if (s.code == STEP_GET || (s.code == STEP_PUT && w->fresh)) {
		struct copy c = {w->data + s.offset, w->slot, data, s.length, s.code == STEP_PUT};

		for (int i = 0; i < MAX_PIECES && copy_piece(ctx, &c); i++)
			;
	} else if (s.code != STEP_PUT) {
		if (w->fresh) {
			packet_load(ctx, data, &words[0], 8);
			if (s.code >= STEP_COMPARE_AND_SWAP)
				packet_load(ctx, data + 8, &words[1], 8);
			if (s.code == STEP_LOCK)
				do_lock(w, &s, words);
			else
				do_atomic(w, &s, words);
		}
		if (step_kept(&s) > 0)
			give_result(ctx, w, data, words[0]);
		if (step_kept(&s) > 1)
			give_result(ctx, w, data + 8, words[1]);
	}
	return w->at < w->end;
}

/* Moves past the next step. Returns false if it may not be done. */
__noinline int check_step(struct packet *ctx, struct walk *w)
{
	struct step s;

	if (!w || packet_load(ctx, w->at, &s, sizeof(s)))
		return false;
	w->at += step_size(&s);
	w->kept += step_kept(&s);
	w->fetches |= s.code == STEP_GET || step_kept(&s);
	return w->at <= w->end && w->kept <= MAX_KEPT && step_valid(&s, w->size);
}
