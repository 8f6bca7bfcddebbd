package collective_test

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/collective"
	"github.com/lanes/lanes/internal/runtime/driver/mocklib"
)

// runWithMockNCCL calls body in a job of one rank. Its GPU is the second, whose context is never current by default.
func runWithMockNCCL(t *testing.T, body func(*lanes.Queue, *collective.Comm)) {
	path := mocklib.Build(t, "../internal/collective/transport/testdata/nccl.c", "libnccl.so.2", "-ldl")
	t.Setenv("LD_LIBRARY_PATH", filepath.Dir(path)+":"+os.Getenv("LD_LIBRARY_PATH"))
	mocklib.RunWithGPUs(t, func() {
		mocklib.CUDA.Set("device_count", 2)
		device, err := lanes.Open("cuda:1")
		if err != nil {
			t.Fatal(err)
		}
		c, err := collective.Join(t.Context(), device, collective.Config{Size: 1})
		if err != nil {
			t.Fatal(err)
		}
		body(device.Queue(t.Context()), c)
		if err := c.Close(); err != nil {
			t.Error(err)
		}
	})
}

func TestRepeatedNCCLCallsDoNotAllocate(t *testing.T) {
	runWithMockNCCL(t, func(q *lanes.Queue, c *collective.Comm) {
		const callCount = 100
		expected := []float32{1, 2, 3}
		dst, src := lanes.Alloc[float32](q, 3), lanes.From(q, expected)
		allocationCount := testing.AllocsPerRun(20, func() {
			for range callCount {
				collective.AllReduce(q, c, dst, src, collective.Sum)
			}
			_ = q.Wait() // Read returns the error
		})
		if actual, err := dst.Read(q); !slices.Equal(actual, expected) {
			t.Errorf("actual %v (%v), expected %v", actual, err, expected)
		}
		build, _ := debug.ReadBuildInfo()
		isRaceEnabled := slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) // sync.Pool then discards items
		if allocationCount >= callCount && !isRaceEnabled {                                               // the fences and the control plane's messages take fewer
			t.Errorf("%v allocations for %d calls and a wait", allocationCount, callCount)
		}
	})
}
