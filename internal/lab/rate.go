package lab

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var (
	rateSyntax   = regexp.MustCompile(`^(\d*\.?\d+) ?([kmgt]?)(?:bit|bit/s|bps)?$`)
	ratePrefixes = map[string]float64{"": 1, "k": 1e3, "m": 1e6, "g": 1e9, "t": 1e12}
)

// ParseRate reads a rate such as "1gbit", "100M" or "2.5Gbps" as bits a
// second. Prefixes are decimal, and "0" means no limit.
func ParseRate(text string) (uint64, error) {
	parts := rateSyntax.FindStringSubmatch(strings.ToLower(text))
	if parts == nil || strings.Contains(text, "Bps") { // a capital B means bytes
		return 0, fmt.Errorf("%w: %q is not a rate in bits a second, such as 100M or 1gbit", ErrConfig, text)
	}
	number, err := strconv.ParseFloat(parts[1], 64)
	rate := number * ratePrefixes[parts[2]]
	if err != nil || rate != 0 && (rate < MinRate || rate > MaxRate) {
		return 0, fmt.Errorf("%w: the rate is %q, and must be from %d to %d bits a second", ErrConfig, text, MinRate, MaxRate)
	}
	return uint64(math.Round(rate)), nil
}
