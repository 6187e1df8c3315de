/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only */
/*
 * How the writers of a ring take turns. The reader cannot tell the two ways apart.
 *
 * reserve returns the position of a new entry, or RING_CLOSED. A full ring closes, so that no later
 * datagram overtakes those in the socket. publish stamps the entry, after its other stores.
 */
#pragma once

#include "ring.h"

static __always_inline __u64 entry_size(__u32 length)
{
	return (sizeof(struct entry) + length + ENTRY_ALIGN - 1) & -ENTRY_ALIGN;
}

static __always_inline bool has_room(struct ring *r, __u64 head, __u64 size)
{
	return head + size - *(volatile __u64 *)&r->tail <= RING_BYTES;
}

#ifndef BASIC

/* Each failure means that another CPU has made progress. */
#define RESERVE_TRIES 16

static __always_inline __u64 reserve(struct ring *r, __u64 size)
{
	__u64 head = *(volatile __u64 *)&r->head;

	for (int i = 0; i < RESERVE_TRIES && !(head & RING_CLOSED); i++) {
		const bool fits = has_room(r, head, size);
		const __u64 found = __sync_val_compare_and_swap(&r->head, head, fits ? head + size : head | RING_CLOSED);

		if (found == head)
			return fits ? head : RING_CLOSED;
		head = found;
	}
	return RING_CLOSED;
}

static __always_inline void publish(struct ring *r, __u64 position)
{
	__sync_lock_test_and_set(&entry_at(r, position)->stamp, position ^ r->secret);
}

#else /* The only atomic operation is an addition that returns nothing and orders nothing. */

#define LOCKS 256

struct lock {
	struct bpf_spin_lock spin;
	__u8 rest_of_line[60];
};

/* They are out of the ranks' reach, so no rank can hold one. */
struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, LOCKS);
	__type(key, __u32);
	__type(value, struct lock);
} locks SEC(".maps");

/* A rank that changes its secret spoils only its own ring. */
static __always_inline struct lock *lock_of(const struct ring *r)
{
	const __u32 index = (r->secret >> 32) % LOCKS;

	return bpf_map_lookup_elem(&locks, &index);
}

/*
 * Under the lock, only the reader can change head, and only its RING_CLOSED, while the ring is empty.
 * So once the addition has made it not empty, that bit tells whether the reader closed it first.
 */
static __always_inline __u64 reserve_locked(struct ring *r, __u64 size)
{
	volatile __u64 *head = &r->head;
	const __u64 position = *head;

	if (position & RING_CLOSED)
		return RING_CLOSED;
	if (!has_room(r, position, size)) {
		*head = position | RING_CLOSED;
		return RING_CLOSED;
	}
	__sync_fetch_and_add(head, size);
	if (!(*head & RING_CLOSED))
		return position;
	__sync_fetch_and_add(head, -size);
	return RING_CLOSED;
}

static __always_inline __u64 reserve(struct ring *r, __u64 size)
{
	struct lock *lock = lock_of(r);
	__u64 position;

	if (!lock)
		return RING_CLOSED;
	bpf_spin_lock(&lock->spin);
	position = reserve_locked(r, size);
	bpf_spin_unlock(&lock->spin);
	return position;
}

/* An unlock and then a lock order the stores on either side. A lock and then an unlock would not. */
static __always_inline void publish(struct ring *r, __u64 position)
{
	struct lock *lock = lock_of(r);

	if (!lock)
		return;
	bpf_spin_lock(&lock->spin);
	bpf_spin_unlock(&lock->spin);
	bpf_spin_lock(&lock->spin);
	entry_at(r, position)->stamp = position ^ r->secret;
	bpf_spin_unlock(&lock->spin);
}

#endif
