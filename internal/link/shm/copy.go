package shm

func (s *slot) publish(line *[cacheLine - 4]byte, stamp uint32) {
	s.inline = *line
	s.stamp.Store(stamp)
}

func copyIn(to, from []byte) { copy(to, from) }
