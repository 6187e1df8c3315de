package launch

import (
	"math/rand/v2"
	"regexp"
	"sync"
	"time"
)

// By default sshd drops connections at random while 10 others have yet to authenticate (MaxStartups). Every
// host has its own, but all may lie behind one jump host.
const (
	// maxStartups bounds the ssh handshakes, and the copies of this program, under way at once.
	maxStartups = 64
	// minStartups are too few for such an sshd to drop any, but for other users' sake.
	minStartups = 8

	// A host whose connections are dropped is tried so often, which takes some 6 s.
	maxTries               = 15
	firstPause, finalPause = 50 * time.Millisecond, 500 * time.Millisecond
)

// startups lets hosts connect, fewer at once after a connection was dropped, and slowly more again.
type startups struct {
	mu       sync.Mutex
	ended    sync.Cond
	underWay int
	limit    float64
	cuts     int // to the limit
}

func newStartups() *startups {
	s := &startups{limit: maxStartups}
	s.ended.L = &s.mu
	return s
}

// begin waits for a turn.
func (s *startups) begin() (end func(dropped bool)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.underWay >= int(s.limit) {
		s.ended.Wait()
	}
	s.underWay++
	cuts := s.cuts
	return func(dropped bool) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.underWay--
		switch {
		case !dropped:
			s.limit = min(s.limit+1/s.limit, maxStartups)
		case cuts == s.cuts: // else it began under a limit that has been cut already
			s.limit, s.cuts = max(s.limit/2, minStartups), cuts+1
		}
		for range int(s.limit) - s.underWay {
			s.ended.Signal()
		}
	}
}

// pauseAfter returns how long a host waits when so many of its connections have been dropped.
func pauseAfter(tries int) time.Duration {
	pause := min(firstPause<<(tries-1), finalPause)
	return pause/2 + rand.N(pause)
}

// sshd closes such a connection before it has named itself. What ssh then prints depends on its version and on
// whose packet came first. With a ProxyJump, any failure of the first hop ends in the same words, after its own.
var (
	closedEarly = regexp.MustCompile(`(^|; )(Connection (closed|reset) by |\w+_exchange_identification: |banner exchange: )[^;]*$`)
	otherCause  = regexp.MustCompile(`(?i)denied|expired|failed|failures|refused|resolve|timed out|no route|unreachable|negotiate`)
)

// sshFailed is the exit status of ssh for an error of its own.
const sshFailed = 255

// wasDropped reports whether ssh's end may be the work of MaxStartups. To try again after a refusal
// could get the user locked out, and a quiet ssh may have been refused.
func wasDropped(status int, stderr string) bool {
	return status == sshFailed && closedEarly.MatchString(stderr) && !otherCause.MatchString(stderr)
}
