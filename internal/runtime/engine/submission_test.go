package engine_test

import (
	"runtime/debug"
	"slices"
	"testing"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/internal/compiler/target"
)

const (
	pollInterval = 64
	streamWindow = 256
	queueWindow  = 16384
)

func TestStreamWindowLimitsIncompleteSubmissions(t *testing.T) {
	runTest(t, func(f *fixture) {
		b, q := f.newBuffer(0), f.newPausedQueue()
		for range 1000 {
			q.increment(b, b)
		}
		f.expectEqual("the submission count", len(q.getOperations()), streamWindow)
		for doneCount := 1; doneCount <= 1000; doneCount++ {
			q.step(1)
			if pendingCount := len(q.getOperations()) - doneCount; pendingCount > streamWindow || pendingCount < min(streamWindow/4, 1000-doneCount) {
				f.Fatalf("after %d operations, the stream has %d more, expected %d to %d", doneCount, pendingCount, streamWindow/4, streamWindow)
			}
		}
		f.expectContents(b, 1000%256)
	})
}

func TestPeriodicPollDoesNotQueryItsNewFence(t *testing.T) {
	runTest(t, func(f *fixture) {
		const intervalCount = 8
		b, q := f.newBuffer(0), f.newPausedQueue()
		before := f.fake.queryCount.Load()
		for range intervalCount * pollInterval {
			q.increment(b, b)
			q.step(1)
		}
		f.expectEqual("the query count", int(f.fake.queryCount.Load()-before), intervalCount-1) // the first poll has no earlier fence
	})
}

func TestQueueWindowBlocksTheCaller(t *testing.T) {
	// fillWindow returns the blocked call that exceeds the window.
	fillWindow := func(f *fixture, q *queue, b buffer) chan error {
		for range queueWindow {
			q.increment(b, b)
		}
		return f.startBlocked(func() error { q.increment(b, b); return nil })
	}
	t.Run("until commands complete", func(t *testing.T) {
		runTest(t, func(f *fixture) {
			b, q := f.newBuffer(0), f.newPausedQueue()
			launch := fillWindow(f, q, b)
			q.resume()
			f.expectReturned(launch, nil)
			f.expectContents(b, (queueWindow+1)%256)
		})
	})
	t.Run("until cancellation", func(t *testing.T) {
		runTest(t, func(f *fixture) {
			b, q := f.newBuffer(0), f.newPausedQueue()
			launch := fillWindow(f, q, b)
			q.cancel(errInjected)
			f.expectReturned(launch, nil)
			f.expectError(q.Wait(), errInjected)
		})
	})
}

// newLauncher returns a function that queues one launch on a stream that keeps no history.
func newLauncher(tb testing.TB) func() {
	device, fake := openFakeDevice(tb, target.Target{Backend: target.IR})
	tb.Cleanup(func() { _ = device.Close() })
	q := device.Queue(tb.Context())
	x, y := lanes.Alloc[byte](q, 1), lanes.Alloc[byte](q, 1)
	if err := device.Compile(lanes.Over(1), increment{x, y}); err != nil {
		tb.Fatal(err)
	}
	return func() {
		q.Launch(lanes.Over(1), increment{x, y})
		if s := fake.streams[0]; len(s.operations) == cap(s.operations) && len(s.operations) > streamWindow {
			_ = q.Wait() // no fence is left that refers to the history
			s.operations, s.doneCount = s.operations[:0], 0
		}
	}
}

func TestLaunchDoesNotAllocate(t *testing.T) {
	if build, _ := debug.ReadBuildInfo(); slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("under the race detector, sync.Pool discards items at random")
	}
	if count := testing.AllocsPerRun(1000, newLauncher(t)); count != 0 {
		t.Errorf("a launch makes %v allocations, expected 0", count)
	}
}

// BenchmarkLaunch measures the engine's cost of a queued launch, without a driver's.
func BenchmarkLaunch(b *testing.B) {
	launch := newLauncher(b)
	b.ReportAllocs()
	for b.Loop() {
		launch()
	}
}
