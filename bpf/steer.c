// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
// In XDP, redirects a rank's frames to its AF_XDP socket and answers one-sided requests, if they
// arrive on the rank's queue. All else goes to the kernel untouched.

//go:build ignore

#include "packet_xdp.h"
#include "ring.h"
#include "serve.h"

char LICENSE[] SEC("license") = "GPL and additional rights";

/* The interface that the sockets are bound to. hv_netvsc runs its program on its virtual function too. */
volatile const __u32 ifindex;

/* The job's AF_XDP sockets. A rank that names a wrong one loses only its own frames. */
struct {
	__uint(type, BPF_MAP_TYPE_XSKMAP);
	__uint(max_entries, 4096);
	__type(key, __u32);
	__type(value, __u32);
} sockets SEC(".maps");

SEC("xdp")
int xmpi_steer(struct xdp_md *ctx)
{
	const __u32 queue = ctx->rx_queue_index + 1;
	struct redirection *to;
	struct datagram d;
	struct ring *r;
	int verdict;

	if (!parse_datagram(FRAME_OF(ctx), &d) || !d.whole)
		return XDP_PASS;
	r = ring_of(&d.to);
	if (!r || ctx->ingress_ifindex != ifindex)
		return XDP_PASS;
	to = &r->redirection;
	if (to->port != bpf_ntohs(d.to.port))
		return XDP_PASS;
	/* The kernel drops a frame that is redirected to the socket of another queue. */
	if (to->queue != queue) {
		to->missed = queue;
		return XDP_PASS;
	}
	verdict = is_request(ctx, &d) ? serve(ctx, &d) : XDP_PASS;
	if (verdict != XDP_PASS || (__s32)(to->limit - to->count) <= 0)
		return verdict;
	to->count++;
	return bpf_redirect_map(&sockets, to->socket, XDP_PASS);
}
