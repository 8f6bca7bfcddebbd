package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// accessMode is a set of flags.
type accessMode uint8

const (
	modeRead accessMode = 1 << iota
	modeWrite
	modeOverwrite // with modeWrite: every byte is written, which clears its poison
)

// interval is a half-open range of bytes.
type interval struct{ from, to int }

func (i interval) overlaps(j interval) bool { return i.from < j.to && j.from < i.to }

// join returns the smallest interval that contains i and j.
func (i interval) join(j interval) interval {
	switch {
	case j.from == j.to:
		return i
	case i.from == i.to:
		return j
	}
	return interval{min(i.from, j.from), max(i.to, j.to)}
}

// access is a command's read or write of a range of an allocation.
type access struct {
	allocation *Allocation
	interval
	mode accessMode
	name string // the parameter or the field path, for errors
}

func (a access) isWrite() bool { return a.mode&modeWrite != 0 }

// blockUse summarizes the incomplete reads, or the incomplete writes, of a block by one queue.
type blockUse struct {
	commandID // the last of them
	interval  // the smallest that contains them all
	isWrite   bool
}

// accessRecord keeps an allocation alive until the command that accesses it has completed.
type accessRecord struct {
	allocation *Allocation
	interval
	sequence, time uint64
	isWrite        bool
}

// appendElement lengthens *s by one element, and returns it for the caller to set every field.
// On the path of a launch, that saves building the element on the stack and copying it.
func appendElement[T any](s *[]T) *T {
	length := len(*s)
	if length == cap(*s) {
		*s = append(*s, *new(T))
	}
	*s = (*s)[:length+1]
	return &(*s)[length]
}

var errQueueClosed = fmt.Errorf("the queue or its device is %w", ErrClosed)

// recordAccesses records the accesses of c, and adds as dependencies the conflicting commands of other queues
// (read-after-write, write-after-read and write-after-write hazards). If c is invalid, it fails the queue.
func (q *Queue) recordAccesses(c *command) {
	if q.isClosed {
		c.err = cmp.Or(c.err, errQueueClosed)
	}
	if c.kind == kindReplay {
		q.recordReplay(c)
	}
	hasUninitialized := false
	for i := range c.accesses {
		a := &c.accesses[i]
		allocation, isWrite := a.allocation, a.mode&modeWrite != 0
		if allocation.isFreed.Load() && !c.isReplayed {
			c.err = cmp.Or(c.err, c.newUseAfterFreeError(*a))
			continue
		}
		if allocation.graphCount > 0 {
			allocation.isUsedDirectly = true
			q.addReplayDependencies(c, *a)
		}
		if allocation.isUninitialized {
			allocation.isUninitialized, hasUninitialized = !isWrite, true
		}
		r := appendElement(&q.accessRecords)
		r.allocation, r.interval, r.sequence, r.time, r.isWrite = allocation, a.interval, c.sequence, c.time, isWrite
		q.recordBlockUse(c, allocation.block, a.interval, isWrite)
	}
	if c.err == nil && hasUninitialized {
		c.err = c.checkInitialized()
	} else if c.err != nil && c.abandoned == nil { // a cancellation's cause is returned as it is
		c.err = c.stack.addCaller(c.err)
	}
	if c.err != nil {
		q.fail(c.sequence, c.err)
	}
}

// recordBlockUse adds an access of c to the uses of b, and makes c wait for the conflicting uses of other queues.
func (q *Queue) recordBlockUse(c *command, b *block, bytes interval, isWrite bool) {
	isMerged := false
	for i := range b.uses {
		use := &b.uses[i]
		if b.isPinned && use.queue == q && use.isWrite && use.sequence < c.sequence && q.GetTarget().UploadsPinnedMemory {
			c.dependencies = append(c.dependencies, use.commandID)
		}
		switch {
		case use.queue == q && use.isWrite == isWrite:
			use.sequence, use.from, use.to, isMerged = c.sequence, min(use.from, bytes.from), max(use.to, bytes.to), true
		case use.queue != q && (use.isWrite || isWrite) && use.overlaps(bytes):
			c.dependencies = append(c.dependencies, use.commandID)
		}
	}
	if !isMerged {
		b.uses = append(b.uses, blockUse{commandID{q, c.sequence}, bytes, isWrite})
	}
}

// completeAccesses is the part of markCompleted for q.accessRecords, which are in the order of their commands.
func (q *Queue) completeAccesses() {
	count := 0
	for ; count < len(q.accessRecords) && q.accessRecords[count].sequence <= q.completedSequence; count++ {
		r := &q.accessRecords[count]
		for b, i := r.allocation.block, 0; i < len(b.uses); i++ {
			if b.uses[i].queue == q && b.uses[i].sequence <= q.completedSequence {
				b.uses = slices.Delete(b.uses, i, i+1)
				i--
			}
		}
		if r.isWrite && q.hasFailedAt(r.sequence) {
			r.allocation.poison(r.interval, r.time, q.cause)
		}
	}
	q.accessRecords = slices.Delete(q.accessRecords, 0, count)
}

func (c *command) newUseAfterFreeError(a access) error {
	message := c.describeAccess(a) + " used after Free"
	if free := a.allocation.freeStack.findCaller(); free.File != "" {
		message += fmt.Sprintf(" (freed at %s:%d)", free.File, free.Line)
	}
	return errors.New(message)
}
