package engine

import "context"

// Back-pressure: limits on the incomplete commands of one queue.
const (
	pollInterval = 64      // the stream is polled after this many commands
	streamWindow = 256     // further commands are deferred: a driver whose queue is full blocks, and cannot be cancelled
	queueWindow  = 1 << 14 // a further command blocks its caller
)

// issue adds c to the queue and returns its sequence number. It blocks only beyond queueWindow.
func (q *Queue) issue(c *command) uint64 {
	c.stack.capture()
	if a := &q.device.autoCapture; a.isEnabled.Load() && a.collect(q, c) {
		return 0
	}
	if len(c.crossDeviceOutputs) > 0 && !q.IsRecording() {
		c.poisonCrossDeviceOutputs()
	}
	q.device.mutex.Lock()
	if q.recording != nil {
		q.record(c)
		q.device.mutex.Unlock()
		return 0
	}
	q.register(c)
	return q.dispatchAndUnlock(c)
}

// register numbers c, and finds its dependencies. The caller holds the device's mutex until it has called dispatchAndUnlock.
func (q *Queue) register(c *command) {
	q.issuedSequence++
	q.device.clock++
	c.sequence, c.time = q.issuedSequence, q.device.clock
	q.recordAccesses(c)
	if c.sequence > q.completedSequence+streamWindow {
		c.dependencies = append(c.dependencies, commandID{q, c.sequence - streamWindow + pollInterval})
	}
}

// dispatchAndUnlock submits or defers the commands that have just been registered, and returns the last sequence number.
func (q *Queue) dispatchAndUnlock(commands ...*command) uint64 {
	d, sequence := q.device, q.issuedSequence
	if c := commands[0]; len(commands) == 1 && !q.isSubmitting && len(c.dependencies) == 0 && !c.isBlocking {
		q.isSubmitting = true
		q.submit(c)
		if q.isSubmitting = len(q.deferred) > 0; q.isSubmitting {
			go q.submitDeferred()
		}
		d.mutex.Unlock()
		return sequence
	}
	q.deferred = append(q.deferred, commands...)
	if !q.isSubmitting {
		q.isSubmitting = true
		go q.submitDeferred()
	}
	isWindowFull := sequence > q.completedSequence+queueWindow
	d.mutex.Unlock()
	if isWindowFull {
		_ = q.waitCompleted(q.ctx, sequence-queueWindow/2) // submit fails the queue if the context is cancelled
	}
	return sequence
}

// submitDeferred submits the deferred commands in order, each after its dependencies have completed.
func (q *Queue) submitDeferred() {
	q.device.mutex.Lock()
	defer q.device.mutex.Unlock()
	for len(q.deferred) > 0 {
		c := q.deferred[0]
		if c.abandoned != nil {
			q.resolveOutputs(c)
		}
		for _, dependency := range c.dependencies {
			if !q.hasFailedAt(c.sequence) && dependency.sequence > dependency.queue.completedSequence {
				q.runUnlocked(func() { _ = dependency.queue.waitCompleted(q.ctx, dependency.sequence) }) // submit checks the context
			}
		}
		q.deferred[0], q.deferred = nil, q.deferred[1:] // only now, since getOldestDeferredTime must see c while it waits
		q.submit(c)
	}
	q.isSubmitting = false
}

// runUnlocked calls f without the device's mutex, which the caller holds.
func (q *Queue) runUnlocked(f func()) {
	q.device.mutex.Unlock()
	defer q.device.mutex.Lock()
	f()
}

// submit executes or skips c, and recycles it. The caller holds the device's mutex, and has set isSubmitting.
func (q *Queue) submit(c *command) {
	sequence, err := c.sequence, c.err
	if err == nil && q.ctx.Err() != nil {
		err = context.Cause(q.ctx)
	}
	if err == nil && q.device.hasHadPoison && !q.hasFailedAt(sequence) {
		if err = c.checkInputs(c.time); err == nil {
			c.clearPoison(c.time)
		}
	}
	shouldExecute := err == nil && !q.hasFailedAt(sequence)
	if shouldExecute {
		if c.program != nil {
			q.recordLaunchSite(c)
		} else if c.kind == kindReplay {
			c.completedSequence = q.completedSequence
			c.checkSegmentInputs()
		}
		q.device.mutex.Unlock()
		if c.kind == kindLaunch { // each return after the driver's deep call is mispredicted, so this path has few frames
			err = q.launch(c)
		} else {
			err = q.execute(c)
		}
		q.device.mutex.Lock()
	}
	if shouldExecute && c.program != nil {
		q.retainProgram(c.program, sequence)
	} else {
		c.program.Release()
	}
	if err != nil {
		q.fail(sequence, err)
	}
	if c.kind == kindExternal && q.hasFailedAt(sequence) {
		c.external.OnAbort(q.cause)
	}
	needsFence := c.needsFence(len(q.device.queues))
	c.recycle()
	q.submittedSequence = sequence
	if q.progress != nil {
		close(q.progress)
		q.progress = nil
	}
	switch {
	case q.isClosed:
		q.runUnlocked(q.Poll)
	case sequence%pollInterval == 0:
		// A new fence is seldom done at once, and querying it would cost a third as much as a launch.
		q.runUnlocked(func() { q.queryFences(); q.addFence() })
	case needsFence && !q.hasFailedAt(sequence):
		q.runUnlocked(q.addFence)
	}
}
