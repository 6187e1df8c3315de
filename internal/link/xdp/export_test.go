package xdp

// SendInPlace makes a link in copy mode build the descriptors that a zero-copy one does.
func (l *Link) SendInPlace() { l.inPlace = true }
