package engine_test

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/lanes/lanes/internal/kernel/intrinsics"
	"github.com/lanes/lanes/internal/runtime/engine"
)

// fakeExternal is an external command that counts its calls.
type fakeExternal struct {
	start       func(engine.ExecutionContext) error // may be nil
	startCount  int
	abortCauses []error
}

func (e *fakeExternal) Start(execution engine.ExecutionContext) error {
	if e.startCount++; e.start == nil {
		return nil
	}
	return e.start(execution)
}

func (e *fakeExternal) OnAbort(cause error) { e.abortCauses = append(e.abortCauses, cause) }

func (q *queue) enqueueExternal(e *fakeExternal, dst, src, token buffer, isBlocking bool) {
	operands := engine.Operands{Dst: intrinsics.GetView(dst), Src: intrinsics.GetView(src), Token: intrinsics.GetView(token), ElemSize: 1}
	engine.GetQueue(q.Queue).EnqueueExternal(externalSource{e, isBlocking}, operands)
	synctest.Wait()
}

type externalSource struct {
	command    engine.ExternalCommand
	isBlocking bool
}

func (s externalSource) NewCommand() (engine.ExternalCommand, bool) { return s.command, s.isBlocking }

// fakeGuard has confirmed all call counts up to confirmedCount.
type fakeGuard struct {
	confirmedCount uint64
	err            error
	progress       chan struct{} // closed when confirmedCount changes
}

func (g *fakeGuard) confirm(callCount uint64, err error) {
	synctest.Wait()
	progress := g.progress
	g.confirmedCount, g.err, g.progress = callCount, err, make(chan struct{})
	close(progress)
	synctest.Wait()
}

func (g *fakeGuard) IsConfirmed(callCount uint64) (bool, error) {
	if callCount > g.confirmedCount {
		return false, nil
	}
	return true, g.err
}

func (g *fakeGuard) WaitConfirmed(ctx context.Context, callCount uint64) error {
	for callCount > g.confirmedCount {
		select {
		case <-g.progress:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return g.err
}

// newGuardedCommand returns a guard, and a command whose nth Start waits for its confirmation of n calls.
func newGuardedCommand() (*fakeGuard, *fakeExternal) {
	guard, e := &fakeGuard{progress: make(chan struct{})}, &fakeExternal{}
	e.start = func(execution engine.ExecutionContext) error {
		execution.AddGuard(guard, uint64(e.startCount))
		return nil
	}
	return guard, e
}

func TestBlockingExternalCommandTransfersItsOperands(t *testing.T) {
	runTest(t, func(f *fixture) {
		dst, src, q := f.newBuffer(0, 0, 0, 0), f.newBuffer(1, 2, 3, 4), f.newPausedQueue()
		isDrained := false
		reverse := &fakeExternal{start: func(e engine.ExecutionContext) error {
			if err := e.Drain(); err != nil {
				return err
			}
			isDrained = true
			host := make([]byte, 2)
			if err := e.Download(host, e.Src, 1); err != nil {
				return err
			}
			slices.Reverse(host)
			return e.Upload(e.Dst, 1, host)
		}}
		q.increment(src, src)
		q.enqueueExternal(reverse, dst.Slice(1, 4), src, buffer{}, true)
		q.increment(dst, dst)
		f.expectEqual("isDrained", isDrained, false)
		q.resume()
		f.expectSubmitted(q, "1:launch 2:copy 2:copy 3:launch")
		f.expectContents(dst, 1, 1, 5, 4)
		f.expectEqual("len(abortCauses)", len(reverse.abortCauses), 0)
	})
}

func TestAbortedExternalCommandIsNotifiedOnce(t *testing.T) {
	for name, c := range map[string]struct {
		prepare    func(q *queue, e *fakeExternal, src buffer)
		startCount int
	}{
		"failed queue":    {func(q *queue, _ *fakeExternal, _ buffer) { q.Fail(errInjected) }, 0},
		"cancelled queue": {func(q *queue, _ *fakeExternal, _ buffer) { q.cancel(errInjected) }, 0},
		"error of Start": {func(_ *queue, e *fakeExternal, _ buffer) {
			e.start = func(engine.ExecutionContext) error { return errInjected }
		}, 1},
		"fault found by Drain": {func(q *queue, e *fakeExternal, src buffer) {
			e.start = engine.ExecutionContext.Drain
			q.increment(src, src)
			q.failNext(errInjected)
		}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			runTest(t, func(f *fixture) {
				dst, src, q, e := f.newBuffer(0), f.newBuffer(0), f.newPausedQueue(), &fakeExternal{}
				c.prepare(q, e, src)
				q.enqueueExternal(e, dst, src, buffer{}, false)
				f.expectEqual("startCount", e.startCount, c.startCount)
				f.expectEqual("len(abortCauses)", len(e.abortCauses), 1)
				f.expectError(e.abortCauses[0], errInjected)
				f.expectPoisoned(dst, errInjected)
			})
		})
	}
}

func TestTokenOrdersExternalCommandsAcrossQueues(t *testing.T) {
	runTest(t, func(f *fixture) {
		token, otherToken, unrelated, first := f.newBuffer(0), f.newBuffer(0), f.newBuffer(0), f.newPausedQueue()
		ordered, independent := &fakeExternal{}, &fakeExternal{}
		first.increment(unrelated, unrelated)
		first.enqueueExternal(&fakeExternal{}, buffer{}, buffer{}, token, false)
		f.newQueue().enqueueExternal(ordered, buffer{}, buffer{}, token, false)
		f.newQueue().enqueueExternal(independent, buffer{}, buffer{}, otherToken, false)
		f.expectEqual("the start counts", [2]int{ordered.startCount, independent.startCount}, [2]int{0, 1})
		first.resume()
		f.expectEqual("ordered.startCount", ordered.startCount, 1)
	})
}

func TestGuardDelaysCompletion(t *testing.T) {
	runTest(t, func(f *fixture) {
		a, b, q := f.newBuffer(0), f.newBuffer(0), f.newQueue()
		readerOfA, readerOfB := f.newQueue(), f.newQueue()
		guard, e := newGuardedCommand()
		q.enqueueExternal(e, a, buffer{}, buffer{}, false)
		q.enqueueExternal(e, b, buffer{}, buffer{}, false)
		engine.GetQueue(q.Queue).Poll()
		readerOfA.increment(a, a)
		readerOfB.increment(b, b)
		wait := f.startBlocked(q.Wait)
		f.expectSubmitted(readerOfA, "")

		guard.confirm(1, nil)
		f.expectSubmitted(readerOfA, "1:launch")
		f.expectSubmitted(readerOfB, "")
		f.expectBlocked(wait)
		guard.confirm(2, nil)
		f.expectReturned(wait, nil)
		f.expectSubmitted(readerOfB, "1:launch")
	})
}

func TestGuardErrorFailsTheCommand(t *testing.T) {
	for name, isPolled := range map[string]bool{"Wait": false, "Poll": true} {
		t.Run(name, func(t *testing.T) {
			runTest(t, func(f *fixture) {
				dst, q := f.newBuffer(0), f.newQueue()
				guard, e := newGuardedCommand()
				q.enqueueExternal(e, dst, buffer{}, buffer{}, false)
				if guard.confirm(1, errInjected); isPolled {
					engine.GetQueue(q.Queue).Poll()
				}
				f.expectError(q.Wait(), errInjected)
				f.expectPoisoned(dst, errInjected)
			})
		})
	}
}
