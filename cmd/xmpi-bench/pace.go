package main

import "time"

// pace is how long a case is measured.
type pace struct {
	rounds int
	// A round has at least so many iterations, and takes at least so long.
	iterations int
	roundTime  time.Duration
	// trials is how many rounds must have been that long. One stall can fill a short round.
	trials int
}

// paceOf takes --quick off the arguments, if they begin with it.
func paceOf(args []string) (pace, []string) {
	if len(args) > 0 && args[0] == "--quick" {
		return pace{rounds: 5, iterations: 2, roundTime: 4 * time.Millisecond, trials: 2}, args[1:]
	}
	return pace{rounds: 7, iterations: 8, roundTime: 30 * time.Millisecond, trials: 1}, args
}
