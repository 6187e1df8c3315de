package transport

import "github.com/xmpi-go/xmpi/core/internal/threshold"

// Retune replaces the overrides of the Config, for all that has yet to leave.
func (t *Transport) Retune(inPlace, bulk int) {
	t.bulk = bulk
	for _, p := range t.ports {
		p.InPlaceFrom = threshold.AtLeast(inPlace, p.link.Traits().InPlaceFrom)
	}
	for p := range t.peers.All() {
		p.rails = nil
		p.groupRails()
	}
}
