/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only */
/* A packet as XDP has it. packet_tc.h has the same names, so that serve.h compiles for both hooks. */
#pragma once

#include "datagram.h"

#define packet xdp_md
#define PACKET_PASS XDP_PASS
#define PACKET_DROP XDP_DROP

#include "packet.h"

/* Drivers put a frame as short as a request in one piece, so the first is all that these look at. */
static __always_inline void packet_peek(struct packet *ctx, __u32 at, void *to, __u32 size)
{
}

static __always_inline bool packet_pull(struct packet *ctx, __u32 length)
{
	return true;
}

static __always_inline bool packet_trim(struct packet *ctx, __u32 length)
{
	long spare = (long)ctx->data_end - (long)ctx->data;

	barrier_var(spare); /* so that no pointer is in the next subtraction */
	spare -= length;
	return !spare || !bpf_xdp_adjust_tail(ctx, -spare);
}

static __always_inline int packet_send_back(struct packet *ctx)
{
	return XDP_TX;
}

static __always_inline bool checksum_is_deferred(struct packet *ctx, const struct datagram *d)
{
	return false;
}
