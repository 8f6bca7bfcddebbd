package engine

import (
	"errors"
	"slices"
	"sort"

	"github.com/lanes/lanes/internal/runtime/driver"
)

// A command of kindReplay records nothing for each block, so that its cost hardly depends on their number.
// Commands find the replays that they conflict with in Device.segmentUses instead.

// segmentUse summarizes the incomplete replays of a segment by one queue.
type segmentUse struct {
	commandID // the last of them
	segment   *segment
}

// replayRecord is an incomplete command of kindReplay.
type replayRecord struct {
	segment        *segment
	sequence, time uint64
}

// recordReplay is recordAccesses for c, of kindReplay.
func (q *Queue) recordReplay(c *command) {
	d, s := q.device, c.segment
	s.graph.useCount++
	q.replayRecords = append(q.replayRecords, replayRecord{s, c.sequence, c.time})
	for i := 0; i < len(s.blocks) && len(d.queues) > 1; i++ {
		for _, other := range s.blocks[i].block.uses {
			if other.queue != q && s.blocks[i].conflictsWith(other.interval, other.isWrite) {
				c.dependencies = append(c.dependencies, other.commandID)
			}
		}
	}
	isMerged := false
	for i, other := range d.segmentUses {
		switch {
		case other.queue == q && other.segment == s:
			d.segmentUses[i].sequence, isMerged = c.sequence, true
		case other.queue != q && s.conflictsWith(other.segment):
			c.dependencies = append(c.dependencies, other.commandID)
		}
	}
	if !isMerged {
		d.segmentUses = append(d.segmentUses, segmentUse{commandID{q, c.sequence}, s})
	}
	c.checkSegmentInitialized()
}

// addReplayDependencies makes c, which makes the access a, wait for the conflicting replays of other queues.
func (q *Queue) addReplayDependencies(c *command, a access) {
	for _, other := range q.device.segmentUses {
		if other.queue != q && other.segment.findBlock(a.allocation.block).conflictsWith(a.interval, a.isWrite()) {
			c.dependencies = append(c.dependencies, other.commandID)
		}
	}
}

// findReplay returns the segment of the incomplete command with this sequence number, or nil if it is of another kind.
func (q *Queue) findReplay(sequence uint64) *segment {
	i := sort.Search(len(q.replayRecords), func(i int) bool { return q.replayRecords[i].sequence >= sequence })
	if i == len(q.replayRecords) || q.replayRecords[i].sequence != sequence {
		return nil
	}
	return q.replayRecords[i].segment
}

// completeReplays is the part of markCompleted for the commands of kindReplay.
func (q *Queue) completeReplays() {
	count := sort.Search(len(q.replayRecords), func(i int) bool { return q.replayRecords[i].sequence > q.completedSequence })
	if count == 0 {
		return
	}
	q.device.segmentUses = slices.DeleteFunc(q.device.segmentUses, func(u segmentUse) bool { return u.queue == q && u.sequence <= q.completedSequence })
	for _, r := range q.replayRecords[:count] {
		if q.hasFailedAt(r.sequence) {
			q.poisonReplay(r)
		}
		r.segment.graph.endUse()
	}
	q.replayRecords = slices.Delete(q.replayRecords, 0, count)
}

// poisonReplay poisons the outputs of the failed and the skipped commands of r.
func (q *Queue) poisonReplay(r replayRecord) {
	skipped := r.segment.commands
	if r.sequence == q.failedSequence {
		skipped = skipped[max(q.failedStep-1, 0):]
	}
	for _, c := range skipped {
		for _, a := range c.accesses {
			if a.isWrite() {
				a.allocation.poison(a.interval, r.time, q.cause)
			}
		}
	}
}

// translateStepError is translateError for a replay.
func (q *Queue) translateStepError(sequence uint64, failure *driver.StepError) error {
	s := q.findReplay(sequence)
	if s == nil { // markCompleted has translated it
		return &driver.StepError{Step: q.failedStep, Err: q.cause}
	}
	if fault, isFault := errors.AsType[*driver.Fault](failure.Err); isFault {
		return &driver.StepError{Step: failure.Step, Err: q.device.newFault(fault, s.commands[failure.Step-1].stack.findCaller())}
	}
	return failure
}

// retainFailedReplay keeps the programs of the command with this sequence number, if it is of kindReplay, as releasePrograms does.
func (q *Queue) retainFailedReplay(sequence uint64) {
	s := q.findReplay(sequence)
	if s == nil {
		return
	}
	programs := slices.Clone(s.programs)
	for _, c := range s.commands {
		programs = append(programs, c.program)
	}
	for _, p := range programs {
		if p != nil {
			p.Retain()
			q.programUses = append(q.programUses, programUse{p, sequence})
		}
	}
}
