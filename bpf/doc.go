// Package bpf holds xmpi's BPF programs, and loads them. Each serves one interface, and leaves the
// host's other traffic untouched.
//
// [Ingress] runs at tc ingress, on any Ethernet interface and for any queue. It copies a rank's
// datagrams into a [Ring] that the rank has mapped, so that the rank receives with no system call.
//
// [Steering] runs in XDP. It redirects a datagram for a rank's fast port to the rank's AF_XDP socket,
// if it arrives on the rank's queue.
//
// Both answer small one-sided requests themselves, from [Segments] of memory that they share with
// the ranks.
//
// Each is compiled twice. A kernel that refuses the full build gets the basic one, which serves no
// requests and needs no atomic operation that Linux 5.10 lacks.
//
// A [Dispatcher] stays attached between jobs, and runs the Steering of each.
package bpf

//go:generate go tool bpf2go -target bpfel -no-global-types steer steer.c -- -mcpu=v3 -fno-strict-aliasing -Wall -Werror -I/usr/include/x86_64-linux-gnu -I/usr/include/aarch64-linux-gnu
//go:generate go tool bpf2go -target bpfel -no-global-types -output-stem steer_basic steerBasic steer.c -- -DBASIC -mcpu=v3 -fno-strict-aliasing -Wall -Werror -I/usr/include/x86_64-linux-gnu -I/usr/include/aarch64-linux-gnu
//go:generate go tool bpf2go -target bpfel -no-global-types dispatch dispatch.c -- -mcpu=v3 -fno-strict-aliasing -Wall -Werror -I/usr/include/x86_64-linux-gnu -I/usr/include/aarch64-linux-gnu
//go:generate go tool bpf2go -target bpfel -no-global-types ingress ingress.c -- -mcpu=v3 -fno-strict-aliasing -Wall -Werror -I/usr/include/x86_64-linux-gnu -I/usr/include/aarch64-linux-gnu
//go:generate go tool bpf2go -target bpfel -no-global-types -output-stem ingress_basic ingressBasic ingress.c -- -DBASIC -mcpu=v3 -fno-strict-aliasing -Wall -Werror -I/usr/include/x86_64-linux-gnu -I/usr/include/aarch64-linux-gnu
