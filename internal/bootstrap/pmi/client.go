package pmi

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"sync"

	"github.com/xmpi-go/xmpi/internal/host/rpc"
)

// Client is a rank's connection to its launcher. It has one request under way at a time, but Abort
// does not wait for that.
type Client struct {
	conn     connection
	space    string // the name of the job's key-value space
	maxValue int

	requesting sync.Mutex
}

// connection carries lines, without their ends.
type connection interface {
	roundTrip(request string) (response string, err error)
	// send is for a request that has no response.
	send(request string) error
	close() error
}

// Dial greets the server at the other end of file, which it closes.
func Dial(file *os.File) (*Client, error) {
	conn, err := rpc.Socket(file)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrProtocol, err)
	}
	return greet(newSocket(conn))
}

// greet closes the connection if it fails.
func greet(conn connection) (*Client, error) {
	c := &Client{conn: conn}
	if err := c.init(); err != nil {
		_ = conn.close() // The first error says more.
		return nil, err
	}
	return c, nil
}

func (c *Client) init() error {
	if _, err := c.request("cmd=init pmi_version=1 pmi_subversion=1"); err != nil {
		return err
	}
	maxes, err := c.request("cmd=get_maxes")
	if err != nil {
		return err
	}
	// The limit counts a C string's terminator, and servers' line buffers are no larger than it.
	const lineOverhead = 384
	limit, _ := strconv.Atoi(maxes["vallen_max"])
	c.maxValue = max(limit-lineOverhead, limit/2, 1)
	name, err := c.request("cmd=get_my_kvsname")
	c.space = name["kvsname"]
	return err
}

// Barrier returns when every rank has called it. What was Put before is then visible to all.
func (c *Client) Barrier() error {
	_, err := c.request("cmd=barrier_in")
	return err
}

// Finalize tells the launcher that this rank may now exit, and closes the connection.
func (c *Client) Finalize() error {
	return errors.Join(c.Pause(), c.conn.close())
}

// Pause is Finalize, but keeps the connection for Resume. Only Server allows for that.
func (c *Client) Pause() error {
	_, err := c.request("cmd=finalize")
	return err
}

// Resume undoes Pause.
func (c *Client) Resume() error {
	_, err := c.request("cmd=init pmi_version=1 pmi_subversion=1")
	return err
}

// Abort asks the launcher to end the job with that status.
func (c *Client) Abort(status int) error {
	return c.conn.send("cmd=abort exitcode=" + strconv.Itoa(status))
}

func (c *Client) request(text string) (line, error) {
	c.requesting.Lock()
	defer c.requesting.Unlock()
	answer, err := c.conn.roundTrip(text)
	if err != nil {
		return nil, err
	}
	response, err := parseLine(answer)
	if response.failed() {
		return nil, fmt.Errorf("%w %.80q: %s", ErrRefused, text, response["msg"])
	}
	return response, err
}
