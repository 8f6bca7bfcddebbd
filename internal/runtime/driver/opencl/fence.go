package opencl

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"
	"unsafe"

	"github.com/lanes/lanes/internal/ffi"
	"github.com/lanes/lanes/internal/kernel/intrinsics"
	"github.com/lanes/lanes/internal/runtime/driver"
)

// fence must be on the heap, since the runtime is given the addresses of its fields.
type fence struct {
	stream *stream // which the runtime writes to, until the event completes
	event  uintptr

	mutex  sync.Mutex
	status int32 // here, so that polling allocates nothing
}

// Fence is a read of the status if a kernel may have changed that since the last read, and otherwise a marker.
func (s *stream) Fence(timed bool) (driver.Fence, error) {
	f := &fence{stream: s}
	if timed { // nothing waits for it, and an immediate flush would add to the time
		return f, cmp.Or(f.enqueueMarker(), s.requestFlush())
	}
	s.fenceMutex.Lock()
	defer s.fenceMutex.Unlock()
	if !s.isStatusStale.Swap(false) {
		return f, cmp.Or(f.enqueueMarker(), s.flush())
	}
	result := clEnqueueReadBuffer.callFast(s.queue, s.status.Handle, 0, 0, unsafe.Sizeof(*s.lastStatus), uintptr(unsafe.Pointer(s.lastStatus)), 0, 0, uintptr(unsafe.Pointer(&f.event)))
	err := clEnqueueReadBuffer.wrap(int32(result))
	if err != nil {
		s.isStatusStale.Store(true)
	}
	return f, cmp.Or(err, s.flush())
}

func (f *fence) enqueueMarker() error {
	result := clEnqueueMarkerWithWaitList.callFast(f.stream.queue, 0, 0, uintptr(unsafe.Pointer(&f.event)))
	return clEnqueueMarkerWithWaitList.wrap(int32(result))
}

// enqueueStatusWrite makes f a write of data, which must be a package-level variable, at offset in its stream's status.
// It takes no semaphore, since calls that wait for the kernel to be cancelled may hold all of that.
func (f *fence) enqueueStatusWrite(queue, offset uintptr, data []byte) error {
	result := ffi.Call(clEnqueueWriteBuffer.Address, queue, f.stream.status.Handle, 0, offset, uintptr(len(data)), uintptr(intrinsics.Address(data)), 0, 0, uintptr(unsafe.Pointer(&f.event)))
	if err := clEnqueueWriteBuffer.wrap(int32(result)); err != nil {
		return err
	}
	return clFlush.wrap(int32(ffi.Call(clFlush.Address, queue)))
}

func (f *fence) waitAndRelease() error {
	defer f.Release()
	return f.stream.device.poller.Wait(context.Background(), f)
}

func (f *fence) Release() { clReleaseEvent.callFast(f.event) }

func (f *fence) Done() (bool, error) {
	const executionStatus = 0x11d3
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if result := int32(clGetEventInfo.callFast(f.event, executionStatus, unsafe.Sizeof(f.status), uintptr(unsafe.Pointer(&f.status)), 0)); result != 0 {
		return true, fmt.Errorf("%w: %w", driver.ErrDeviceLost, clGetEventInfo.wrap(result))
	}
	switch status := f.status; {
	case status == allocationFailure:
		return true, driver.ErrOutOfMemory
	case status < 0:
		return true, fmt.Errorf("%w: a command has ended with OpenCL error %d", driver.ErrDeviceLost, status)
	}
	return f.status == 0, nil
}

// blockingWaitSemaphore limits the OS threads that block in a runtime.
var blockingWaitSemaphore = make(chan struct{}, 2)

// Wait blocks in the runtime if that runs on the host's cores, where each poll would interrupt a kernel.
func (f *fence) Wait(ctx context.Context) error {
	d := f.stream.device
	if d.info.Host {
		select {
		case blockingWaitSemaphore <- struct{}{}:
			f.waitInRuntime(ctx)
		default:
		}
	}
	return d.poller.Wait(ctx, f)
}

// waitInRuntime returns once the event completes or ctx is cancelled.
func (f *fence) waitInRuntime(ctx context.Context) {
	done := make(chan struct{})
	clRetainEvent.callFast(f.event)
	go func() {
		ffi.Call(clWaitForEvents.Address, 1, uintptr(unsafe.Pointer(&f.event))) // without the semaphore, which polls need. A poll reads the result
		close(done)
		f.Release()
		<-blockingWaitSemaphore
	}()
	select {
	case <-done:
	case <-ctx.Done():
	}
}

func (f *fence) Since(start driver.Fence) (time.Duration, error) {
	const end = 0x1283
	var now, then time.Duration
	err := cmp.Or(
		clGetEventProfilingInfo.call(f.event, end, unsafe.Sizeof(now), uintptr(unsafe.Pointer(&now)), 0),
		clGetEventProfilingInfo.call(start.(*fence).event, end, unsafe.Sizeof(then), uintptr(unsafe.Pointer(&then)), 0))
	return now - then, err
}
