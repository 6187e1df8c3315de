/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only */
/* What a rank and the XDP program tell each other. redirection.go is the rank's side. */
#pragma once

#include <linux/types.h>

struct redirection {
	/* The rank writes these. */
	__u32 port;
	__u32 queue;  /* 1 + that of its AF_XDP socket, or zero */
	__u32 socket; /* the socket's key */
	__u32 limit;  /* of count */
	/* The program writes these. One CPU at a time serves a queue, so count needs no atomic. */
	__u32 count __attribute__((aligned(128))); /* frames redirected */
	__u32 missed;                              /* 1 + the last other queue that a frame for the port came by */
};
