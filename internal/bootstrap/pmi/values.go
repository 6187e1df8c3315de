package pmi

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
)

// A value travels as JSON in base64, cut into parts that fit the server's limit. Part i is stored
// under KEY.i, and the last part ends in lastPart.
const lastPart = "."

var encoding = base64.RawURLEncoding

// Put publishes a value of any size. Others can Get it after the next Barrier.
func (c *Client) Put(key string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	text := encoding.EncodeToString(data) + lastPart
	for i := 0; text != ""; i++ {
		size := min(len(text), c.maxValue)
		if _, err := c.request(fmt.Sprintf("cmd=put kvsname=%s key=%s.%d value=%s", c.space, key, i, text[:size])); err != nil {
			return err
		}
		text = text[size:]
	}
	return nil
}

// Get reads what some rank Put before the last Barrier into value.
func (c *Client) Get(key string, value any) error {
	text, err := joinParts(key, c.get)
	if err != nil {
		return err
	}
	return decode(key, text, value)
}

func joinParts(key string, get func(key string) (string, error)) (string, error) {
	var text strings.Builder
	for i, last := 0, false; !last; i++ {
		part, err := get(fmt.Sprintf("%s.%d", key, i))
		if err != nil {
			return "", err
		}
		part, last = strings.CutSuffix(part, lastPart)
		text.WriteString(part)
	}
	return text.String(), nil
}

func decode(key, text string, value any) error {
	data, err := encoding.DecodeString(text)
	if err != nil {
		return fmt.Errorf("%w: value of %s: %w", ErrProtocol, key, err)
	}
	return json.Unmarshal(data, value)
}

// Hosts returns the number of each rank's host, in a job of that size, as the launcher gives them.
// Not every launcher does.
func (c *Client) Hosts(size int) ([]int, error) {
	text, err := c.get(mappingKey)
	if err != nil {
		return nil, err
	}
	return parseMapping(text, size)
}

func (c *Client) get(key string) (string, error) {
	response, err := c.request(fmt.Sprintf("cmd=get kvsname=%s key=%s", c.space, key))
	return response["value"], err
}
