package engine

import (
	"context"
	"slices"

	"github.com/lanes/lanes/internal/runtime/cache"
)

// abandonedLaunch is a launch whose context was cancelled before its kernel had compiled. It is issued as a writer of
// all its buffers, and is deferred until the compilation shows which are outputs, so that it poisons no shared input.
type abandonedLaunch struct {
	key  cache.Key
	grid Grid
}

// resolveOutputs waits for the program of c, an abandoned launch, and turns the records of its inputs into reads.
// The caller holds the device's mutex.
func (q *Queue) resolveOutputs(c *command) {
	q.runUnlocked(func() {
		c.program, _ = q.device.programs.Acquire(context.Background(), &c.abandoned.key, c.arguments.Bytes, &c.abandoned.grid.Extent) // c has failed already
	})
	c.accesses = c.accesses[:0]
	c.addLaunchAccesses(q.device, &c.abandoned.grid)
	for i, record := range q.accessRecords {
		if record.sequence == c.sequence && !slices.ContainsFunc(c.accesses, func(a access) bool {
			return a.isWrite() && a.allocation == record.allocation && a.interval == record.interval
		}) {
			q.accessRecords[i].isWrite = false
		}
	}
}
