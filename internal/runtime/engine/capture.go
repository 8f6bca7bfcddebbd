package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"unsafe"
)

// recording is the state of a queue during Capture. The device's mutex guards it.
type recording struct {
	graph *Graph
	// allocations has, for each buffer that the queue has allocated, the index of the command that initializes it.
	allocations map[*Allocation]int
	slots       []temporarySlot
}

// temporarySlot is a block whose buffers the commands from index end on do not use.
type temporarySlot struct {
	block *block
	end   int
}

// minSharedTemporarySize is the size from which temporaries share memory. Sharing orders their commands, which would slow small ones.
const minSharedTemporarySize = 1 << 20

var errNotReplayed = errors.New("lanes.Alloc was recorded by Device.Capture, and has not been replayed")

// Capture calls record with a queue that records commands, and returns them as a Graph.
func (d *Device) Capture(record func(*Queue)) (_ *Graph, err error) {
	g := newGraph(d)
	q := &Queue{device: d, ctx: context.Background(), isCapture: true, recording: &recording{graph: g, allocations: map[*Allocation]int{}}}
	isComplete := false
	defer func() {
		if !isComplete { // record may have panicked
			_ = q.endCapture() // the error has been returned, if there is a caller for it
			g.Close()
		}
	}()
	record(q)
	if err = q.endCapture(); err == nil {
		err = g.build()
	}
	if isComplete = err == nil; !isComplete {
		return nil, fmt.Errorf("Device.Capture: %w", err)
	}
	return g, nil
}

// record adds c to the graph, or else fails q. The caller holds the device's mutex.
func (q *Queue) record(c *command) {
	switch c.kind {
	case kindStagedUpload, kindUpload:
		c.err = cmp.Or(c.err, c.stack.newUnrecordableError(c.call, "it takes its data from the host now; copy from a lanes.Pinned buffer, or write before each replay"))
	case kindDownload:
		c.err = cmp.Or(c.err, c.stack.newUnrecordableError(c.call, "it waits; copy to a lanes.Pinned buffer, or read after each replay"))
	case kindTimestamp:
		c.err = c.stack.newUnrecordableError(c.call, "an event has one time; mark before and after a replay")
	}
	for _, a := range c.accesses {
		if a.allocation.isFreed.Load() && !c.isReplayed {
			c.err = cmp.Or(c.err, c.newUseAfterFreeError(a))
		}
	}
	if c.err != nil {
		q.fail(1, c.stack.addCaller(c.err))
	}
	if q.cause != nil {
		c.program.Release()
		c.recycle()
		return
	}
	q.recording.graph.addCommand(c)
}

func (s *callStack) newUnrecordableError(call, reason string) error {
	return fmt.Errorf("%s cannot be recorded: %s", cmp.Or(s.findCaller().Callee, call), reason)
}

// rejectWait fails q if it is recording. The caller holds the device's mutex.
func (q *Queue) rejectWait(call string) {
	if q.recording != nil {
		var stack callStack
		stack.capture()
		q.fail(1, stack.addCaller(stack.newUnrecordableError(call, "it waits; call it after a replay")))
	}
}

// IsRecording reports whether q belongs to a Capture that has not returned.
func (q *Queue) IsRecording() bool {
	if !q.isCapture {
		return false
	}
	q.device.mutex.Lock()
	defer q.device.mutex.Unlock()
	return q.recording != nil
}

// recordAllocation notes that the next command initializes a, if q is recording. Until then, a buffer that is to be zeroed is poisoned.
func (q *Queue) recordAllocation(a *Allocation, kind Kind) {
	q.device.mutex.Lock()
	defer q.device.mutex.Unlock()
	if q.recording == nil {
		return
	}
	a.memory = new(*a.memory) // shareTemporary may change it
	q.recording.allocations[a] = len(q.recording.graph.commands)
	if kind == Zeroed {
		q.device.clock++
		a.poison(interval{0, a.length * a.elemSize}, q.device.clock, errNotReplayed)
	}
}

// shareTemporary moves a, which has just been freed, to the block of a temporary that was freed before a was allocated.
// Doing so only now keeps a buffer that outlives the capture from sharing memory.
func (r *recording) shareTemporary(a *Allocation) {
	start, end := r.allocations[a], len(r.graph.commands)
	if _, isRecorded := r.graph.allocations[a]; !isRecorded || a.graphCount > 1 || a.block.size < minSharedTemporarySize || a.block.isPinned ||
		a.isUsedDirectly {
		return
	}
	i := slices.IndexFunc(r.slots, func(s temporarySlot) bool { return s.end <= start && s.block.size >= a.block.size })
	if i < 0 {
		r.slots = append(r.slots, temporarySlot{a.block, end})
		return
	}
	a.device.releaseBlock(a.block)
	r.slots[i].end, a.block, a.sharesBlock = end, r.slots[i].block, true
	written := a.memory.Written
	*a.memory = *a.block.memory
	if a.memory.Written = written; a.whole.Host != nil {
		a.whole.Host = unsafe.Pointer(unsafe.SliceData(a.memory.Host))
		a.part.Host = a.whole.Host
	}
}

// endCapture closes q, and returns its first error.
func (q *Queue) endCapture() error {
	d := q.device
	d.mutex.Lock()
	defer d.mutex.Unlock()
	r := q.recording
	if r == nil {
		return q.cause
	}
	q.recording, q.isClosed = nil, true
	isSeen := map[*Allocation]bool{}
	for _, c := range r.graph.commands {
		for _, access := range c.accesses {
			a := access.allocation
			start, isOwn := r.allocations[a]
			if !isOwn || isSeen[a] || c.kind == kindNoop {
				continue
			}
			isSeen[a] = true
			isInput := access.mode&modeRead != 0 && (!a.isFreed.Load() || a.isUsedDirectly)
			if initializer := findInitializer(r.graph.commands[start:], a); isInput && initializer.kind == kindNoop {
				initializer.accesses = nil // the program writes this Scratch between replays, so its poison must stay
			}
		}
	}
	return q.cause
}

// findInitializer returns the first of commands that accesses a. Another goroutine may have recorded the ones before it.
func findInitializer(commands []*command, a *Allocation) *command {
	return commands[slices.IndexFunc(commands, func(c *command) bool {
		return slices.ContainsFunc(c.accesses, func(other access) bool { return other.allocation == a })
	})]
}
