package capi

import (
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// info is an info object: pairs in the order of their first setting. A nil one is empty.
type info struct {
	mutex sync.Mutex
	pairs []pair
}

type pair struct{ key, value string }

var infos = newTable[info](infoPrefix, "info object", &mpi.ERR_INFO, &mpi.INFO_NULL)

func defineInfos() { infos.define(mpi.INFO_ENV, describeProcess(os.Args)) }

func describeProcess(args []string) *info {
	i := &info{pairs: []pair{{"arch", runtime.GOARCH}}}
	if len(args) > 0 {
		i.set("command", args[0])
	}
	if len(args) > 1 {
		i.set("argv", strings.Join(args[1:], " "))
	}
	if dir, err := os.Getwd(); err == nil {
		i.set("wdir", dir)
	}
	if name, err := os.Hostname(); err == nil {
		i.set("host", name)
	}
	return i
}

func (c *call) info(i int) *info {
	if c.args[i] == mpi.INFO_NULL {
		return nil
	}
	return infos.get(c, c.args[i])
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

// isInfo checks for an object where MPI_INFO_NULL will not do.
func (c *call) isInfo(i *info) bool { return i != nil || c.ok(infos.missing(mpi.INFO_NULL)) }

func (c *call) isKey(key string) bool {
	return key != "" && len(key) <= mpi.MAX_INFO_KEY || c.ok(failf(mpi.ERR_INFO_KEY, "a key has 1 to %d bytes, not %d", mpi.MAX_INFO_KEY, len(key)))
}

func (c *call) lookUp(i *info, key string) (string, bool) {
	if !c.isInfo(i) || !c.isKey(key) {
		return "", false
	}
	return i.get(key)
}

func (*call) InfoCreate() (int, error) { return infos.add(&info{}), nil }

func (c *call) InfoCreateEnv(argc int, argv address) (int, error) {
	args := os.Args
	if argc > 0 && argv.valid() {
		args = loadAs(c, cells{argv, true}, argc, func(arg int) string { return address(arg).string() })
	}
	return infos.add(describeProcess(args)), nil
}

func (c *call) InfoDup(i *info) (int, error) {
	if !c.isInfo(i) {
		return 0, nil
	}
	return infos.add(i.clone()), nil
}

func (c *call) InfoFree(cell cells) error {
	if handle, i := infos.release(c, cell); i != nil {
		infos.remove(handle)
	}
	return nil
}

func (c *call) InfoSet(i *info, key, value string) error {
	if len(value) > mpi.MAX_INFO_VAL {
		return failf(mpi.ERR_INFO_VALUE, "a value has at most %d bytes, not %d", mpi.MAX_INFO_VAL, len(value))
	}
	if c.isInfo(i) && c.isKey(key) {
		i.set(key, value)
	}
	return nil
}

func (c *call) InfoDelete(i *info, key string) error {
	if _, ok := c.lookUp(i, key); !ok {
		return failure{mpi.ERR_INFO_NOKEY, key}
	}
	i.mutex.Lock()
	defer i.mutex.Unlock()
	i.pairs = slices.DeleteFunc(i.pairs, func(p pair) bool { return p.key == key })
	return nil
}

func (c *call) InfoGet(i *info, key string, length int, into address) (bool, error) {
	value, ok := c.lookUp(i, key)
	if ok {
		c.putString(into, length+1, value)
	}
	return ok, nil
}

func (c *call) InfoGetString(i *info, key string, size cells, into address) (bool, error) {
	value, ok := c.lookUp(i, key)
	if ok {
		c.putString(into, size.get(0), value)
		size.set(0, len(value)+1)
	}
	return ok, nil
}

func (c *call) InfoGetValuelen(i *info, key string, length cells) (bool, error) {
	value, ok := c.lookUp(i, key)
	if ok {
		length.set(0, len(value))
	}
	return ok, nil
}

func (c *call) InfoGetNkeys(i *info) (int, error) {
	c.isInfo(i)
	return len(i.all()), nil
}

func (c *call) InfoGetNthkey(i *info, n int, into address) error {
	pairs := i.all()
	if !c.isInfo(i) || n < 0 || n >= len(pairs) {
		return failf(mpi.ERR_ARG, "there is no key %d among %d", n, len(pairs))
	}
	c.putString(into, len(pairs[n].key)+1, pairs[n].key)
	return nil
}
