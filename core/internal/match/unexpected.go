package match

import "github.com/xmpi-go/xmpi/internal/pool"

// Entry is the part of a T that links it into Unexpected.
type Entry[T any] struct {
	Node[Entry[T]]
	message *T
	wild    *[patterns - 1]Node[Entry[T]] // for the patterns that are indexed
}

// Unexpected holds messages that wait for a receive. A message is queued under its own key, and
// under a wildcard pattern from the first time that a receive uses that pattern until it has
// fallen out of use and nothing waits. So each message is indexed at most once a pattern, and
// programs without wildcards never pay for them.
type Unexpected[T any] struct {
	tables  [patterns]table[Entry[T]]
	indexed [patterns]bool
	usedAt  [patterns]uint64 // ordinal when a receive last had the pattern
	ordinal uint64
	removed uint64
	spare   pool.Of[[patterns - 1]Node[Entry[T]]]
}

// Add queues a message. e must be part of it, and have its key.
func (u *Unexpected[T]) Add(e *Entry[T], message *T) {
	u.ordinal++
	e.owner, e.order, e.message = e, u.ordinal, message
	u.tables[0].push(&e.Node)
	for wild := pattern(1); wild < patterns; wild++ {
		if u.indexed[wild] {
			u.index(e, wild)
		}
	}
}

func (u *Unexpected[T]) index(e *Entry[T], wild pattern) {
	if e.wild == nil {
		e.wild = u.spare.Get()
	}
	n := &e.wild[wild-1]
	n.key, n.owner = e.key.widen(wild), e
	u.tables[wild].push(n)
}

// Find returns the oldest message that a receive matches, or nil.
func (u *Unexpected[T]) Find(wanted Key) *T {
	if u.tables[0].keys == 0 {
		return nil
	}
	wild := wanted.pattern()
	u.usedAt[wild] = u.ordinal
	if wild != 0 && !u.indexed[wild] {
		u.indexed[wild] = true
		for _, n := range inOrder(u.tables[0].nodes()) {
			u.index(n.owner, wild)
		}
	}
	if n := u.tables[wild].front(wanted); n != nil {
		return n.owner.message
	}
	return nil
}

// Remove takes a queued message out.
func (u *Unexpected[T]) Remove(e *Entry[T]) {
	u.removed++
	all := &u.tables[0]
	if all.remove(&e.Node); e.wild == nil {
		return
	}
	for wild := pattern(1); wild < patterns; wild++ {
		if u.indexed[wild] {
			u.tables[wild].remove(&e.wild[wild-1])
			// Indexing afresh visits every bucket, which as many messages must have paid for.
			u.indexed[wild] = all.keys > 0 || u.ordinal-u.usedAt[wild] < uint64(len(all.buckets))
		}
	}
	u.spare.Put(e.wild)
	e.wild = nil
}

// Len returns how many messages wait.
func (u *Unexpected[T]) Len() int { return int(u.ordinal - u.removed) }

// All returns the messages, oldest first.
func (u *Unexpected[T]) All() (messages []*T) {
	for _, n := range inOrder(u.tables[0].nodes()) {
		messages = append(messages, n.owner.message)
	}
	return messages
}
