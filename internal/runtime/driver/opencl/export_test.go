package opencl

import (
	"testing"

	"github.com/lanes/lanes/internal/runtime/driver"
)

// SetMaxGlobalSize limits each enqueue to size work-items until the test ends.
func SetMaxGlobalSize(t *testing.T, size int) {
	previous := maxGlobalSize
	t.Cleanup(func() { maxGlobalSize = previous })
	maxGlobalSize = size
}

// WaitForBackground waits until d has returned its closed streams to its pool.
func WaitForBackground(d driver.Device) { d.(*device).background.Wait() }
