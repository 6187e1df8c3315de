// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
// In XDP, hands a datagram to the program of the job that has its port. Jobs thus come and go, and the
// driver never hears of it.

//go:build ignore

#include "datagram.h"

char LICENSE[] SEC("license") = "GPL and additional rights";

/* By port. */
struct {
	__uint(type, BPF_MAP_TYPE_PROG_ARRAY);
	__uint(max_entries, 1 << 16);
	__type(key, __u32);
	__type(value, __u32);
} programs SEC(".maps");

SEC("xdp")
int xmpi_dispatch(struct xdp_md *ctx)
{
	struct datagram d;

	if (parse_datagram(FRAME_OF(ctx), &d))
		bpf_tail_call(ctx, &programs, bpf_ntohs(d.to.port));
	return XDP_PASS;
}
