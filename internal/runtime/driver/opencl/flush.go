package opencl

import "time"

// flushDelay is the longest that a GPU's commands stay unflushed. A runtime need not start a command until its queue is flushed,
// but a flush costs half as much as a launch. So a launch only starts a timer, and usually a fence flushes first.
const flushDelay = time.Millisecond

// requestFlush ensures that the commands enqueued so far start without a later call.
func (s *stream) requestFlush() error {
	if s.device.info.Host { // the timer would interrupt kernels
		return s.flush()
	} else if !s.needsFlush.Swap(true) {
		s.flushTimer.Reset(flushDelay)
	}
	return nil
}

// flushIfNeeded is the function of flushTimer.
func (s *stream) flushIfNeeded() {
	s.fenceMutex.Lock()
	defer s.fenceMutex.Unlock()
	if s.needsFlush.Load() {
		_ = s.flush() // the stream's next fence reports the error
	}
}

func (s *stream) flush() error {
	s.needsFlush.Store(false)
	return clFlush.wrap(int32(clFlush.callFast(s.queue)))
}
