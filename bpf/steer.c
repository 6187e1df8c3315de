// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
// Redirects a rank's frames to its AF_XDP socket, and passes all else to the kernel untouched.

//go:build ignore

#include "maps.h"
#include "shortcut.h"

char LICENSE[] SEC("license") = "GPL and additional rights";

/* The kernel drops, uncounted, a frame redirected to a socket that is bound to another queue. */
static __always_inline bool owns_queue(const struct endpoint *to, __u32 queue)
{
	const struct endpoint *owner = bpf_map_lookup_elem(&fast_ports, &queue);

	return owner && same_endpoint(owner, to);
}

/* Tells the rank, if the port is a rank's, that a datagram is on its way to the kernel socket. */
static __always_inline void announce(const struct endpoint *to, struct verdicts *count)
{
	const __u32 *index = bpf_map_lookup_elem(&ports, to);

	if (!index)
		count->other++;
	else if (!is_bulk(*index) || !shortcut_open())
		ring(*index, count);
}

SEC("xdp")
int xmpi_steer(struct xdp_md *ctx)
{
	const __u32 queue = ctx->rx_queue_index;
	struct verdicts *count = this_cpus_counters();
	struct datagram d;

	if (!count)
		return XDP_PASS;
	if (!parse_datagram(FRAME_OF(ctx), &d)) {
		count->other++;
		return XDP_PASS;
	}
	if (d.whole && owns_queue(&d.to, queue) && bpf_redirect_map(&sockets, queue, XDP_PASS) == XDP_REDIRECT) {
		count->redirected++;
		return XDP_REDIRECT;
	}
	announce(&d.to, count);
	return XDP_PASS;
}
