package pmi

import (
	"fmt"
	"strconv"
	"strings"
)

// PMI takes a round trip for each value, and every host reads some of every other's. So Server has one more
// command for those who Call it, which returns a run of values in one line.

// maxRun is the length at which a run ends. It is well within a message to a rank.
const maxRun = 4 << 20

// Gather returns the values under the keys that are prefix and a number below count.
func Gather[T any](c *Client, prefix string, count int) ([]T, error) {
	values := make([]T, count)
	_, inRuns := c.conn.(Caller)
	var run string
	for i := range values {
		var err error
		key := prefix + strconv.Itoa(i)
		if inRuns && run == "" {
			var response line
			response, err = c.request(fmt.Sprintf("cmd=get_run prefix=%s from=%d to=%d", prefix, i, count))
			run = response["value"]
		}
		switch {
		case err != nil:
		case inRuns:
			var text string
			text, run, _ = strings.Cut(run, lastPart)
			err = decode(key, text, &values[i])
		default:
			err = c.Get(key, &values[i])
		}
		if err != nil {
			return nil, fmt.Errorf("reading %s: %w", key, err)
		}
	}
	return values, nil
}

// getRun stops before the first value that is missing, and fails only if that is the very first.
func (s *Server) getRun(request line) string {
	from, _ := strconv.Atoi(request["from"])
	to, _ := strconv.Atoi(request["to"])
	var run strings.Builder
	for i := from; i < to && run.Len() < maxRun; i++ {
		text, err := joinParts(request["prefix"]+strconv.Itoa(i), func(key string) (string, error) {
			if part, ok := s.values[key]; ok {
				return part, nil
			}
			return "", ErrRefused
		})
		if err != nil {
			break
		}
		run.WriteString(text + lastPart)
	}
	if run.Len() == 0 {
		return keyNotFound
	}
	return "cmd=get_result rc=0 value=" + run.String() + "\n"
}
