package engine

import (
	"context"
	"sync"

	"github.com/lanes/lanes/internal/runtime/driver"
)

// Queue numbers its commands from 1. Each is issued, possibly deferred, then submitted to the stream or skipped, and
// finally marked as completed. If it failed or was skipped, that poisons the bytes that it was to write.
type Queue struct {
	device   *Device
	ctx      context.Context
	released chan struct{} // closed once the queue is closed and all its commands have completed

	fenceMutex sync.Mutex // held while adding a fence, and while closing the stream
	stream     driver.Stream
	isCapture  bool // it was created by Capture, and has no stream

	// The device's mutex guards the rest.

	issuedSequence    uint64 // of the last command that was issued
	submittedSequence uint64 // of the last command that was submitted or skipped
	completedSequence uint64 // of the last command that is known to have completed

	progress     chan struct{} // if not nil, closed when submittedSequence next increases
	isSubmitting bool          // one goroutine, the submitter, is submitting commands
	deferred     []*command

	failedSequence uint64 // the first command that failed or was skipped; 0 if there is none
	failedStep     int    // if that is of kindReplay, the number from 1 of the first command of its segment that failed; 0 for all
	cause          error
	reportedErr    error // the first error that a wait returned, which all later waits return
	isClosed       bool
	recording      *recording // nil except during Capture

	fences        []*fence
	spareFences   []*fence // released ones, for reuse
	guards        []pendingGuard
	accessRecords []accessRecord
	replayRecords []replayRecord
	pendingFrees  []*block // freed, but still in use by this queue
	stagedChunks  []stagedChunk

	programUses   []programUse
	launchSites   []launchSite
	timedLaunches []timedLaunch
}

// NewQueue returns a new queue. If d is closed or cannot create a stream, the queue has failed.
func (d *Device) NewQueue(ctx context.Context) *Queue {
	q := &Queue{device: d, ctx: ctx, released: make(chan struct{})}
	q.fenceMutex.Lock()
	defer q.fenceMutex.Unlock()
	d.mutex.Lock()
	isClosed := d.isClosed
	if isClosed {
		q.isClosed = true
		q.fail(1, errQueueClosed)
	} else {
		d.queues[q] = struct{}{}
	}
	d.mutex.Unlock()
	if isClosed {
		return q
	}
	if stream, err := d.backend.NewStream(ctx); err != nil {
		q.Fail(err)
	} else {
		q.stream = stream
	}
	return q
}

// fail keeps the failure that comes first in the queue's order.
func (q *Queue) fail(sequence uint64, err error) {
	step, err := splitStepError(err)
	if q.failedSequence == 0 || sequence < q.failedSequence || sequence == q.failedSequence && step < q.failedStep {
		q.failedSequence, q.failedStep, q.cause = sequence, step, err
	}
}

func (q *Queue) hasFailedAt(sequence uint64) bool {
	return q.failedSequence != 0 && sequence >= q.failedSequence
}

// Fail makes q skip all commands that are issued from now on, with err as the cause.
func (q *Queue) Fail(err error) {
	q.device.autoCapture.flush()
	q.device.mutex.Lock()
	defer q.device.mutex.Unlock()
	q.fail(q.issuedSequence+1, err)
}

// Wait waits for all commands issued so far, and returns the queue's first error.
func (q *Queue) Wait() error {
	q.device.autoCapture.flush()
	q.device.mutex.Lock()
	last := q.issuedSequence
	q.rejectWait("Queue.Wait")
	q.device.mutex.Unlock()
	return q.waitAndReport(last)
}

// waitAndReport waits for the commands up to sequence, and returns the queue's first error.
func (q *Queue) waitAndReport(sequence uint64) error {
	err := q.waitCompleted(q.ctx, sequence)
	q.device.mutex.Lock()
	defer q.device.mutex.Unlock()
	if err != nil || !q.isClosed && q.ctx.Err() != nil {
		q.fail(max(q.submittedSequence, sequence)+1, context.Cause(q.ctx))
	}
	if q.reportedErr == nil {
		q.reportedErr = q.cause
	}
	return q.reportedErr
}

// ReportedError returns the error that a wait has returned, or nil.
func (q *Queue) ReportedError() error {
	q.device.mutex.Lock()
	defer q.device.mutex.Unlock()
	return q.reportedErr
}

func (q *Queue) isIdle() bool {
	q.device.mutex.Lock()
	defer q.device.mutex.Unlock()
	return q.completedSequence >= q.issuedSequence
}

// Close rejects later commands, waits for the earlier ones, and returns the queue's first error.
func (q *Queue) Close() error {
	q.device.autoCapture.flush()
	q.device.mutex.Lock()
	if q.rejectWait("Queue.Close"); q.recording != nil {
		q.device.mutex.Unlock()
		return q.waitAndReport(0)
	}
	isFirst, last := !q.isClosed, q.issuedSequence
	if isFirst && q.ctx.Err() != nil {
		q.fail(q.submittedSequence+1, context.Cause(q.ctx))
	}
	q.isClosed = true
	q.device.mutex.Unlock()
	err := q.waitAndReport(last)
	if isFirst && q.isIdle() {
		q.releaseStream()
	} else if isFirst {
		go q.releaseStream()
	}
	return err
}

// CloseInBackground closes, without waiting, a queue whose owner is unreachable.
func (q *Queue) CloseInBackground() {
	q.device.autoCapture.flush()
	q.device.mutex.Lock()
	defer q.device.mutex.Unlock()
	if !q.isClosed {
		q.isClosed = true
		go q.releaseStream()
	}
}

// releaseStream waits for all commands, then closes the stream and removes q from its device.
func (q *Queue) releaseStream() {
	q.device.mutex.Lock()
	last := q.issuedSequence
	q.device.mutex.Unlock()
	_ = q.waitCompleted(context.Background(), last) // it fails only if its context is cancelled
	q.fenceMutex.Lock()
	q.device.mutex.Lock()
	if q.stream != nil {
		q.stream.Close()
		q.stream = nil
	}
	q.releasePrograms()
	delete(q.device.queues, q)
	q.device.mutex.Unlock()
	q.fenceMutex.Unlock()
	close(q.released)
}
