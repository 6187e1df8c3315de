package pmi

import (
	"fmt"
	"maps"
	"net"
	"strconv"
	"time"
)

// portPatience bounds the connection to a launcher, which is listening before it starts a rank.
const portPatience = time.Minute

// DialPort greets the server that EnvPort names, which knows this process by the id of EnvID and
// tells it its place in the job.
func DialPort(address string, id int) (c *Client, rank, size int, err error) {
	conn, err := net.DialTimeout("tcp", address, portPatience)
	if err != nil {
		return nil, 0, 0, fmt.Errorf("%w: cannot reach the launcher at %s=%s: %w", ErrProtocol, EnvPort, address, err)
	}
	s := newSocket(conn)
	rank, size, err = s.introduce(id)
	if err != nil {
		conn.Close()
		return nil, 0, 0, err
	}
	c, err = greet(s)
	return c, rank, size, err
}

// introduce has four lines for an answer: an acknowledgement, the size, the rank and a debug level.
func (s *socket) introduce(id int) (rank, size int, err error) {
	if _, err := (&Client{conn: s}).request("cmd=initack pmiid=" + strconv.Itoa(id)); err != nil {
		return 0, 0, err
	}
	settings := line{}
	for range 3 {
		text, err := s.receive()
		if err != nil {
			return 0, 0, err
		}
		setting, err := parseLine(text)
		if err != nil {
			return 0, 0, err
		}
		maps.Copy(settings, setting)
	}
	return ParsePlace(settings["rank"], settings["size"])
}

// ParsePlace reads a rank and the size of its job.
func ParsePlace(rankText, sizeText string) (rank, size int, err error) {
	rank, rankErr := strconv.Atoi(rankText)
	size, sizeErr := strconv.Atoi(sizeText)
	if rankErr != nil || sizeErr != nil || rank < 0 || rank >= size {
		return 0, 0, fmt.Errorf("%q and %q are not a rank and a size", rankText, sizeText)
	}
	return rank, size, nil
}
