package engine

import (
	"slices"

	"github.com/lanes/lanes/internal/runtime/cache"
	"github.com/lanes/lanes/internal/runtime/driver"
)

// timedLaunch is a launch or a replay between two timed fences, whose duration autotuning has asked for.
type timedLaunch struct {
	sequence   uint64
	start, end driver.Fence
	timer      cache.Timer
}

// submitTimed calls submit, which passes c to the stream, and arranges for timer, unless it is nil, to be called when c has completed.
// A fence that fails only cancels the timing.
func (q *Queue) submitTimed(c *command, timer cache.Timer, submit func() error) error {
	if timer == nil {
		return submit()
	}
	start, timingErr := q.stream.Fence(true)
	err := submit()
	if timingErr != nil {
		timer(0, timingErr)
		return err
	}
	end, timingErr := q.stream.Fence(true)
	if timingErr != nil {
		start.Release()
		timer(0, timingErr)
		return err
	}
	q.device.mutex.Lock()
	defer q.device.mutex.Unlock()
	q.timedLaunches = append(q.timedLaunches, timedLaunch{c.sequence, start, end, timer})
	return err
}

// reportTimedLaunches calls the timers of the completed launches. The caller holds the device's mutex.
func (q *Queue) reportTimedLaunches() {
	q.timedLaunches = slices.DeleteFunc(q.timedLaunches, func(l timedLaunch) bool {
		if l.sequence > q.completedSequence {
			return false
		}
		if q.hasFailedAt(l.sequence) {
			l.timer(0, q.cause)
		} else {
			l.timer(l.end.Since(l.start))
		}
		l.start.Release()
		l.end.Release()
		return true
	})
}
