package mpit

import (
	"errors"
	"fmt"
	"os"

	"github.com/xmpi-go/xmpi/core"
	"github.com/xmpi-go/xmpi/internal/mpi/datatype"
)

// ThresholdsVariable names the environment variable that core.ParseOverrides reads.
const ThresholdsVariable = "XMPI_THRESHOLDS"

// Automatic is the value of a threshold that the costs of the links decide, for each peer.
const Automatic = -1

// ErrUnwritable means that a control variable cannot be written.
var ErrUnwritable = errors.New("xmpi: the variable is read-only")

// ControlVariable is one of this rank's thresholds. Its value is as in XMPI_THRESHOLDS, where zero
// turns a protocol off; or Automatic.
type ControlVariable struct {
	Info
	ReadOnly  bool
	threshold *core.Threshold
}

// ControlVariables lists them all.
var ControlVariables = func() (all []*ControlVariable) {
	for i := range core.Thresholds {
		t := &core.Thresholds[i]
		all = append(all, &ControlVariable{Info{t.Name, t.Description + "; -1 if automatic", thresholds}, t.Fixed, t})
	}
	return all
}()

// Read returns the value. It fails if XMPI_THRESHOLDS is malformed.
func (v *ControlVariable) Read() (int, error) {
	o, err := Overrides()
	switch value := *v.threshold.Of(&o); value {
	case 0:
		return Automatic, err
	case core.None:
		return 0, err
	default:
		return value, err
	}
}

// Write sets the value, for this rank alone and at once. It may come before Init.
func (v *ControlVariable) Write(value int) error {
	if v.ReadOnly {
		return fmt.Errorf("%w: all ranks need the same %s, from %s", ErrUnwritable, v.Name, ThresholdsVariable)
	}
	var o core.Overrides
	if value != Automatic {
		if err := v.threshold.Set(&o, value); err != nil {
			return fmt.Errorf("%w: %w", datatype.ErrArgument, err)
		}
	}
	rank.Lock()
	if rank.written == nil {
		rank.written = map[*core.Threshold]int{}
	}
	rank.written[v.threshold] = *v.threshold.Of(&o)
	rank.Unlock()
	update()
	return nil
}

// Overrides returns the values of the control variables. Once there is an engine, the environment no
// longer counts.
func Overrides() (o core.Overrides, err error) {
	rank.Lock()
	defer rank.Unlock()
	o = rank.initial
	if rank.engine == nil {
		o, err = core.ParseOverrides(os.Getenv(ThresholdsVariable))
		if err != nil {
			return o, fmt.Errorf("xmpi: %s: %w", ThresholdsVariable, err)
		}
	}
	for t, override := range rank.written {
		*t.Of(&o) = override
	}
	return o, nil
}
