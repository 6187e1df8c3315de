package capi

// addCode returns a new code of a class, or a new class if that is negative.
func addCode(class int) int {
	e := &errorCodes
	e.Lock()
	defer e.Unlock()
	code := mpi.ERR_LASTCODE + 1 + len(e.own)
	if last := len(e.removed) - 1; last >= 0 {
		code, e.removed = e.removed[last], e.removed[:last]
	}
	if e.own == nil {
		e.own = map[int]*ownCode{}
	}
	if own := e.own[class]; own != nil {
		own.codes++
	}
	if e.own[code] = (&ownCode{class: class}); class < 0 {
		e.own[code].class = code
		publishLastUsed()
	}
	return code
}

// publishLastUsed updates MPI_LASTUSEDCODE, the largest class. The caller holds the lock.
func publishLastUsed() {
	last := mpi.ERR_LASTCODE
	for _, own := range errorCodes.own {
		last = max(last, own.class)
	}
	if errorCodes.lastUsed.at.valid() {
		errorCodes.lastUsed.set(0, last)
	}
}

// changeCode runs change, under the lock, on a code that the program added.
func changeCode(code int, change func(*ownCode) error) error {
	errorCodes.Lock()
	defer errorCodes.Unlock()
	own := errorCodes.own[code]
	if own == nil {
		return failf(mpi.ERR_ARG, "the program did not add the error code %d", code)
	}
	return change(own)
}

func (*call) AddErrorClass() (int, error) { return addCode(-1), nil }

func (*call) AddErrorCode(class int) (int, error) {
	if _, known := describe(class); known != class || class < 0 {
		return 0, failf(mpi.ERR_ARG, "%d is no error class", class)
	}
	return addCode(class), nil
}

func (*call) AddErrorString(code int, text string) error {
	return changeCode(code, func(own *ownCode) error {
		own.text = text
		return nil
	})
}

func (c *call) RemoveErrorString(code int) error { return c.AddErrorString(code, "") }

func (c *call) RemoveErrorClass(class int) error { return c.RemoveErrorCode(class) }

func (*call) RemoveErrorCode(code int) error {
	return changeCode(code, func(own *ownCode) error {
		if own.codes > 0 || own.text != "" {
			return failf(mpi.ERR_ARG, "%d still has a string or codes", code)
		}
		e := &errorCodes
		delete(e.own, code)
		if e.removed = append(e.removed, code); own.class == code {
			publishLastUsed()
		} else if class := e.own[own.class]; class != nil {
			class.codes--
		}
		return nil
	})
}
