package capi

import (
	"math"
	"time"

	"github.com/xmpi-go/xmpi/internal/mpit"
)

// There is one source of events, and every element of one is an MPI_Count.
const eventSource, elementSize = 0, 8

func (*call) TSourceGetNum() (int, error) { return 1, nil }

func (c *call) TSourceGetInfo(source int, name address, nameSize cells, text address, textSize, ordering, ticks, maxTicks, hints cells) error {
	if source != eventSource {
		return code(mpi.T_ERR_INVALID_INDEX)
	}
	c.offerString(name, nameSize, "engine")
	c.offerString(text, textSize, "This rank's engine, on the clock of MPI_Wtime")
	ordering.offer(mpi.T_SOURCE_ORDERED)
	ticks.offer(int(time.Second))
	maxTicks.offer(math.MaxInt64)
	offerInfo(hints)
	return nil
}

func (*call) TSourceGetTimestamp(source int) (int, error) {
	if source != eventSource {
		return 0, code(mpi.T_ERR_INVALID_INDEX)
	}
	return int(mpit.Now()), nil
}

func (*call) TEventGetNum() (int, error) { return len(mpit.Events), nil }

func (*call) TEventGetIndex(name string) (int, error) { return entryNamed(mpit.Events, name) }

func (c *call) TEventGetInfo(index int, name address, nameSize, verbosity, datatypes, displacements, elements, enum, hints cells, text address, textSize, bind cells) error {
	event, err := entryAt(mpit.Events, index)
	if err != nil {
		return err
	}
	c.offerString(name, nameSize, event.Name)
	c.offerString(text, textSize, event.Description)
	verbosity.offer(mpi.T_VERBOSITY_USER_BASIC)
	for i := 0; elements.at.valid() && i < min(elements.get(0), len(event.Elements)); i++ {
		datatypes.from(i).offer(mpi.COUNT) // past NULL, the first few are no addresses either
		displacements.from(i).offer(i * elementSize)
	}
	elements.offer(len(event.Elements))
	enum.offer(firstEnum + index)
	offerInfo(hints)
	bind.offer(mpi.T_BIND_NO_OBJECT)
	return nil
}

// The only enumerations name the elements of each event. firstEnum is the handle of the first event's.
const firstEnum = 1

func enumeratedEvent(enum address) (*mpit.Event, error) {
	if event, err := entryAt(mpit.Events, int(enum)-firstEnum); err == nil {
		return event, nil
	}
	return nil, code(mpi.T_ERR_INVALID_HANDLE)
}

func (c *call) TEnumGetInfo(enum address, items cells, name address, nameSize cells) error {
	event, err := enumeratedEvent(enum)
	if err == nil {
		items.offer(len(event.Elements))
		c.offerString(name, nameSize, event.Name)
	}
	return err
}

func (c *call) TEnumGetItem(enum address, index int, value cells, name address, nameSize cells) error {
	event, err := enumeratedEvent(enum)
	if err != nil {
		return err
	}
	element, err := entryAt(event.Elements, index)
	if err == nil {
		value.offer(index)
		c.offerString(name, nameSize, element.Name)
	}
	return err
}

// eventInstance has a handle while its callback runs.
type eventInstance struct {
	event *mpit.Event
	mpit.EventInstance
}

func (c *call) TEventRead(handle address, index int, into address) error {
	instance, err := toolObject[eventInstance](handle)
	if err != nil {
		return err
	}
	element, err := entryAt(instance.event.Elements, index)
	if err == nil {
		c.store(cells{into, true}, 1, []int{element.Of(&instance.TraceEvent)})
	}
	return err
}

func (c *call) TEventCopy(handle, into address) error {
	instance, err := toolObject[eventInstance](handle)
	if to := (cells{into, true}); err == nil && c.holds(to, 1) {
		for i, element := range instance.event.Elements {
			to.set(i, element.Of(&instance.TraceEvent))
		}
	}
	return err
}

func (*call) TEventGetSource(handle address) (int, error) {
	_, err := toolObject[eventInstance](handle)
	return eventSource, err
}

func (*call) TEventGetTimestamp(handle address) (int, error) {
	instance, err := toolObject[eventInstance](handle)
	if err != nil {
		return 0, err
	}
	return int(instance.Time), nil
}
