// Package engine implements queues and buffers on any driver: dependencies between queues,
// sticky errors, poisoned buffers, cancellation and memory pooling. docs/runtime.md lists the states.
//
// A command with no incomplete dependency is submitted to its stream on the caller's goroutine.
// Any other is deferred on the host, so that a failure in another queue is known before it starts.
// One mutex for each device guards all the state, and is never held across a wait.
package engine

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/lanes/lanes/internal/runtime/cache"
	"github.com/lanes/lanes/internal/runtime/driver"
)

// ErrClosed is the error of a command on a closed queue or device.
var ErrClosed = cache.ErrClosed

// Device is an open device.
type Device struct {
	Info driver.Info

	backend  driver.Device
	newFault func(*driver.Fault, Caller) error
	programs *cache.Cache

	autoCapture autoCapture

	graphBuilds sync.WaitGroup // the calls of Capture that may call the driver

	mutex        sync.Mutex
	clock        uint64 // logical time: counts the commands of all queues
	queues       map[*Queue]struct{}
	graphs       map[*Graph]func() (isUnreachable bool)
	segmentUses  []segmentUse
	pool         pool
	hasHadPoison bool // until it is set, no command needs to look for poisoned bytes
	staging      staging
	isClosed     bool

	// Lock order: stagingMutex, then mutex. It serializes slab allocation, so that concurrent writers
	// that find the free list empty pin one slab in total.
	stagingMutex sync.Mutex
}

// NewDevice takes ownership of an open backend, and closes it on failure. newFault returns the error that users see for a fault.
func NewDevice(backend driver.Device, info driver.Info, newFault func(*driver.Fault, Caller) error) (*Device, error) {
	d := &Device{
		Info: info, backend: backend, newFault: newFault,
		queues: map[*Queue]struct{}{}, graphs: map[*Graph]func() bool{}, pool: newPool(),
	}
	var err error
	if d.programs, err = cache.New(backend, &info, d.unloadPrograms); err != nil {
		backend.Close()
		return nil, err
	}
	return d, nil
}

func (d *Device) listQueues() []*Queue {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return slices.Collect(maps.Keys(d.queues))
}

// Close closes each queue, then frees all memory. If a queue's context is cancelled while a command
// still runs or compiles, the memory is freed when that command completes, and Close returns the context's error.
func (d *Device) Close() error {
	d.mutex.Lock()
	wasClosed := d.isClosed
	d.isClosed = true
	for g := range d.graphs {
		g.closeLocked()
	}
	d.mutex.Unlock()
	if wasClosed {
		return nil
	}
	queues := d.listQueues()
	var cancelErr error
	for _, q := range queues {
		if _ = q.Close(); !q.isIdle() { // a queue's own error is returned by the waits on that queue
			cancelErr = context.Cause(q.ctx)
		}
	}
	release := func() {
		for _, q := range queues {
			<-q.released
		}
		d.graphBuilds.Wait()
		d.freeAll()
		d.programs.Close() // it closes the backend, after any compilation that still runs
	}
	if cancelErr != nil {
		go release()
	} else {
		release()
	}
	return cancelErr
}
