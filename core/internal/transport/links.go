package transport

import (
	"slices"

	"github.com/xmpi-go/xmpi/internal/link"
)

// AddLinks takes over more links. Peers that are connected do not use them.
func (t *Transport) AddLinks(links []link.Link) {
	for _, l := range links {
		t.ports = slices.Insert(t.ports, len(t.ports)-1, newPort(t, l, t.inPlace))
	}
	t.choosePolled()
}

// RemoveLink gives back a link that no peer uses. Its counters go on in Reports.
func (t *Transport) RemoveLink(l link.Link) {
	i := slices.IndexFunc(t.ports, func(p *port) bool { return p.link == l })
	report := t.ports[i].fullReport()
	if same := slices.IndexFunc(t.removed, func(r link.Report) bool { return r.Name == report.Name }); same >= 0 {
		t.removed[same].Add(report)
	} else {
		t.removed = append(t.removed, report)
	}
	t.ports = slices.Delete(t.ports, i, i+1)
	t.choosePolled()
}

func (t *Transport) choosePolled() {
	t.polled = t.ports
	if t.self == nil {
		t.polled = t.ports[:len(t.ports)-1]
	}
}

// Descriptors returns those of all the links.
func (t *Transport) Descriptors() (descriptors []int) {
	for _, p := range t.ports {
		descriptors = append(descriptors, p.link.Descriptors()...)
	}
	return descriptors
}
