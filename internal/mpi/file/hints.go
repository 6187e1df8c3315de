package file

import (
	"io/fs"
	"math"
	"strconv"
	"strings"
)

// choice is the value of a hint that turns something on or off.
type choice int

const (
	automatic choice = iota
	enable
	disable
)

var choices = []string{automatic: "automatic", enable: "enable", disable: "disable"}

// direction indexes what differs between reading and writing.
type direction int

const (
	reading direction = iota
	writing
)

// hints are those in use, under ROMIO's names. They are copied, never shared.
type hints struct {
	aggregate [2]choice
	aggregation
	sieve     [2]choice
	sieveSize [2]int
}

// aggregation is what decides the file domains of a collective access.
type aggregation struct {
	bufferSize   int // of an aggregator's two windows together
	nodes        int // the most aggregators
	perHost      int
	stripingUnit int // zero if it is not known
}

const (
	// Buffers of a local file stay in the cache between the two copies that each byte takes.
	// Other file systems do better with fewer and longer calls.
	localBufferSize, localSieveSize   = 2 << 20, 256 << 10
	remoteBufferSize, remoteSieveSize = 16 << 20, 4 << 20

	minBufferSize, maxBufferSize = 8 << 10, 1 << 30
)

func defaultHints(local bool, ranks int) hints {
	if local {
		return hints{aggregation: aggregation{localBufferSize, ranks, 1, 0}, sieveSize: [2]int{localSieveSize, localSieveSize}}
	}
	return hints{aggregation: aggregation{remoteBufferSize, ranks, 1, 0}, sieveSize: [2]int{remoteSieveSize, remoteSieveSize}}
}

func (h *hints) choices() map[string]*choice {
	return map[string]*choice{
		"romio_cb_read": &h.aggregate[reading], "romio_cb_write": &h.aggregate[writing],
		"romio_ds_read": &h.sieve[reading], "romio_ds_write": &h.sieve[writing],
	}
}

// number is a hint that is one, with its range.
type number struct {
	value       *int
	least, most int
}

func (h *hints) numbers() map[string]number {
	return map[string]number{
		"cb_buffer_size":     {&h.bufferSize, minBufferSize, maxBufferSize},
		"cb_nodes":           {&h.nodes, 1, math.MaxInt32},
		"striping_unit":      {&h.stripingUnit, 1, maxBufferSize},
		"ind_rd_buffer_size": {&h.sieveSize[reading], minBufferSize, maxBufferSize},
		"ind_wr_buffer_size": {&h.sieveSize[writing], minBufferSize, maxBufferSize},
	}
}

// with returns the hints as pairs change them. As MPI asks, it ignores what it does not understand.
func (h hints) with(pairs map[string]string) hints {
	if len(pairs) == 0 {
		return h
	}
	if both, ok := map[string]choice{"true": enable, "false": disable}[pairs["collective_buffering"]]; ok {
		h.aggregate = [2]choice{both, both}
	}
	for key, field := range h.choices() {
		for value, name := range choices {
			if strings.EqualFold(pairs[key], name) {
				*field = choice(value)
			}
		}
	}
	for key, field := range h.numbers() {
		if n, err := strconv.Atoi(pairs[key]); err == nil && n > 0 {
			*field.value = min(max(n, field.least), field.most)
		}
	}
	if each, ok := strings.CutPrefix(pairs["cb_config_list"], "*:"); each == "*" && ok {
		h.perHost = math.MaxInt32
	} else if n, err := strconv.Atoi(each); ok && err == nil && n > 0 {
		h.perHost = min(n, math.MaxInt32)
	}
	return h
}

func (h hints) pairs() map[string]string {
	pairs := map[string]string{"cb_config_list": "*:" + strconv.Itoa(h.perHost)}
	if h.perHost == math.MaxInt32 {
		pairs["cb_config_list"] = "*:*"
	}
	for key, field := range h.choices() {
		pairs[key] = choices[*field]
	}
	for key, field := range h.numbers() {
		if *field.value > 0 {
			pairs[key] = strconv.Itoa(*field.value)
		}
	}
	return pairs
}

// permissions returns those of a new file, before the umask.
func permissions(pairs map[string]string) fs.FileMode {
	if perm, err := strconv.ParseUint(pairs["file_perm"], 8, 9); err == nil {
		return fs.FileMode(perm)
	}
	return 0o666
}
