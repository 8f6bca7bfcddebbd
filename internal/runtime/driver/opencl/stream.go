package opencl

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/lanes/lanes/internal/aligned"
	"github.com/lanes/lanes/internal/compiler/backend/abi"
	"github.com/lanes/lanes/internal/kernel/args"
	"github.com/lanes/lanes/internal/kernel/intrinsics"
	"github.com/lanes/lanes/internal/runtime/driver"
)

type stream struct {
	device     *device
	queue      uintptr
	needsFlush atomic.Bool // some commands are not flushed, and flushTimer is started
	flushTimer *time.Timer
	isBusy     atomic.Bool // the stream is in busyStreams

	status     driver.Memory // an abi.OpenCLStatus. Host is set on a CPU
	fenceMutex sync.Mutex    // orders a fence after the read for which another has cleared isStatusStale, and flushTimer before release
	// lastStatus is the status as the last fence has read it. After a failure, what Failure uses of it no longer changes.
	lastStatus    *abi.OpenCLStatus
	isStatusStale atomic.Bool // a kernel has been launched since the last read was enqueued

	ctx          context.Context
	stopCancel   func() bool    // unregisters cancel from ctx
	cancellation sync.WaitGroup // done once cancel has returned or is unregistered
	cancelErr    error          // if set, the write of the Cancelled flag may never complete

	// The runtime copies what it is given before it returns, so one of each suffices.
	block struct {
		abi.OpenCLHeader
		arguments [args.MaxSize + 8]byte
	}
	object      uintptr
	size, group [3]int
}

func (d *device) NewStream(ctx context.Context) (driver.Stream, error) {
	s, err := d.takeStream()
	if err != nil {
		return nil, err
	}
	s.cancellation.Add(1)
	s.ctx, s.stopCancel = ctx, context.AfterFunc(ctx, s.cancel)
	return s, nil
}

// takeStream returns an idle or new stream, whose status is zero.
func (d *device) takeStream() (_ *stream, err error) {
	const profiling = 2
	d.mutex.Lock()
	if last := len(d.idle) - 1; last >= 0 {
		defer d.mutex.Unlock()
		s := d.idle[last]
		d.idle = d.idle[:last]
		return s, nil
	}
	d.mutex.Unlock()
	s := &stream{device: d}
	s.flushTimer = time.AfterFunc(flushDelay, s.flushIfNeeded)
	if s.queue, err = clCreateCommandQueue.create(d.context, d.handle, profiling); err != nil {
		return nil, err
	}
	if d.info.Host {
		s.status.Host, s.lastStatus = aligned.MakeBytes(len(zeroStatus), pageSize), new(abi.OpenCLStatus)
		s.status.Handle, err = d.newObject(useHostBytes, s.status.Host)
	} else if s.lastStatus, err = d.statuses.allocate(s); err == nil {
		s.status.Handle, err = d.newObject(copyHostData, zeroStatus[:])
	}
	if err != nil {
		s.release()
		return nil, err
	}
	return s, nil
}

var zeroStatus [unsafe.Sizeof(abi.OpenCLStatus{})]byte

func (s *stream) release() {
	s.fenceMutex.Lock()
	defer s.fenceMutex.Unlock()
	s.needsFlush.Store(false)
	releaseIfCreated(clReleaseCommandQueue, s.queue)
	releaseIfCreated(clReleaseMemObject, s.status.Handle)
}

// Close returns s to the pool, but only after any write of its Cancelled flag has completed and the status is zero again.
func (s *stream) Close() {
	s.clearBusy()
	isCancelled := !s.stopCancel()
	if s.ctx, s.stopCancel = nil, nil; !isCancelled {
		s.cancellation.Done()
	}
	if !isCancelled && s.lastStatus.Failed == 0 {
		s.addToPool()
		return
	}
	s.device.background.Go(func() {
		s.cancellation.Wait()
		if s.cancelErr != nil || s.clearStatus() != nil {
			s.device.releaseCount.Add(1)
			s.release()
			return
		}
		s.addToPool()
	})
}

func (s *stream) clearStatus() error {
	*s.lastStatus = abi.OpenCLStatus{}
	f := &fence{stream: s}
	if err := f.enqueueStatusWrite(s.queue, 0, zeroStatus[:]); err != nil {
		return err
	}
	return f.waitAndRelease()
}

func (s *stream) addToPool() {
	s.device.mutex.Lock()
	defer s.device.mutex.Unlock()
	s.device.idle = append(s.device.idle, s)
}

func (s *stream) Failure(done uint64) (uint64, error) {
	if sequence := atomic.LoadUint64(&s.lastStatus.StoppedSequence); sequence != 0 && sequence <= done {
		return sequence, context.Cause(s.ctx)
	}
	if sequence := atomic.LoadUint64(&s.lastStatus.Sequence); sequence != 0 && sequence <= done {
		return sequence, s.device.programs.DecodeFault(&s.lastStatus.Report)
	}
	return 0, nil
}

func objectOf(span driver.Span) uintptr {
	if span.Memory == nil {
		return 0
	}
	return span.Memory.Handle
}

// transfer is a read or a write of some of a memory object. The engine keeps host alive until it completes.
func (s *stream) transfer(f function, object driver.Span, host []byte) error {
	return f.wrap(int32(f.callFast(s.queue, objectOf(object), 0, uintptr(object.Offset), uintptr(len(host)), uintptr(intrinsics.Address(host)), 0, 0, 0)))
}

// mirror reads or writes the memory object of a pinned span, if that is not the same memory.
func (s *stream) mirror(f function, span driver.Span) error {
	if span.Size == 0 || span.Memory.Host == nil || s.device.info.Host {
		return nil
	}
	return s.transfer(f, span, span.Bytes())
}

func (s *stream) Copy(_ uint64, dst, src driver.Span) error {
	switch {
	case dst.Memory.Host != nil:
		return cmp.Or(s.mirror(clEnqueueWriteBuffer, src), s.transfer(clEnqueueReadBuffer, src, dst.Bytes()))
	case src.Memory.Host != nil:
		return s.transfer(clEnqueueWriteBuffer, dst, src.Bytes())
	}
	return clEnqueueCopyBuffer.call(s.queue, objectOf(src), objectOf(dst), uintptr(src.Offset), uintptr(dst.Offset), uintptr(dst.Size), 0, 0, 0)
}

var zeros [16]byte

// Zero is only ever given the start of an allocation, whose size is a multiple of the pattern's.
func (s *stream) Zero(_ uint64, dst driver.Span) error {
	return clEnqueueFillBuffer.call(s.queue, objectOf(dst), uintptr(unsafe.Pointer(&zeros)), uintptr(len(zeros)), 0, uintptr((dst.Size+15)&^15), 0, 0, 0)
}
