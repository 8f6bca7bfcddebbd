package opencl

import (
	"context"
	"time"

	"github.com/lanes/lanes/internal/runtime/driver"
)

// releaseWhenIdle calls release, which frees device memory.
//
// NVIDIA's runtime then waits for all running kernels, and meanwhile blocks the write that would cancel them. So on that runtime,
// releaseWhenIdle blocks launches, and first waits outside the runtime. After a timeout it unblocks them until those kernels have
// finished, and retries with exponential backoff, so that neither launches nor the release starve.
func (d *device) releaseWhenIdle(release func()) {
	if !d.hasBlockingRelease {
		release()
		return
	}
	for timeout, isIdle := 10*time.Millisecond, false; !isIdle; timeout *= 4 {
		d.launchMutex.Lock()
		fences := d.fenceBusyStreams()
		ctx, cancel := context.WithTimeout(context.Background(), timeout)
		if isIdle = waitForFences(ctx, fences); isIdle {
			d.clearBusyStreams()
			release()
		}
		cancel()
		d.launchMutex.Unlock()
		waitForFences(context.Background(), fences)
		for _, f := range fences {
			f.Release()
		}
	}
}

// waitForFences reports whether all of fences have completed or failed before ctx ended.
func waitForFences(ctx context.Context, fences []driver.Fence) bool {
	for _, f := range fences {
		if f.Wait(ctx) != nil && ctx.Err() != nil {
			return false
		}
	}
	return true
}

// markBusy adds s to busyStreams. The caller holds launchMutex for reading.
func (s *stream) markBusy() {
	if d := s.device; !s.isBusy.Swap(true) {
		d.mutex.Lock()
		defer d.mutex.Unlock()
		d.busyStreams[s] = struct{}{}
	}
}

func (s *stream) clearBusy() {
	s.device.mutex.Lock()
	defer s.device.mutex.Unlock()
	s.isBusy.Store(false)
	delete(s.device.busyStreams, s)
}

func (d *device) fenceBusyStreams() (fences []driver.Fence) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for s := range d.busyStreams {
		if f, err := s.Fence(false); err == nil { // the stream's own next fence reports an error
			fences = append(fences, f)
		}
	}
	return fences
}

func (d *device) clearBusyStreams() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for s := range d.busyStreams {
		s.isBusy.Store(false)
	}
	clear(d.busyStreams)
}
