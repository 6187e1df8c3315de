// Package slots gives something that a rank has few of, such as connected sockets, to its busiest peers.
//
// A free slot goes to whoever claims it. A peer takes another's only when it has lately been twice as
// busy, and by a margin more. So traffic that is spread evenly, as in an all-to-all, moves nothing.
// "Lately" is measured in traffic rather than time: a rank that computes forgets nothing.
package slots

import "slices"

// Set is a number of like slots.
type Set struct {
	Size int
	// Margin is an amount of use that repays the moving of a slot.
	Margin int

	holders  []*User
	period   uint32 // each halves what was counted before
	used     int    // in this period
	reserved int    // periods for which a free slot, after an eviction, is only for a busy peer
}

// User is one peer's part in a Set.
type User struct {
	// Evict asks for the slot back. Release follows, at once or later.
	Evict func()

	evictor *User // that waits for its slot
	recent  int   // as of period
	untried int   // since it last looked for a holder to evict
	period  uint32
	holds   bool
}

// Holds reports whether the user has a slot.
func (u *User) Holds() bool { return u.holds }

// Count notes a use, made with a slot or for want of one. No single one makes a peer busy.
func (s *Set) Count(u *User, amount int) {
	amount = min(amount, s.Margin/4)
	u.recent, u.period = s.recent(u)+amount, s.period
	u.untried += amount
	s.used += amount
	// A period is long enough for a peer with one slot's part of the traffic to pass the margin.
	if s.used >= 2*s.Size*s.Margin {
		s.period, s.used, s.reserved = s.period+1, 0, max(s.reserved-1, 0)
	}
}

func (s *Set) recent(u *User) int { return u.recent >> (s.period - u.period) }

// Claim reports whether the user has a slot now. It may evict another.
func (s *Set) Claim(u *User) bool {
	if u.holds {
		return true
	}
	if len(s.holders) == s.Size && u.untried > s.Margin {
		u.untried = 0
		s.evictFor(u)
	}
	if len(s.holders) == s.Size || s.reserved > 0 && s.recent(u) <= s.Margin {
		return false
	}
	u.holds, s.holders = true, append(s.holders, u)
	return true
}

func (s *Set) evictFor(u *User) {
	var idlest *User
	for _, h := range s.holders {
		if h.evictor == nil && (idlest == nil || s.recent(h) < s.recent(idlest)) {
			idlest = h
		}
	}
	if idlest != nil && s.recent(u) > 2*s.recent(idlest)+s.Margin {
		idlest.evictor, s.reserved = u, 2
		idlest.Evict()
	}
}

// Release frees the user's slot, if it has one.
func (s *Set) Release(u *User) {
	if u.evictor != nil { // it may try again at once, should another busy peer take this slot first
		u.evictor.untried = s.Margin + 1
	}
	s.holders = slices.DeleteFunc(s.holders, func(h *User) bool { return h == u })
	u.holds, u.evictor = false, nil
}
