/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only */
/* A request frame, as proto/header.go, request.go and step.go draw it. */
#pragma once

#include "datagram.h"

#define VERSION 3
#define FRAME_REQUEST 4
#define FRAME_REPLY 5
#define FLAG_KERNEL 0x80
#define MAX_FRAME 2048
#define MAX_KEPT 15

struct request {
	__u8 version;
	__u8 kind;
	__u8 lane;
	__u8 flags;
	__u32 source;
	__u64 job;
	__u32 destination;
	__u16 reply_from;
	__u16 reply_to;
	__u32 seq;
	__u32 window[2];
	__u16 segment;
	__u16 part;
	__u32 origin;
	__u32 fences;
};

enum step_code {
	STEP_PUT = 1,
	STEP_GET,
	STEP_READ,
	STEP_ADD,
	STEP_AND,
	STEP_OR,
	STEP_XOR,
	STEP_SWAP,
	STEP_COMPARE_AND_SWAP,
	STEP_LOCK,
};

/* The offset of a STEP_LOCK that is for the global lock. */
#define GLOBAL_LOCK 1

struct step {
	__u8 code;
	__u8 fetch;
	__u16 length;
	__u32 zero;
	__u64 offset;
};

#define MAX_STEPS ((MAX_FRAME - sizeof(struct request)) / sizeof(struct step))

static __always_inline __u32 step_size(const struct step *s)
{
	return sizeof(*s) + (s->code >= STEP_COMPARE_AND_SWAP ? 16 : (s->length + 7) & ~7);
}

/* How many results of the step the receipt keeps. */
static __always_inline __u32 step_kept(const struct step *s)
{
	return s->code == STEP_LOCK ? 2 : s->code >= STEP_READ && s->fetch;
}

static __always_inline bool step_valid(const struct step *s, __u64 size)
{
	if (s->code == STEP_LOCK)
		return true;
	if (s->code < STEP_PUT || s->code > STEP_LOCK)
		return false;
	if (s->code >= STEP_READ && ((s->length != 4 && s->length != 8) || s->offset & (s->length - 1)))
		return false;
	return s->offset <= size && s->length <= size - s->offset;
}
