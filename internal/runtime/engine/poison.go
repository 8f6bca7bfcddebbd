package engine

import (
	"fmt"
	"math"
)

// poisonError is the error of a read of bytes that a failed or skipped command was to write.
type poisonError struct {
	input string // the caller, the call and the access
	cause error
}

func (c *command) newPoisonError(input access, cause error) error {
	description := c.describeAccess(input)
	return &poisonError{c.stack.formatPrefix(description) + description, cause}
}

func (e *poisonError) Error() string {
	return fmt.Sprintf("%s poisoned by a failed or skipped command: %v", e.input, e.cause)
}

func (e *poisonError) Unwrap() error { return e.cause }

// getRootCause keeps the error chain from growing when poison spreads from queue to queue.
func getRootCause(err error) error {
	if poisoned, ok := err.(*poisonError); ok { //nolint:errorlint // a caller's wrapper around it must be kept
		return poisoned.cause
	}
	return err
}

// poisonedRange is bytes that a failed or skipped command was to write. It affects the commands issued after time.
type poisonedRange struct {
	interval
	time  uint64
	cause error
}

// poisonSet is the poisoned bytes of an allocation.
type poisonSet struct {
	// committed is an interval map: disjoint ranges, keyed by their ends. They precede every unsubmitted command.
	committed rangeMap
	// pending has the ranges that an unsubmitted command may precede, since a skipped command waits for no other queue.
	pending []poisonedRange
}

// add inserts r. No unsubmitted command on the allocation was issued before oldestTime.
func (s *poisonSet) add(r poisonedRange, oldestTime uint64) {
	s.pending = append(s.pending, r)
	s.commit(oldestTime)
}

func (s *poisonSet) commit(oldestTime uint64) {
	for ; len(s.pending) > 0 && s.pending[0].time < oldestTime; s.pending = s.pending[1:] {
		r := s.pending[0]
		s.removeCommitted(r.interval)
		s.committed.Set(r.to, r)
	}
	if len(s.pending) == 0 {
		s.pending = nil
	}
}

// findCommitted returns the lowest committed range that overlaps bytes.
func (s *poisonSet) findCommitted(bytes interval) (r poisonedRange, found bool) {
	r, found = s.committed.findFirst(bytes.from + 1)
	return r, found && r.overlaps(bytes)
}

func (s *poisonSet) removeCommitted(bytes interval) {
	for r, found := s.findCommitted(bytes); found; r, found = s.findCommitted(bytes) {
		s.committed.Delete(r.to)
		for _, rest := range r.appendDifference(nil, bytes) {
			s.committed.Set(rest.to, rest)
		}
	}
}

// appendDifference appends the parts of r that lie outside bytes, which it overlaps.
func (r poisonedRange) appendDifference(ranges []poisonedRange, bytes interval) []poisonedRange {
	for _, rest := range [...]interval{{r.from, bytes.from}, {bytes.to, r.to}} {
		if rest.from < rest.to {
			ranges = append(ranges, poisonedRange{rest, r.time, r.cause})
		}
	}
	return ranges
}

// findCause returns why a command issued at time cannot read bytes, or nil.
func (s *poisonSet) findCause(bytes interval, time uint64) error {
	if r, found := s.findCommitted(bytes); found {
		return r.cause
	}
	for _, r := range s.pending {
		if r.time < time && r.overlaps(bytes) {
			return r.cause
		}
	}
	return nil
}

// remove clears the poison of bytes that a command issued at time overwrites.
func (s *poisonSet) remove(bytes interval, time uint64) {
	s.removeCommitted(bytes)
	var remaining []poisonedRange
	for _, r := range s.pending {
		if r.time < time && r.overlaps(bytes) {
			remaining = r.appendDifference(remaining, bytes)
		} else {
			remaining = append(remaining, r)
		}
	}
	s.pending = remaining
}

// poison fails the reads of bytes that are issued after time. The caller holds the mutex of a's device.
func (a *Allocation) poison(bytes interval, time uint64, cause error) {
	if a.device.hasHadPoison = true; a.poisoned == nil {
		a.poisoned = &poisonSet{committed: newRangeMap()}
	}
	a.poisoned.add(poisonedRange{bytes, time, getRootCause(cause)}, a.getOldestDeferredTime())
}

// getOldestDeferredTime returns a lower bound on the issue times of the deferred commands that use a.
func (a *Allocation) getOldestDeferredTime() uint64 {
	oldest := uint64(math.MaxUint64)
	include := func(last commandID) {
		if q := last.queue; len(q.deferred) > 0 && q.deferred[0].sequence <= last.sequence {
			oldest = min(oldest, q.deferred[0].time)
		}
	}
	for _, u := range a.block.uses {
		include(u.commandID)
	}
	for _, u := range a.device.segmentUses {
		if u.segment.findBlock(a.block).block != nil {
			include(u.commandID)
		}
	}
	return oldest
}

// poisonCrossDeviceOutputs poisons the outputs of c that belong to other devices. The caller holds no mutex.
func (c *command) poisonCrossDeviceOutputs() {
	for _, output := range c.crossDeviceOutputs {
		d := output.allocation.device
		d.mutex.Lock()
		d.clock++
		output.allocation.poison(output.interval, d.clock, c.err)
		d.mutex.Unlock()
	}
}

// checkInputs returns an error if c, issued at time, reads poisoned bytes.
func (c *command) checkInputs(time uint64) error {
	for _, input := range c.accesses {
		if a := input.allocation; a.poisoned != nil && input.mode&modeRead != 0 && input.from < input.to {
			a.poisoned.commit(min(a.getOldestDeferredTime(), time))
			if cause := a.poisoned.findCause(input.interval, time); cause != nil {
				return c.newPoisonError(input, cause)
			}
		}
	}
	return nil
}

// checkInitialized returns an error if c reads a Scratch buffer whose queue failed before any write to it was issued.
// That covers a writer that the engine never sees, such as a caller of Queue.Fail or a closure.
func (c *command) checkInitialized() error {
	for _, input := range c.accesses {
		if a := input.allocation; a.isUninitialized && input.from < input.to && a.creator.cause != nil {
			return c.newPoisonError(input, getRootCause(a.creator.cause))
		}
	}
	return nil
}

// clearPoison clears the poison of the bytes that c, issued at time, overwrites.
func (c *command) clearPoison(time uint64) {
	for _, output := range c.accesses {
		if a := output.allocation; a.poisoned != nil && output.mode&modeOverwrite != 0 {
			if a.poisoned.remove(output.interval, time); a.poisoned.committed.Len() == 0 && len(a.poisoned.pending) == 0 {
				a.poisoned = nil
			}
		}
	}
}
