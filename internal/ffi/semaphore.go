package ffi

import "sync/atomic"

// Semaphore is a counting semaphore that costs one atomic addition for each operation while permits are left (a benaphore).
type Semaphore struct {
	permitCount atomic.Int32  // if negative, minus the number of waiting goroutines
	handoffs    chan struct{} // the permits that Release has passed to waiting goroutines
}

func newSemaphore(permitCount int32) *Semaphore {
	s := &Semaphore{handoffs: make(chan struct{}, permitCount)}
	s.permitCount.Store(permitCount)
	return s
}

// Acquire waits for a permit.
func (s *Semaphore) Acquire() {
	if s.permitCount.Add(-1) < 0 {
		<-s.handoffs
	}
}

// Release returns a permit.
func (s *Semaphore) Release() {
	if s.permitCount.Add(1) <= 0 {
		s.handoffs <- struct{}{}
	}
}
