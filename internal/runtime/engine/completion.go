package engine

import (
	"context"
	"errors"
	"slices"
	"sort"

	"github.com/lanes/lanes/internal/runtime/driver"
)

// fence covers a queue's commands up to sequence.
type fence struct {
	driver.Fence
	sequence       uint64
	referenceCount int // Queue.fences, and each waiting goroutine
}

func (q *Queue) removeReference(f *fence) {
	if f.referenceCount--; f.referenceCount == 0 {
		f.Release()
		q.spareFences = append(q.spareFences, f)
	}
}

// addFence ensures that each submitted command is completed or covered by a fence.
func (q *Queue) addFence() {
	q.fenceMutex.Lock()
	defer q.fenceMutex.Unlock()
	q.device.mutex.Lock()
	defer q.device.mutex.Unlock()
	sequence := q.submittedSequence
	if sequence <= q.completedSequence || len(q.fences) > 0 && q.fences[len(q.fences)-1].sequence >= sequence {
		return
	}
	if q.stream == nil {
		q.markCompleted(sequence, nil)
		return
	}
	var recorded driver.Fence
	var err error
	q.runUnlocked(func() { recorded, err = q.stream.Fence(false) })
	if err != nil {
		q.markCompleted(sequence, err)
		return
	}
	if len(q.spareFences) == 0 {
		q.spareFences = append(q.spareFences, new(fence))
	}
	last := len(q.spareFences) - 1
	*q.spareFences[last] = fence{q.attachGuards(recorded, sequence), sequence, 1}
	q.fences, q.spareFences = append(q.fences, q.spareFences[last]), q.spareFences[:last]
}

// waitCompleted returns once the commands up to sequence have completed, or with the cause once ctx is cancelled.
func (q *Queue) waitCompleted(ctx context.Context, sequence uint64) (err error) {
	q.device.mutex.Lock()
	defer q.device.mutex.Unlock()
	for q.completedSequence < sequence && err == nil {
		i := sort.Search(len(q.fences), func(i int) bool { return q.fences[i].sequence >= sequence })
		switch {
		case i < len(q.fences):
			err = q.waitFence(ctx, q.fences[i])
		case q.submittedSequence >= sequence:
			q.runUnlocked(q.addFence)
		default:
			if q.progress == nil {
				q.progress = make(chan struct{})
			}
			progress := q.progress
			q.runUnlocked(func() {
				select {
				case <-progress:
				case <-ctx.Done():
					err = context.Cause(ctx)
				}
			})
		}
	}
	return err
}

func (q *Queue) waitFence(ctx context.Context, f *fence) (err error) {
	f.referenceCount++
	defer q.removeReference(f)
	q.runUnlocked(func() { err = f.Wait(ctx) })
	if err != nil && ctx.Err() != nil && errors.Is(err, context.Cause(ctx)) {
		return err
	}
	q.markCompleted(f.sequence, err)
	return nil
}

// synchronizeStream waits for everything that has been submitted to the stream. It is for the submitter, during execute.
func (q *Queue) synchronizeStream() error {
	f, err := q.stream.Fence(false)
	if err != nil {
		return err
	}
	defer f.Release()
	return f.Wait(q.ctx)
}

// Poll marks the commands whose fences are done as completed, without waiting.
func (q *Queue) Poll() {
	q.addFence()
	q.queryFences()
}

// queryFences marks the commands whose existing fences are done as completed.
func (q *Queue) queryFences() {
	q.device.mutex.Lock()
	defer q.device.mutex.Unlock()
	var failure error
	isPending := func(i int) bool {
		done, err := q.fences[i].Done()
		if err != nil {
			failure = err
		}
		return !done
	}
	doneCount := len(q.fences)
	if doneCount > 0 && isPending(doneCount-1) { // a query is slow, and while the host is the bottleneck all are done
		doneCount = sort.Search(doneCount-1, isPending)
	}
	if doneCount > 0 {
		q.markCompleted(q.fences[doneCount-1].sequence, failure)
	}
}

// markCompleted records that the commands up to sequence have completed: it poisons the outputs of the failed ones, and
// releases their resources. If streamErr is set, all that were incomplete have failed.
func (q *Queue) markCompleted(sequence uint64, streamErr error) {
	if sequence <= q.completedSequence {
		return
	}
	q.recordStreamFailure(sequence, streamErr)
	q.completedSequence = sequence
	q.launchSites = slices.Delete(q.launchSites, 0, q.findLaunchSite(sequence+1))
	q.completeAccesses()
	q.completeReplays()
	q.fences = slices.DeleteFunc(q.fences, func(f *fence) bool {
		if f.sequence <= sequence {
			q.removeReference(f)
		}
		return f.sequence <= sequence
	})
	q.releaseChunks()
	q.releasePendingFrees()
	q.releasePrograms()
	q.reportTimedLaunches()
}

func (q *Queue) recordStreamFailure(doneSequence uint64, streamErr error) {
	if q.stream != nil {
		if sequence, err := q.stream.Failure(doneSequence); err != nil {
			q.retainFailedReplay(sequence)
			q.fail(sequence, q.translateError(sequence, err))
		}
	}
	if streamErr != nil {
		q.fail(q.completedSequence+1, streamErr)
	}
}
