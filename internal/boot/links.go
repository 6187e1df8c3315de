package boot

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/xmpi-go/xmpi/internal/agent"
	"github.com/xmpi-go/xmpi/internal/link"
	"github.com/xmpi-go/xmpi/internal/link/shm"
	"github.com/xmpi-go/xmpi/internal/link/tcp"
	"github.com/xmpi-go/xmpi/internal/link/udp"
	"github.com/xmpi-go/xmpi/internal/link/xdp"
	"github.com/xmpi-go/xmpi/internal/rpc"
	"github.com/xmpi-go/xmpi/proto"
)

// card holds the addresses of one set of a rank's links, each under its name and rail.
type card map[string][]byte

// cardSource returns a peer's card.
type cardSource func(peer int) (card, error)

func (cards cardSource) directory(entry string) link.Directory {
	return func(peer int) ([]byte, error) {
		theirs, err := cards(peer)
		if err != nil {
			return nil, fmt.Errorf("looking up rank %d: %w", peer, err)
		}
		return theirs[entry], nil
	}
}

// OpenLinks gets a further set of links, for a device that the members open together under a key that
// no other has had. They are of the kinds that the job has, but xdp only if a queue is free. The caller
// exchanges the cards itself; cardOf returns a member's, and nil for any other rank. Without a
// launcher there is no peer, and so no link.
func (j *Job) OpenLinks(key proto.JobKey, members []int, cardOf func(peer int) []byte) (links []link.Link, mine []byte, err error) {
	if j.agent == nil {
		return nil, nil, nil
	}
	id := link.Identity{Key: key, Rank: j.Rank, Size: j.Size}
	neighbours := slices.DeleteFunc(slices.Sorted(slices.Values(members)), func(rank int) bool { return j.Hosts[rank] != j.Hosts[j.Rank] })
	_, links, own, err := j.open(id, neighbours, func(peer int) (theirs card, err error) {
		if text := cardOf(peer); text != nil {
			err = json.Unmarshal(text, &theirs)
		}
		return theirs, err
	})
	if err != nil {
		return nil, nil, err
	}
	mine, err = json.Marshal(own)
	return links, mine, err
}

// publishedCards asks the launcher, and keeps the last answer: every link wants a new peer's card in
// turn. The engine serialises their calls.
func (j *Job) publishedCards() cardSource {
	var last card
	lastPeer := -1
	return func(peer int) (card, error) {
		if peer != lastPeer {
			var theirs card
			if err := j.pmi.Get(numbered("rank", peer), &theirs); err != nil {
				return nil, err
			}
			last, lastPeer = theirs, peer
		}
		return last, nil
	}
}

func (j *Job) openMainLinks() (err error) {
	var own card
	j.Crowded, j.Links, own, err = j.open(j.Identity, j.Neighbours(), j.publishedCards())
	if err != nil {
		return err
	}
	return j.pmi.Put(numbered("rank", j.Rank), own)
}

func (j *Job) open(id link.Identity, neighbours []int, cards cardSource) (crowded bool, links []link.Link, own card, err error) {
	granted, files, err := agent.Open.CallFiles(j.agent, agent.Device{ID: uint64(id.Key), Neighbours: len(neighbours)})
	if _, lost := agent.Opened.Call(j.agent, rpc.None{}); err != nil || lost != nil {
		rpc.CloseAll(files)
		return false, nil, nil, cmp.Or(err, lost)
	}
	own = card{}
	var plumber *tcp.Link
	for _, rail := range granted.Rails {
		opened, err := openRail(id, rail, files[:rail.Files], cards, own)
		if files = files[rail.Files:]; err != nil {
			rpc.CloseAll(files)
			return false, nil, nil, errors.Join(err, closeLinks(links))
		}
		if granted.Conduits && len(granted.Rails) == 1 && !j.Encrypted() {
			plumber = openPlumber(id, rail, opened[len(opened)-1].(*udp.Link), cards, own)
		}
		j.tap(opened)
		links = append(links, opened...)
	}
	j.seal(id, links)
	if plumber != nil {
		links = append(links, plumber)
	}
	if len(files) > 0 {
		shared, err := shm.Open(files, id, neighbours)
		if err != nil {
			return false, nil, nil, errors.Join(err, closeLinks(links))
		}
		links = append(links, shared)
	}
	return granted.Crowded, links, own, nil
}

// openRail owns files, and adds the addresses of the links it returns to own.
func openRail(id link.Identity, rail agent.Rail, files []*os.File, cards cardSource, own card) (links []link.Link, err error) {
	fastName, bulkName := numbered("xdp", rail.Number), numbered("udp", rail.Number)
	config := udp.Config{Identity: id, Rail: rail.Number, MTU: rail.MTU, Directory: cards.directory(bulkName)}
	if rail.XDP != nil {
		rail.XDP.MTU = min(rail.XDP.MTU, rail.MTU)
		fast, err := xdp.Open(rail.XDP, files[1:], id, rail.Number, cards.directory(fastName))
		if err != nil {
			return nil, errors.Join(err, files[0].Close())
		}
		links, own[fastName], config.Bell = append(links, fast), fast.Address(), fast.BulkBell()
		config.Copied = fast.BulkCopied
	}
	bulk, err := udp.Open(files[0], config)
	if err != nil {
		return nil, errors.Join(err, closeLinks(links))
	}
	own[bulkName] = bulk.Address()
	return append(links, bulk), nil
}

// openPlumber returns nil if the port is taken. Peers then send everything as datagrams.
func openPlumber(id link.Identity, rail agent.Rail, bulk *udp.Link, cards cardSource, own card) *tcp.Link {
	name := numbered("tcp", rail.Number)
	plumber, err := tcp.Open(tcp.Config{Identity: id, Rail: rail.Number, Local: bulk.Local(), MTU: rail.MTU, Directory: cards.directory(name)})
	if err == nil {
		own[name] = plumber.Address()
	}
	return plumber
}

// closeLinks goes backwards, because a udp link reads memory of the xdp link before it.
func closeLinks(links []link.Link) (err error) {
	for _, l := range slices.Backward(links) {
		err = errors.Join(err, l.Close())
	}
	return err
}
