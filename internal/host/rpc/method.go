package rpc

import (
	"encoding/json"
	"os"
)

// Method names a call and fixes the types of its argument and result.
type Method[In, Out any] string

// None is the argument or result of a method that has none.
type None struct{}

// Call runs the method at the other end.
func (m Method[In, Out]) Call(c *Conn, in In) (Out, error) {
	out, files, err := m.CallFiles(c, in)
	CloseAll(files)
	return out, err
}

// CallFiles is Call for a method that returns files. The caller owns them.
func (m Method[In, Out]) CallFiles(c *Conn, in In) (out Out, files []*os.File, err error) {
	argument, err := json.Marshal(in)
	if err != nil {
		return out, nil, err
	}
	result, err := c.call(string(m), argument)
	if err != nil {
		return out, nil, err
	}
	if err := json.Unmarshal(result.Body, &out); err != nil {
		CloseAll(result.files)
		return out, nil, err
	}
	return out, result.files, nil
}

// Handle makes this end answer the method.
func (m Method[In, Out]) Handle(c *Conn, handle func(In) (Out, error)) {
	m.register(c, false, func(in In) (Out, []*os.File, error) {
		out, err := handle(in)
		return out, nil, err
	})
}

// HandleFiles is Handle for a method that returns files. They are closed here once they are sent.
func (m Method[In, Out]) HandleFiles(c *Conn, handle func(In) (Out, []*os.File, error)) {
	m.register(c, true, handle)
}

func (m Method[In, Out]) register(c *Conn, withFiles bool, handle func(In) (Out, []*os.File, error)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.handlers[string(m)] = handler{withFiles: withFiles, run: func(argument json.RawMessage) (any, []*os.File, error) {
		var in In
		if err := json.Unmarshal(argument, &in); err != nil {
			return nil, nil, err
		}
		return handle(in)
	}}
}
