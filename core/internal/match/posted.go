package match

import (
	"cmp"
	"slices"
)

// Posted holds receives that wait for a message.
type Posted[T any] struct {
	table   table[T]
	count   [patterns]int // spares the look-ups for wildcards that nobody uses
	ordinal uint64
}

// Add queues a receive. n must be part of it.
func (p *Posted[T]) Add(n *Node[T], wanted Key, receive *T) {
	p.ordinal++
	n.key, n.owner, n.order = wanted, receive, p.ordinal
	p.table.push(n)
	p.count[wanted.pattern()]++
}

// Len returns how many receives wait.
func (p *Posted[T]) Len() int { return p.count[0] + p.count[1] + p.count[2] + p.count[3] }

// Empty reports whether no receive waits.
func (p *Posted[T]) Empty() bool { return p.table.keys == 0 }

// Take removes and returns the oldest receive that matches a message, or nil.
func (p *Posted[T]) Take(message Key) *T {
	if p.table.keys == 0 {
		return nil
	}
	oldest := p.table.slot(message)
	if p.count[1]|p.count[2]|p.count[3] != 0 {
		oldest = p.oldestWild(message, oldest)
	}
	n := *oldest
	if n == nil {
		return nil
	}
	receive := n.owner
	p.count[n.key.pattern()]--
	p.table.removeAt(oldest, n)
	return receive
}

// oldestWild returns the slot of a wildcard receive if one is older than that in exact.
func (p *Posted[T]) oldestWild(message Key, exact **Node[T]) **Node[T] {
	oldest := exact
	for wild := pattern(1); wild < patterns; wild++ {
		if p.count[wild] == 0 {
			continue
		}
		slot := p.table.slot(message.widen(wild))
		if *slot != nil && (*oldest == nil || (*slot).order < (*oldest).order) {
			oldest = slot
		}
	}
	return oldest
}

// Remove takes a queued receive out.
func (p *Posted[T]) Remove(n *Node[T]) {
	p.count[n.key.pattern()]--
	p.table.remove(n)
}

// All returns the receives, oldest first.
func (p *Posted[T]) All() (receives []*T) {
	for _, n := range inOrder(p.table.nodes()) {
		receives = append(receives, n.owner)
	}
	return receives
}

func inOrder[T any](nodes []*Node[T]) []*Node[T] {
	slices.SortFunc(nodes, func(a, b *Node[T]) int { return cmp.Compare(a.order, b.order) })
	return nodes
}
