package match

// Entry is the part of a T that links it into Unexpected.
type Entry[T any] struct {
	Node[Entry[T]]
	message *T
	wild    *[patterns - 1]Node[Entry[T]] // for the patterns that are indexed
}

// Unexpected holds messages that wait for a receive. A message is queued under its own key, and
// under a wildcard pattern from the first time that a receive uses that pattern until nothing
// waits. So each message is indexed at most once a pattern, and programs without wildcards never
// pay for them.
type Unexpected[T any] struct {
	tables  [patterns]table[Entry[T]]
	indexed [patterns]bool
	ordinal uint64
}

// SetKey gives an entry that is not queued its envelope.
func (e *Entry[T]) SetKey(envelope Key) { e.key = envelope }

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
		e.wild = new([patterns - 1]Node[Entry[T]])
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

// Search returns a message with exactly this envelope that satisfies is, or nil.
func (u *Unexpected[T]) Search(envelope Key, is func(*T) bool) *T {
	front := u.tables[0].front(envelope)
	if front == nil {
		return nil
	}
	// Cancellations come for the oldest messages or for the newest: look from both ends.
	for early, late := front, front.prev; ; early, late = early.next, late.prev {
		switch {
		case is(late.owner.message):
			return late.owner.message
		case is(early.owner.message):
			return early.owner.message
		case early == late || early.next == late:
			return nil
		}
	}
}

// Remove takes a queued message out.
func (u *Unexpected[T]) Remove(e *Entry[T]) {
	u.tables[0].remove(&e.Node)
	for wild := pattern(1); wild < patterns; wild++ {
		if u.indexed[wild] {
			u.tables[wild].remove(&e.wild[wild-1])
		}
	}
	if u.tables[0].keys == 0 {
		u.indexed = [patterns]bool{}
	}
}

// All returns the messages, oldest first.
func (u *Unexpected[T]) All() (messages []*T) {
	for _, n := range inOrder(u.tables[0].nodes()) {
		messages = append(messages, n.owner.message)
	}
	return messages
}
