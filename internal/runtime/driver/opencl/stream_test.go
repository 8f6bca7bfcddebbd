package opencl_test

import (
	"context"
	"embed"
	"errors"
	"runtime/debug"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/atom"
	"github.com/lanes/lanes/group"
	"github.com/lanes/lanes/internal/runtime/driver"
	"github.com/lanes/lanes/internal/runtime/driver/mocklib"
	"github.com/lanes/lanes/internal/runtime/driver/opencl"
	"github.com/lanes/lanes/lanestest"
)

//go:embed stream_test.go
var streamSource embed.FS
var _ = lanes.Register(streamSource)

// openMockDevice opens the mock's only GPU, and also returns its driver's device.
func openMockDevice(t *testing.T) (device *lanes.Device, backend driver.Device) {
	library.Set("device_count", 1)
	library.Set("vendor_id", 0x10de) // NVIDIA
	index := slices.IndexFunc(driver.All, func(d driver.Driver) bool { return d.Kind == "opencl" })
	driver.All[index].Open = func(index int) (_ driver.Device, err error) {
		backend, err = opencl.Driver.Open(index)
		return backend, err
	}
	device, err := lanes.Open("opencl")
	if err != nil {
		t.Fatal(err)
	}
	return device, backend
}

// expectIncrease checks by how much action increases a variable of the mock.
func expectIncrease(t *testing.T, variable string, expected int, action func()) {
	t.Helper()
	before := library.Get(variable, 0)
	action()
	if actual := library.Get(variable, 0) - before; actual != expected {
		t.Errorf("%s increased by %d, expected %d", variable, actual, expected)
	}
}

func TestCallsOfAStream(t *testing.T) {
	mocklib.RunWithGPUs(t, func() {
		t.Setenv("LANES_TIER", "baseline") // by the mock's clock every kernel is hot, and autotuning allocates
		device, backend := openMockDevice(t)
		q := device.Queue(t.Context())
		x, y := divide{lanes.Alloc[float32](q, 4)}, divide{lanes.Alloc[float32](q, 4)}
		launch := func(k divide) func() { return func() { q.Launch(lanes.Over(4), k) } }
		wait := func() {
			if err := q.Wait(); err != nil {
				t.Fatal(err)
			}
		}

		expectIncrease(t, "set_argument_count", 4, launch(x)) // the argument block, the status, the tables and the buffer
		expectIncrease(t, "set_argument_count", 1, launch(x))
		expectIncrease(t, "set_argument_count", 2, launch(y))
		memory, err := backend.Alloc(16)
		if err != nil {
			t.Fatal(err)
		}
		backend.Free(memory) // the runtime may now reuse a handle
		expectIncrease(t, "set_argument_count", 4, launch(y))

		expectIncrease(t, "mapped_read_count", 1, wait)
		expectIncrease(t, "mapped_read_count", 0, func() { y.x.CopyFrom(q, x.x); wait() })

		for range 2 { // the timer fires, and starts again
			launch(x)()
			mocklib.CollectUntil(t, "the launch is flushed without a wait", func() bool { return library.Get("unflushed_count", 0) == 0 })
		}
		const launchCount = 2000
		flushCount := library.Get("flush_count", 0)
		build, _ := debug.ReadBuildInfo()
		isRaceEnabled := slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) // sync.Pool then discards items
		if allocationCount := testing.AllocsPerRun(launchCount, launch(x)); allocationCount != 0 && !isRaceEnabled {
			t.Errorf("a launch makes %v allocations, expected 0", allocationCount)
		}
		if flushCount = library.Get("flush_count", 0) - flushCount; flushCount >= launchCount {
			t.Errorf("%d flushes for %d launches", flushCount, launchCount)
		}
		wait()

		testFreeDuringKernel(t, backend, launch(x))
		wait()
		testDelayedCancellation(t, device, backend, x)
		if err := device.Close(); err != nil {
			t.Error(err)
		}
		library.WaitUntilReleased(t)
	})
}

func TestSchedulesRespectMaxGroupSize(t *testing.T) {
	mocklib.RunWithGPUs(t, func() {
		library.Set("device_count", 1)
		for scheduleIndex := range 8 {
			t.Setenv("LANES_EAGER", strconv.Itoa(scheduleIndex))
			q := openQueue(t, "opencl")
			q.Launch(lanes.Over(4096), divide{lanes.Alloc[float32](q, 4096)})
			if err := q.Wait(); err != nil {
				t.Errorf("LANES_EAGER=%d: %v", scheduleIndex, err)
			}
		}
	})
}

// testFreeDuringKernel checks that Free waits outside the runtime for a running kernel, and meanwhile allows launches.
func testFreeDuringKernel(t *testing.T, backend driver.Device, launch func()) {
	memory, err := backend.Alloc(16)
	if err != nil {
		t.Fatal(err)
	}
	launch()
	library.Set("is_kernel_running", 1)
	var free sync.WaitGroup
	free.Go(func() { backend.Free(memory) })
	mocklib.CollectUntil(t, "Free polls the kernel", func() bool { return library.Get("running_query_count", 0) > 0 })
	launch()
	library.Set("is_kernel_running", 0)
	free.Wait()
}

// testDelayedCancellation checks that a cancellation that the runtime delays blocks nothing, and reaches no other queue.
func testDelayedCancellation(t *testing.T, device *lanes.Device, backend driver.Device, k divide) {
	expectClearFlags := func(q *lanes.Queue) {
		t.Helper()
		q.Launch(lanes.Over(4), k)
		if err := q.Wait(); err != nil || library.Get("launch_flags", 0) != 0 {
			t.Errorf("a kernel started with the flags %#x, and Wait returned %v", library.Get("launch_flags", 0), err)
		}
	}
	library.Set("delay_writes", 1)
	ctx, cancel := context.WithCancel(t.Context())
	cancelled := device.Queue(ctx)
	cancel()
	mocklib.CollectUntil(t, "the flag's write is enqueued", func() bool { return library.Get("delayed_write_count", 0) == 1 })
	if err := cancelled.Close(); !errors.Is(err, context.Canceled) {
		t.Errorf("Close returned %v", err)
	}
	next := device.Queue(t.Context())
	library.Set("delay_writes", 0)
	mocklib.CollectUntil(t, "the flag is written", func() bool { return library.Get("delayed_write_count", 0) == 0 })
	expectClearFlags(next)
	opencl.WaitForBackground(backend)
	expectIncrease(t, "queue_count", 0, func() { expectClearFlags(device.Queue(t.Context())) })
}

// countTo sets flag, and then counts in steps of 2. It does not terminate if limit is odd.
type countTo struct {
	flag  lanes.Buffer[int32]
	limit int32
}

func (k countTo) Run(t lanes.Thread) {
	atom.Store(&k.flag.In(t)[0], 1)
	for count := int32(0); count != k.limit*atom.Load(&k.flag.In(t)[0]); count += 2 {
		continue
	}
}

// countToWithBarriers is countTo in a predicated kernel.
type countToWithBarriers countTo

func (k countToWithBarriers) Run(t lanes.Thread) {
	atom.Store(&k.flag.In(t)[0], 1)
	for count := int32(0); count != k.limit*atom.Load(&k.flag.In(t)[0]); count += 2 {
		group.Sync(t)
	}
}

func TestCancellationStopsKernels(t *testing.T) {
	forEachDevice(t, func(t *testing.T, other *lanes.Queue) {
		if other.Device().Info().Kind != "opencl" {
			t.Skip("it tests the opencl driver")
		}
		testCancellation(t, other, func(q *lanes.Queue, k countTo) { q.Launch(lanes.Over(1<<16), k) })
		testCancellation(t, other, func(q *lanes.Queue, k countTo) { q.Launch(lanes.Groups(1<<10).Of(64), countToWithBarriers(k)) })
	})
}

// testCancellation cancels a queue with a finished, a running and a queued kernel, and reads their outputs on other.
func testCancellation(t *testing.T, other *lanes.Queue, launch func(*lanes.Queue, countTo)) {
	var flags [3]lanes.Buffer[int32]
	var hostFlags [3][]int32
	for i := range flags {
		flags[i], hostFlags[i] = lanes.Pinned[int32](other, 1)
	}
	warmUpFlag, _ := lanes.Pinned[int32](other, 1<<20)
	launch(other, countTo{warmUpFlag, 2}) // compiles the kernel
	if err := other.Wait(); err != nil {
		t.Fatal(err)
	}
	timeout, stop := context.WithTimeout(t.Context(), 10*time.Second)
	defer stop()
	ctx, cancel := context.WithCancelCause(timeout)
	q := other.Device().Queue(ctx)
	for i, limit := range []int32{2, 1, 2} {
		launch(q, countTo{flags[i], limit})
	}
	if other.Device().Info().Host {
		mocklib.CollectUntil(t, "the second kernel runs", func() bool { return atomic.LoadInt32(&hostFlags[1][0]) != 0 })
	} else { // Pinned memory is updated only after a kernel
		mocklib.CollectUntil(t, "the first kernel has finished", func() bool { return atomic.LoadInt32(&hostFlags[0][0]) != 0 })
		time.Sleep(20 * time.Millisecond)
	}
	warmUpFlag.Free() // its release in the runtime must not block the cancellation
	time.Sleep(20 * time.Millisecond)
	cause, start := errors.New("the client has disconnected"), time.Now()
	cancel(cause)
	for i, flag := range flags[1:] {
		reader := other.Device().Queue(timeout)
		if _, err := flag.Read(reader); !errors.Is(err, cause) {
			t.Fatalf("reading the output of kernel %d returned %v, expected it to be poisoned by %q", i+1, err, cause)
		}
		t.Logf("kernel %d had stopped after %v", i+1, time.Since(start))
		_ = reader.Close()
	}
	if err := q.Close(); !errors.Is(err, cause) || hostFlags[2][0] != 0 {
		t.Errorf("Close returned %v, and the queued kernel stored %d; expected %q and 0", err, hostFlags[2][0], cause)
	}
	lanestest.Verify(t, other, flags[0], func(int) int32 { return 1 })
}
