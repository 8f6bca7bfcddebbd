package lanes

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"time"

	"github.com/lanes/lanes/internal/runtime/engine"
)

// Queue runs commands in order, like a CUDA stream, and is the unit of failure: its first error is sticky, and its
// later commands are skipped, while other queues continue. Queues are cheap, so create one for each request.
//
// Queues that share a buffer are ordered automatically: readers overlap, and a writer waits. The bytes that a failed
// or skipped command was to write are poisoned: reading them fails any queue, until [Buffer.Write] or
// [Buffer.CopyFrom] overwrites them.
type Queue struct {
	queueHandle
	device *Device
	cache  sync.Map // from a nil *T to the T that Keep returns
}

// queueHandle is unexported, so that only this module can reach the engine's queue.
type queueHandle = engine.QueueHandle

func (q *Queue) core() *engine.Queue { return engine.GetQueue(q) }

// Queue returns a new queue on d. Once ctx is cancelled, the queue has failed, and its waits return at once.
// A running kernel stops in its next long loop, and holds its buffers until then.
func (d *Device) Queue(ctx context.Context) *Queue {
	if ctx == nil {
		panic("Device.Queue: ctx is nil; pass context.Background()")
	}
	q := &Queue{queueHandle: engine.NewQueueHandle(d.core.NewQueue(ctx)), device: d}
	runtime.AddCleanup(q, (*engine.Queue).CloseInBackground, q.core())
	return q
}

// Launch queues a run of k over r. The first launch of a kernel compiles it; later launches return at once
// while it is in the device's cache.
func (q *Queue) Launch(r Range, k Kernel) {
	var grid engine.Grid
	r.fillGrid(&grid)
	q.core().Launch(&grid, k)
	runtime.KeepAlive(q)
}

// Wait waits for the commands queued so far, and returns the queue's first error.
func (q *Queue) Wait() error { return q.core().Wait() }

// Err returns the error that a wait on q has already returned, or nil. It does not wait.
func (q *Queue) Err() error { return q.core().ReportedError() }

// Close waits for the commands queued so far, and returns the queue's first error. Later commands fail with [ErrClosed].
// The buffers that q allocated stay usable, except for the values of [Queue.Keep].
func (q *Queue) Close() error {
	defer q.freeCachedValues()
	return q.core().Close()
}

func (q *Queue) freeCachedValues() {
	for _, value := range q.cache.Range {
		value.(interface{ Free() }).Free()
	}
}

// Keep returns the one value of type T that q caches. The first call creates it with build, and [Queue.Close] frees it.
// It is for libraries that reuse the same memory in many calls.
func (q *Queue) Keep[T interface{ Free() }](build func() T) T {
	key := (*T)(nil)
	value, found := q.cache.Load(key)
	if !found {
		built := build()
		if value, found = q.cache.LoadOrStore(key, built); found {
			built.Free()
		}
	}
	return value.(T)
}

// Fail makes err the queue's error, unless an earlier command fails. It is for library functions that queue commands,
// and so have no error to return. A nil err does nothing.
func (q *Queue) Fail(err error) {
	if err != nil {
		q.core().Fail(err)
	}
}

// Device returns the device that q runs on.
func (q *Queue) Device() *Device { return q.device }

// Event is a timestamp in a queue, like a CUDA event. [Queue.Mark] records one.
type Event struct{ core *engine.Event }

// Mark returns an event for the time at which the commands queued so far complete.
func (q *Queue) Mark() *Event {
	defer runtime.KeepAlive(q)
	return &Event{q.core().RecordEvent()}
}

// Since waits for e and start, which must be on the same device, and returns the time from start to e by the device's clock.
func (e *Event) Since(start *Event) (time.Duration, error) {
	if start == nil || start.core == nil {
		return 0, errors.New("Event.Since: start is nil or zero; create it with Queue.Mark")
	}
	return e.core.Since(start.core)
}
