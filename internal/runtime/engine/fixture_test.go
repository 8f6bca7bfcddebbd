package engine_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/internal/compiler/backend/abi"
	"github.com/lanes/lanes/internal/compiler/target"
	"github.com/lanes/lanes/internal/runtime/driver"
)

const deviceMemory = 128 << 20

var errInjected = errors.New("injected error")

// tryOpenFakeDevice opens a new fake driver that compiles for t.
func tryOpenFakeDevice(t target.Target) (*lanes.Device, *fakeDevice, error) {
	fake := &fakeDevice{target: t, capacity: deviceMemory, contents: map[*driver.Memory][]byte{}, programs: map[*abi.Artifact]bool{}}
	defer func(drivers []driver.Driver) { driver.All = drivers }(driver.All)
	driver.All = []driver.Driver{{
		Kind: "fake",
		List: func() ([]driver.Info, error) {
			return []driver.Info{{Name: "fake", Memory: deviceMemory, MaxGroupSize: 1024, MaxWarp: 32}}, nil
		},
		Open: func(int) (driver.Device, error) { return fake, nil },
	}}
	device, err := lanes.Open("fake")
	return device, fake, err
}

// openFakeDevice is called outside a synctest bubble, since the Device's cleanup closes a channel that Open creates.
func openFakeDevice(tb testing.TB, t target.Target) (*lanes.Device, *fakeDevice) {
	tb.Helper()
	device, fake, err := tryOpenFakeDevice(t)
	if err != nil {
		tb.Fatal(err)
	}
	return device, fake
}

// fixture is a Device on the fake driver. It keeps its queues, buffers and graphs reachable, so that no cleanup runs during a test.
type fixture struct {
	*testing.T
	device  *lanes.Device
	fake    *fakeDevice
	queues  []*queue
	buffers []buffer
	graphs  []*lanes.Graph
}

// runTest calls test in a synctest bubble, where synctest.Wait returns once the engine can make no more progress.
// It then closes the device, and fails the test if the engine has violated the driver's contract or leaked a resource.
func runTest(t *testing.T, test func(f *fixture)) {
	t.Helper()
	runTestOnTarget(t, target.Target{Backend: target.NoCode}, test)
}

func runTestOnTarget(t *testing.T, deviceTarget target.Target, test func(f *fixture)) {
	t.Helper()
	device, fake := openFakeDevice(t, deviceTarget)
	synctest.Test(t, func(t *testing.T) {
		f := &fixture{T: t, device: device, fake: fake}
		t.Cleanup(func() {
			for _, q := range f.queues {
				q.resume()
			}
			_ = device.Close() // it returns the cause of a cancelled queue
			if synctest.Wait(); !fake.isClosed || len(fake.violations) > 0 {
				t.Errorf("the driver's isClosed = %t, with the violations %q", fake.isClosed, fake.violations)
			}
			runtime.KeepAlive(f)
		})
		test(f)
	})
}

// queue is a Queue with control of its stream and its context.
type queue struct {
	*lanes.Queue
	stream *fakeStream
	cancel context.CancelCauseFunc
}

func (f *fixture) newQueue() *queue {
	ctx, cancel := context.WithCancelCause(context.Background())
	q := &queue{Queue: f.device.Queue(ctx), cancel: cancel}
	q.stream = f.fake.streams[len(f.fake.streams)-1]
	f.queues = append(f.queues, q)
	return q
}

// newPausedQueue returns a queue whose stream executes nothing until step, failNext or resume.
func (f *fixture) newPausedQueue() *queue {
	q := f.newQueue()
	q.stream.isPaused = true
	return q
}

func (f *fixture) keep(b buffer) buffer {
	f.buffers = append(f.buffers, b)
	return b
}

// newBuffer returns a buffer with these contents and no incomplete command.
func (f *fixture) newBuffer(contents ...byte) buffer {
	f.Helper()
	q := f.newQueue()
	b := f.keep(lanes.From(q.Queue, contents))
	f.expectError(q.Close(), nil)
	return b
}

func (q *queue) increment(dst, src buffer) { q.Launch(lanes.Over(dst.Len()), increment{dst, src}) }

// updateStream calls update with the engine idle, and waits for the engine's reaction.
func (q *queue) updateStream(update func(s *fakeStream)) {
	synctest.Wait()
	q.stream.device.mutex.Lock()
	update(q.stream)
	q.stream.device.mutex.Unlock()
	synctest.Wait()
}

// step executes the next count operations.
func (q *queue) step(count int) {
	q.updateStream(func(s *fakeStream) { s.executeUpTo(s.doneCount + count) })
}

// failNext makes the next operation fail with err.
func (q *queue) failNext(err error) {
	q.updateStream(func(s *fakeStream) {
		s.failedSequence, s.fault = s.operations[s.doneCount].sequence, err
		s.executeUpTo(s.doneCount + 1)
	})
}

func (q *queue) resume() {
	q.updateStream(func(s *fakeStream) {
		s.isPaused = false
		s.executeUpTo(len(s.operations))
	})
}

// getOperations returns all that the engine can submit to the stream of q in the present state.
func (q *queue) getOperations() []operation {
	synctest.Wait()
	return q.stream.operations
}

// expectSubmitted takes the operations as in "1:zero 2:launch".
func (f *fixture) expectSubmitted(q *queue, expected string) {
	f.Helper()
	if actual := strings.Trim(fmt.Sprint(q.getOperations()), "[]"); actual != expected {
		f.Fatalf("the submitted operations are %q, expected %q", actual, expected)
	}
}

func (f *fixture) expectError(actual, expected error) {
	f.Helper()
	if !errors.Is(actual, expected) {
		f.Fatalf("the error is %v, expected %v", actual, expected)
	}
}

func (f *fixture) expectMessage(actual error, expected string) {
	f.Helper()
	if actual == nil || !strings.Contains(actual.Error(), expected) {
		f.Fatalf("the error is %v, expected one with %q", actual, expected)
	}
}

func (f *fixture) expectEqual[T comparable](name string, actual, expected T) {
	f.Helper()
	if actual != expected {
		f.Fatalf("%s = %v, expected %v", name, actual, expected)
	}
}

// expectContents reads b on a new queue.
func (f *fixture) expectContents(b buffer, expected ...byte) {
	f.Helper()
	if actual, err := b.Read(f.newQueue().Queue); err != nil || !slices.Equal(actual, expected) {
		f.Fatalf("Read returned %v, %v; expected %v", actual[:min(len(actual), 32)], err, expected[:min(len(expected), 32)])
	}
}

// expectPoisoned reads b on a new queue.
func (f *fixture) expectPoisoned(b buffer, cause error) {
	f.Helper()
	_, err := b.Read(f.newQueue().Queue)
	f.expectMessage(err, "are poisoned")
	f.expectError(err, cause)
}

// startBlocked calls call on a new goroutine, and expects it to block. The channel receives its result.
func (f *fixture) startBlocked(call func() error) chan error {
	f.Helper()
	result := make(chan error, 1)
	go func() { result <- call() }()
	f.expectBlocked(result)
	return result
}

func (f *fixture) expectBlocked(result chan error) {
	f.Helper()
	if synctest.Wait(); len(result) > 0 {
		f.Fatalf("the call returned %v, expected it to block", <-result)
	}
}

func (f *fixture) expectReturned(result chan error, expected error) {
	f.Helper()
	if synctest.Wait(); len(result) == 0 {
		f.Fatalf("the call is blocked, expected it to return %v", expected)
	}
	f.expectError(<-result, expected)
}
