package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lanes/lanes/internal/runtime/cache"
	"github.com/lanes/lanes/internal/runtime/driver"
)

// Replay issues the steps of g, with no command of any queue between them.
func (q *Queue) Replay(g *Graph) {
	if !g.isAutomatic {
		q.device.autoCapture.flush()
	}
	steps, timer, err := q.beginReplay(g)
	if err != nil {
		q.rejectReplay(g, err)
		return
	}
	var storage [1]*command
	commands := storage[:0]
	for _, step := range steps {
		c := step.instantiate()
		if commands, c.timer = append(commands, c), timer; c.kind == kindExternal && !q.IsRecording() {
			c.external, c.isBlocking = c.source.NewCommand()
		}
	}
	for _, p := range g.guarded {
		if err := p.CheckGuards(); err != nil && len(commands) > 0 {
			commands[0].err = fmt.Errorf("Queue.Replay: launching %s: %w", p.Name, err)
			commands[0].stack.capture()
		}
	}
	q.issueReplay(g, commands)
}

// beginReplay begins a use of g, and returns the results of selectSteps.
func (q *Queue) beginReplay(g *Graph) (steps []*command, timer cache.Timer, _ error) {
	d := g.device
	d.mutex.Lock()
	defer d.mutex.Unlock()
	switch {
	case q.device != d:
		return nil, nil, fmt.Errorf("g was captured on one Device (%s) and is replayed on another (%s)", d.Info.Name, q.device.Info.Name)
	case d.isClosed:
		return nil, nil, errQueueClosed
	case g.isClosed:
		return nil, nil, fmt.Errorf("g is %w", ErrClosed)
	}
	if g.useCount++; q.isCapture {
		return g.commands, nil, nil
	}
	steps, timer = g.selectSteps()
	return steps, timer, nil
}

// issueReplay issues commands at once, and ends the use of g that beginReplay began.
func (q *Queue) issueReplay(g *Graph, commands []*command) {
	g.device.mutex.Lock()
	for _, c := range commands {
		if q.recording != nil {
			q.record(c)
		} else {
			q.register(c)
		}
	}
	if g.endUse(); len(commands) == 0 || q.recording != nil {
		g.device.mutex.Unlock()
		return
	}
	q.dispatchAndUnlock(commands...)
}

// rejectReplay fails q with err, and poisons the outputs of g, which may belong to another device.
func (q *Queue) rejectReplay(g *Graph, err error) {
	c := newCommand("Queue.Replay")
	c.err = fmt.Errorf("Queue.Replay: %w", err)
	for written := range g.outputs {
		if a := written.allocation.Value(); a != nil {
			c.crossDeviceOutputs = append(c.crossDeviceOutputs, access{allocation: a, interval: written.interval})
		}
	}
	q.issue(c)
}

// instantiate returns a copy of c, a step of a graph, to be issued. It keeps the call stack of the recorded call.
func (c *command) instantiate() *command {
	clone := newCommand(c.call)
	clone.kind, clone.isReplayed, clone.segment = c.kind, true, c.segment
	if c.kind == kindReplay {
		clone.stack.capture()
		return clone
	}
	clone.isBlocking, clone.dst, clone.src, clone.source, clone.stack = c.isBlocking, c.dst, c.src, c.source, c.stack
	clone.accesses = append(clone.accesses, c.accesses...)
	if clone.program = c.program; c.program != nil {
		c.program.Retain()
		clone.arguments.Layout, clone.arguments.Bytes = c.arguments.Layout, append(clone.arguments.Bytes, c.arguments.Bytes...)
		buffers := clone.launch.Buffers
		buffers = append(buffers, c.launch.Buffers...)
		clone.launch = c.launch
		clone.launch.Buffers, clone.launch.Arguments = buffers, clone.arguments.Bytes
	}
	return clone
}

// executeReplay passes c, of kindReplay, to the stream. If a command of the segment cannot run, it passes the earlier ones
// singly, and returns that command's error.
func (q *Queue) executeReplay(c *command) error {
	if c.invalidStep == nil {
		return q.submitTimed(c, c.timer, func() error { return c.segment.native.Replay(q.stream, c.sequence, c.completedSequence) })
	}
	for i, recorded := range c.segment.commands[:c.invalidStep.Step-1] {
		var err error
		if recorded.kind == kindLaunch {
			err = q.stream.Launch(c.sequence, recorded.completeLaunch(recorded.program, i+1))
		} else if recorded.kind != kindNoop {
			single := recorded.instantiate()
			single.sequence = c.sequence
			err = q.execute(single)
			single.recycle()
		}
		if err != nil {
			return err
		}
	}
	return c.invalidStep
}

// splitStepError returns the fields of a *driver.StepError, or else 0 and err.
func splitStepError(err error) (step int, _ error) {
	if failure, isStep := errors.AsType[*driver.StepError](err); isStep {
		return failure.Step, failure.Err
	}
	return 0, err
}

// checkSegment calls check with each command of c's segment, up to the first that is invalid, and sets c.invalidStep to that.
func (c *command) checkSegment(check func(recorded *command) error) {
	for i, recorded := range c.segment.commands {
		if c.invalidStep != nil && c.invalidStep.Step == i+1 {
			return
		}
		if err := check(recorded); err != nil {
			c.invalidStep = &driver.StepError{Step: i + 1, Err: err}
			return
		}
	}
}

// checkSegmentInitialized is checkInitialized for c, of kindReplay, and marks its outputs as initialized.
func (c *command) checkSegmentInitialized() {
	s := c.segment
	if s.uninitialized = slices.DeleteFunc(s.uninitialized, func(a *Allocation) bool { return !a.isUninitialized }); len(s.uninitialized) > 0 {
		c.checkSegment(func(recorded *command) error {
			for _, a := range recorded.accesses {
				a.allocation.isUninitialized = a.allocation.isUninitialized && !a.isWrite()
			}
			return recorded.checkInitialized()
		})
	}
}

// checkSegmentInputs is checkInputs and clearPoison for c, of kindReplay.
func (c *command) checkSegmentInputs() {
	if c.segment.graph.device.hasHadPoison && slices.ContainsFunc(c.segment.allocations, func(a *Allocation) bool { return a.poisoned != nil }) {
		c.checkSegment(func(recorded *command) error {
			err := recorded.checkInputs(c.time)
			if err == nil {
				recorded.clearPoison(c.time)
			}
			return err
		})
	}
}
