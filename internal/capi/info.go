package capi

import (
	"slices"
	"sync"
)

// info is a copy of an info object: pairs in the order of their first setting. A nil one is empty.
type info struct {
	handle int // of the object that it was read from, which hears of changes; or zero
	mutex  sync.Mutex
	pairs  []pair
}

type pair struct{ key, value string }

// infoTable stands for the program's info objects, which the shim keeps.
type infoTable struct{}

var infos infoTable

// add makes an info object with the pairs of i, and returns its handle.
func (infoTable) add(i *info) int {
	handle := invoke(shim.infoCreate)
	for _, p := range i.all() {
		setInfo(handle, p)
	}
	return handle
}

func setInfo(handle int, p pair) {
	lendString(p.key, func(key address) {
		lendString(p.value, func(value address) { invoke(shim.infoSet, handle, int(key), int(value)) })
	})
}

func nthPair(handle, n int) (p pair) {
	p.key = receiveString(mpi.MAX_INFO_KEY+1, func(key address) {
		p.value = receiveString(mpi.MAX_INFO_VAL+1, func(value address) { invoke(shim.infoNth, handle, n, int(key), int(value)) })
	})
	return p
}

func (c *call) info(i int) *info { return c.infoOf(c.args[i]) }

func (c *call) infoOf(handle int) *info {
	if handle == mpi.INFO_NULL {
		return nil
	}
	count := invoke(shim.infoCount, handle)
	if count < 0 {
		c.fail(mpi.ERR_INFO, "%#x is no info object, or was freed", uint32(handle))
		return nil
	}
	read := &info{handle: handle, pairs: make([]pair, count)}
	for n := range read.pairs {
		read.pairs[n] = nthPair(handle, n)
	}
	return read
}

func (i *info) all() []pair {
	if i == nil {
		return nil
	}
	i.mutex.Lock()
	defer i.mutex.Unlock()
	return slices.Clone(i.pairs)
}

func (i *info) clone() *info { return &info{pairs: i.all()} }

func indexOf(pairs []pair, key string) int {
	return slices.IndexFunc(pairs, func(p pair) bool { return p.key == key })
}

func (i *info) get(key string) (string, bool) {
	if i == nil {
		return "", false
	}
	i.mutex.Lock()
	defer i.mutex.Unlock()
	if n := indexOf(i.pairs, key); n >= 0 {
		return i.pairs[n].value, true
	}
	return "", false
}

func (i *info) set(key, value string) {
	if i.handle != 0 {
		setInfo(i.handle, pair{key, value})
	}
	i.mutex.Lock()
	defer i.mutex.Unlock()
	if n := indexOf(i.pairs, key); n >= 0 {
		i.pairs[n].value = value
	} else {
		i.pairs = append(i.pairs, pair{key, value})
	}
}

// adopt takes from hints the values of the keys that i has already, and returns i.
func (i *info) adopt(hints *info) *info {
	for _, p := range i.all() {
		if value, ok := hints.get(p.key); ok && p.key != memoryKinds.key {
			i.set(p.key, value)
		}
	}
	return i
}

var memoryKinds = pair{"mpi_memory_alloc_kinds", "mpi,system"}
