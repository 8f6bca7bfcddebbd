package conformance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/lanes/lanes"
)

// loopKind selects a loop of selectedLoop. None but noLoop ends within a test's timeout.
type loopKind uint32

const (
	noLoop loopKind = iota
	emptyLoop
	countedLoop
	loopNest
)

// selectedLoop runs the loop that the only element of kind selects, and then sets output to 7.
type selectedLoop struct {
	output words
	kind   lanes.Buffer[loopKind]
}

func (k selectedLoop) Run(t lanes.Thread) {
	state := uint32(7)
	switch k.kind.At(t, 0) {
	case emptyLoop:
		for { //nolint:staticcheck,revive // cancellation must stop it
		}
	case countedLoop:
		for i := range 1 << 62 {
			state = state*state + uint32(i)
		}
	case loopNest: // each loop is short by itself
		for a := range 1000 {
			for b := range 1000 {
				for c := range 1000 {
					for d := range 1000 {
						state = state*state + uint32(a^b^c^d)
					}
				}
			}
		}
	}
	k.output.In(t)[t.Index()] = state
}

// findMaxStoppableLoop returns the last kind of loop that cancellation stops on e's device. It stops each earlier kind too.
func (e *env) findMaxStoppableLoop() (loopKind, error) {
	switch {
	case e.info.Kind == "go":
		return noLoop, nil
	case e.info.Kind != "opencl":
		return loopNest, nil
	case e.info.Host: // a loop whose bounds are known at the launch has no poll, so that the runtime can vectorize it
		return emptyLoop, nil
	}
	// OpenCL does not require a runtime to show the flag to a running kernel, so cancel a loop that ends by itself.
	output, zero := lanes.Alloc[uint32](e.Queue, 1), lanes.Alloc[uint32](e.Queue, 1)
	defer freeAll(output, zero)
	const iterationCount = 1 << 25 // over 100 ms, at six dependent instructions each
	if err := e.cancelAfter(20*time.Millisecond, func(q *lanes.Queue) { q.Launch(lanes.Over(1), delayedStep{output, zero, zero, 0, iterationCount}) }); err != nil {
		return noLoop, err
	}
	if e.expectError("poisoned by", func(e *env) error { return output.ReadInto(e.Queue, []uint32{0}) }) != nil {
		return noLoop, nil
	}
	return loopNest, nil
}

// checkCancellation cancels a queue during each kind of loop. The launch before the loop must keep its result, and the outputs
// of the loop, of an independent launch after it and of a copy must be poisoned. The same commands must then run to completion.
func checkCancellation(e *env, isReplayed bool) error {
	maxLoop, err := e.findMaxStoppableLoop()
	if maxLoop == noLoop {
		return cmp.Or[error](err, skipError("cancellation does not stop a running loop on "+e.info.Name))
	}
	n := 2 + e.scaleSize(1<<20) // more work-items than a GPU runs at once
	zeros, kind := lanes.Alloc[uint32](e.Queue, n), lanes.Scratch[loopKind](e.Queue, 1)
	before, stopped, after, copied := lanes.Scratch[uint32](e.Queue, n), lanes.Scratch[uint32](e.Queue, n), lanes.Scratch[uint32](e.Queue, n), lanes.Scratch[uint32](e.Queue, n)
	defer freeAll(zeros, kind, before, stopped, after, copied)
	enqueue := func(q *lanes.Queue) {
		q.Launch(lanes.Over(n), delayedStep{before, zeros, zeros, 1, 0})
		q.Launch(lanes.Over(n), selectedLoop{stopped, kind})
		q.Launch(lanes.Over(n), delayedStep{after, zeros, zeros, 2, 0})
		copied.CopyFrom(q, before)
	}
	expectValue := func(e *env, b words, expected uint32) error {
		return expectElements(e, b, func(int) uint32 { return expected })
	}
	return e.withGraph(enqueue, func(g *lanes.Graph) error {
		start := func(q *lanes.Queue, loop loopKind) {
			kind.Write(q, []loopKind{loop})
			for _, output := range []words{before, stopped, after, copied} {
				output.CopyFrom(q, zeros)
			}
			if _ = q.Wait(); isReplayed { // the queue retains the error
				q.Replay(g)
			} else {
				enqueue(q)
			}
		}
		for loop := emptyLoop; loop <= maxLoop; loop++ {
			// The host cannot observe the start of the loop. If the launch before it was cancelled too, the delay was too short.
			err := context.Canceled
			for delay := 10 * time.Millisecond; errors.Is(err, context.Canceled) && delay < 10*time.Second; delay *= 4 {
				if err := e.cancelAfter(delay, func(q *lanes.Queue) { start(q, loop) }); err != nil {
					return err
				}
				err = e.runOnNewQueue(func(e *env) error { return expectValue(e, before, 1) })
			}
			for _, output := range []words{stopped, after, copied} {
				err = cmp.Or(err, e.expectError("poisoned by a failed or skipped command: context canceled", func(e *env) error { return expectValue(e, output, 0) }))
			}
			start(e.Queue, noLoop)
			if err = cmp.Or(err, expectValue(e, stopped, 7), expectValue(e, after, 2), expectValue(e, copied, 1)); err != nil {
				return fmt.Errorf("loop kind %d: %w", loop, err)
			}
		}
		return nil
	})
}

// cancelAfter calls enqueue with a new queue, and cancels the queue after delay.
func (e *env) cancelAfter(delay time.Duration, enqueue func(*lanes.Queue)) error {
	ctx, cancel := context.WithCancel(e.ctx)
	q := e.Device().Queue(ctx)
	enqueue(q)
	_ = e.Wait() // with Settings.UsesGraphs, this starts the commands of q. The queue retains the error
	time.Sleep(delay)
	cancel()
	if err := q.Close(); !errors.Is(err, context.Canceled) {
		return fmt.Errorf("the cancelled queue returned %w, expected %w", orNoError(err), context.Canceled)
	}
	return nil
}
