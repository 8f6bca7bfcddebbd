package engine_test

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lanes/lanes/internal/compiler/backend/abi"
	"github.com/lanes/lanes/internal/compiler/target"
	"github.com/lanes/lanes/internal/runtime/driver"
)

// fakeDevice is a driver that records what is submitted, executes it when the test says so,
// and records each violation of the driver interface's contract.
type fakeDevice struct {
	target target.Target

	// A test may set these while the engine is idle.

	capacity      int                       // bytes that Alloc can return
	allocErr      error                     // fails Alloc and Pin
	loadErr       error                     // fails Load
	loadGate      chan struct{}             // if not nil, Load waits until it is closed
	newStreamErr  error                     // fails NewStream
	assignAddress func(*driver.Memory)      // by default, each allocation has addresses of its own
	onLoad        func(*abi.Artifact) error // if not nil, Load calls it first, without the mutex, and fails with its error
	// If simulateLaunch is not nil, it returns the duration of each launch, which then accesses no memory.
	simulateLaunch func(*abi.Artifact, *driver.Launch) time.Duration
	timedFenceErr  error // fails Stream.Fence(true)
	sinceErr       error // fails Fence.Since

	mutex                sync.Mutex // guards the rest, and the streams
	contents             map[*driver.Memory][]byte
	streams              []*fakeStream
	graphs               []*fakeGraph
	usedBytes            int
	allocCount, pinCount int // calls, including failed ones
	loadCount            int
	queryCount           atomic.Int64           // calls of Fence.Done
	programs             map[*abi.Artifact]bool // those that are loaded
	fenceCount           int                    // untimed fences that are not released
	timedFenceCount      int                    // timed fences that are not released
	isClosed             bool
	violations           []string
}

func (d *fakeDevice) GetTarget() target.Target { return d.target }

func (d *fakeDevice) Load(a *abi.Artifact) (driver.Program, error) {
	if d.loadGate != nil {
		<-d.loadGate
	}
	if d.onLoad != nil {
		if err := d.onLoad(a); err != nil {
			return nil, err
		}
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.require(!d.isClosed, "a program is loaded on a closed device")
	if d.loadCount++; d.loadErr == nil {
		d.programs[a] = true
	}
	return a, d.loadErr
}

func (d *fakeDevice) Unload(p driver.Program) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.require(d.programs[p.(*abi.Artifact)], "a program is unloaded twice")
	delete(d.programs, p.(*abi.Artifact))
}

func (d *fakeDevice) MarkUninitialized(m *driver.Memory) *driver.Memory { return m }

func (d *fakeDevice) Alloc(size int) (*driver.Memory, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.allocCount++; d.allocErr != nil {
		return nil, d.allocErr
	} else if d.usedBytes+size > d.capacity {
		return nil, driver.ErrOutOfMemory
	}
	m := &driver.Memory{Address: uint64(d.allocCount) << 32, Size: size}
	if d.assignAddress != nil {
		d.assignAddress(m)
	}
	d.contents[m], d.usedBytes = slices.Repeat([]byte{0xEE}, size), d.usedBytes+size
	return m, nil
}

func (d *fakeDevice) Pin(size int) (*driver.Memory, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.pinCount++; d.allocErr != nil {
		return nil, d.allocErr
	}
	m := &driver.Memory{Host: make([]byte, size)}
	d.contents[m] = m.Host
	return m, nil
}

func (d *fakeDevice) Free(m *driver.Memory) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.require(d.contents[m] != nil, "memory is freed twice")
	delete(d.contents, m)
	d.usedBytes -= m.Size
}

func (d *fakeDevice) NewStream(context.Context) (driver.Stream, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	s := &fakeStream{device: d, isClosed: d.newStreamErr != nil}
	d.streams = append(d.streams, s)
	return s, d.newStreamErr
}

func (d *fakeDevice) Close() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.require(!d.isClosed, "the device is closed twice")
	d.require(len(d.contents) == 0, "the device is closed with memory allocated")
	d.require(d.fenceCount == 0, "the device is closed with unreleased fences")
	d.require(!slices.ContainsFunc(d.streams, func(s *fakeStream) bool { return !s.isClosed }), "the device is closed before a stream")
	d.isClosed = true
}

func (d *fakeDevice) require(condition bool, violation string) {
	if !condition {
		d.violations = append(d.violations, violation)
	}
}

func (d *fakeDevice) getBytes(s driver.Span) []byte {
	if s.Memory == nil {
		return nil
	}
	bytes, isAllocated := d.contents[s.Memory]
	if d.require(isAllocated, "freed memory is accessed"); !isAllocated {
		return make([]byte, s.Size)
	}
	return bytes[s.Offset : s.Offset+s.Size]
}

// operation is one submission to a stream.
type operation struct {
	name     string // "launch", "copy" or "zero"
	sequence uint64
	dst, src driver.Span
	artifact *abi.Artifact // of a launch
	duration time.Duration // by default, one millisecond
}

func (o operation) String() string { return fmt.Sprint(o.sequence, ":", o.name) }

// fakeStream executes each operation at once, unless it is paused.
type fakeStream struct {
	device         *fakeDevice
	operations     []operation
	doneCount      int
	clock          time.Duration // the total duration of the submitted operations
	progress       chan struct{} // if not nil, closed when doneCount next increases
	isPaused       bool
	isClosed       bool
	submitErr      error // fails each submission
	fenceErr       error // the result of each fence, as on a lost device
	fault          error // the result of Failure
	failedSequence uint64
}

func (s *fakeStream) submit(o operation) error {
	s.device.mutex.Lock()
	defer s.device.mutex.Unlock()
	if s.submitErr != nil {
		return s.submitErr
	}
	s.device.require(!s.isClosed, "an operation is submitted to a closed stream")
	s.device.require(len(s.operations) == 0 || s.operations[len(s.operations)-1].sequence <= o.sequence, "sequence numbers decrease")
	s.clock += cmp.Or(o.duration, time.Millisecond)
	if s.operations = append(s.operations, o); !s.isPaused {
		s.executeUpTo(len(s.operations))
	}
	return nil
}

// executeUpTo executes operations until count are done. Each launch is of the kernel increment.
func (s *fakeStream) executeUpTo(count int) {
	for ; s.doneCount < count; s.doneCount++ {
		o := s.operations[s.doneCount]
		s.device.require(o.artifact == nil || s.device.programs[o.artifact], "an unloaded program runs")
		switch dst, src := s.device.getBytes(o.dst), s.device.getBytes(o.src); {
		case o.name == "zero":
			clear(dst)
		case o.name == "copy":
			copy(dst, src)
		case s.fault == nil:
			for i := range dst {
				dst[i] = src[i] + 1
			}
		}
	}
	if s.progress != nil {
		close(s.progress)
		s.progress = nil
	}
}

func (s *fakeStream) Launch(sequence uint64, l *driver.Launch) error {
	o := operation{name: "launch", sequence: sequence, artifact: l.Program.(*abi.Artifact)}
	if s.device.simulateLaunch != nil {
		o.duration = s.device.simulateLaunch(o.artifact, l)
	} else {
		o.dst, o.src = l.Buffers[0], l.Buffers[1]
	}
	return s.submit(o)
}

func (s *fakeStream) Copy(sequence uint64, dst, src driver.Span) error {
	return s.submit(operation{name: "copy", sequence: sequence, dst: dst, src: src})
}

func (s *fakeStream) Zero(sequence uint64, dst driver.Span) error {
	return s.submit(operation{name: "zero", sequence: sequence, dst: dst})
}

func (s *fakeStream) Fence(isTimed bool) (driver.Fence, error) {
	s.device.mutex.Lock()
	defer s.device.mutex.Unlock()
	switch {
	case !isTimed:
		s.device.fenceCount++
	case s.device.timedFenceErr != nil:
		return nil, s.device.timedFenceErr
	default:
		s.device.timedFenceCount++
	}
	return fakeFence{s, len(s.operations), s.clock, isTimed}, nil
}

func (s *fakeStream) Failure(done uint64) (uint64, error) {
	s.device.mutex.Lock()
	defer s.device.mutex.Unlock()
	if s.failedSequence > done {
		return 0, nil
	}
	return s.failedSequence, s.fault
}

func (s *fakeStream) Close() {
	s.device.mutex.Lock()
	defer s.device.mutex.Unlock()
	s.device.require(!s.isClosed && s.doneCount == len(s.operations), "a stream is closed twice, or with incomplete operations")
	s.isClosed = true
}

// fakeFence follows the first operationCount operations of a stream.
type fakeFence struct {
	stream         *fakeStream
	operationCount int
	time           time.Duration
	isTimed        bool
}

// poll returns a channel to wait on if f is not done, and otherwise its result.
func (f fakeFence) poll() (<-chan struct{}, error) {
	s := f.stream
	s.device.mutex.Lock()
	defer s.device.mutex.Unlock()
	if s.doneCount >= f.operationCount {
		return nil, s.fenceErr
	} else if s.progress == nil {
		s.progress = make(chan struct{})
	}
	return s.progress, nil
}

func (f fakeFence) Done() (bool, error) {
	f.stream.device.queryCount.Add(1)
	progress, err := f.poll()
	return progress == nil, err
}

func (f fakeFence) Wait(ctx context.Context) error {
	for {
		progress, err := f.poll()
		if progress == nil {
			return err
		}
		select {
		case <-progress:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (f fakeFence) Since(start driver.Fence) (time.Duration, error) {
	return f.time - start.(fakeFence).time, f.stream.device.sinceErr
}

func (f fakeFence) Release() {
	f.stream.device.mutex.Lock()
	defer f.stream.device.mutex.Unlock()
	if f.isTimed {
		f.stream.device.timedFenceCount--
	} else {
		f.stream.device.fenceCount--
	}
}
