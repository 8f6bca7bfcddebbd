package cuda

import (
	"context"
	"iter"
	"math"
	"sync/atomic"
	"unsafe"

	"github.com/lanes/lanes/internal/compiler/backend/abi"
	"github.com/lanes/lanes/internal/kernel/args"
	"github.com/lanes/lanes/internal/runtime/driver"
)

type stream struct {
	device *device
	handle uintptr
	slot

	ctx            context.Context
	stopCancelHook func() bool
	ownerCount     atomic.Int32 // its queue, and the hook

	// The driver copies a launch's parameter before it returns, so one buffer suffices.
	parameter  parameterBlock
	parameters [1]unsafe.Pointer
	config     launchConfig

	lastKernel uint64 // the sequence number of the last launch or replay
	// minSequence is that of the last replay that has kept the position of an earlier one. No command before it has failed.
	minSequence atomic.Uint64
}

// parameterBlock is the only parameter of a kernel.
type parameterBlock struct {
	abi.PTXHeader
	arguments [args.MaxSize + 8]byte // with the address of a log
}

func (d *device) NewStream(ctx context.Context) (driver.Stream, error) {
	s, err := d.takeStream()
	if err != nil {
		return nil, err
	}
	if s.handle == 0 {
		if err := s.create(); err != nil {
			return nil, err
		}
		s.config = launchConfig{stream: s.handle, attributes: &dependentLaunch, attributeCount: 1}
	}
	if err := s.resetStatus(); err != nil {
		return nil, err
	}
	s.lastKernel = 0
	s.minSequence.Store(0)
	s.ownerCount.Store(1)
	if s.ctx, s.stopCancelHook = ctx, nil; ctx.Done() != nil {
		s.ownerCount.Add(1)
		d.cancellations.Add(1)
		s.stopCancelHook = context.AfterFunc(ctx, s.cancel)
	}
	return s, nil
}

func (s *stream) create() error {
	const nonBlocking = 1
	return s.device.call(cuStreamCreate, uintptr(unsafe.Pointer(&s.handle)), nonBlocking)
}

func (d *device) takeStream() (*stream, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if len(d.idle) > 0 {
		return pop(&d.idle), nil
	}
	slot, err := d.takeSlot()
	s := &stream{device: d, slot: slot}
	s.parameter.Status, s.parameter.Report = s.address, s.reportAddress
	s.parameters[0] = unsafe.Pointer(&s.parameter)
	return s, err
}

func pop[T any](stack *[]T) T {
	last := (*stack)[len(*stack)-1]
	*stack = (*stack)[:len(*stack)-1]
	return last
}

func (s *stream) Close() {
	if s.stopCancelHook != nil && s.stopCancelHook() {
		s.release()
		s.device.cancellations.Done()
	}
	s.release()
}

// release makes s idle once it has no owner.
func (s *stream) release() {
	if s.ownerCount.Add(-1) == 0 {
		s.device.mutex.Lock()
		defer s.device.mutex.Unlock()
		s.ctx, s.stopCancelHook, s.device.idle = nil, nil, append(s.device.idle, s)
	}
}

// fill sets the parts of b that depend on l, a launch of p, and returns the shared memory that the launch allocates.
func (b *parameterBlock) fill(p *program, l *driver.Launch) (sharedSize uintptr) {
	copy(b.arguments[:], l.Arguments)
	for i := range p.Buffers {
		p.SetBufferAddress(b.arguments[:], i, uint64(deviceAddress(l.Buffers[i])))
	}
	b.Extent[0], b.Extent[1], b.Extent[2] = int64(l.Extent[0]), int64(l.Extent[1]), int64(l.Extent[2])
	if b.FirstCheck = p.firstCheck; p.UsesExternShared() {
		sharedSize = uintptr(p.SharedSize + l.DynamicSharedSize)
	}
	return sharedSize
}

// splitGrid never splits X: a Range has at most 2^31-1 groups along it.
func splitGrid(grid [3]int) iter.Seq2[[3]int, [3]int] { return abi.SplitGrid(grid, math.MaxInt) }

func (s *stream) Launch(sequence uint64, l *driver.Launch) error {
	p := l.Program.(*program)
	sharedSize := s.parameter.fill(p, l)
	s.lastKernel, s.parameter.Position = sequence, sequence<<abi.NodeBits|uint64(l.Step)
	c := &s.config
	if c.sharedSize = uint32(sharedSize); p.Dims == 1 && p.isDependent() { // the most common case, with few copies and few frames
		groupSize, groupCount := p.ComputeLinearGrid(l.Extent[0])
		c.grid, c.group, s.parameter.FirstGroup = [3]uint32{uint32(groupCount), 1, 1}, [3]uint32{uint32(groupSize), 1, 1}, [2]uint32{}
		return cuLaunchKernelEx.wrap(s.device.callFast(cuLaunchKernelEx, uintptr(unsafe.Pointer(c)), p.function, uintptr(unsafe.Pointer(&s.parameters)), 0))
	}
	group, grid := p.ComputeGrid(l.Extent)
	for first, count := range splitGrid(grid) {
		c.grid, c.group, s.parameter.FirstGroup = toDimensions(count), toDimensions(group), [2]uint32{uint32(first[1]), uint32(first[2])}
		if err := s.launchGrid(p); err != nil {
			return err
		}
	}
	return nil
}

func toDimensions(sizes [3]int) [3]uint32 {
	return [3]uint32{uint32(sizes[0]), uint32(sizes[1]), uint32(sizes[2])}
}

// isDependent reports whether p waits for the previous kernel by itself.
func (p *program) isDependent() bool { return p.HasDependentLaunch && !p.HasVendorCode }

// launchGrid launches p with s.config and s.parameter.
func (s *stream) launchGrid(p *program) error {
	c, parameters := &s.config, uintptr(unsafe.Pointer(&s.parameters))
	if p.isDependent() {
		return cuLaunchKernelEx.wrap(s.device.callFast(cuLaunchKernelEx, uintptr(unsafe.Pointer(c)), p.function, parameters, 0))
	}
	return cuLaunchKernel.wrap(s.device.callFast(cuLaunchKernel, p.function, uintptr(c.grid[0]), uintptr(c.grid[1]), uintptr(c.grid[2]),
		uintptr(c.group[0]), uintptr(c.group[1]), uintptr(c.group[2]), uintptr(c.sharedSize), s.handle, parameters, 0))
}

func deviceAddress(s driver.Span) uintptr {
	if s.Memory == nil {
		return 0
	}
	return uintptr(s.Memory.Address) + uintptr(s.Offset)
}

// copyAddress is the address by which the driver tells host memory from its own.
func copyAddress(s driver.Span) uintptr {
	if s.Memory.Host != nil {
		return hostAddress(s.Memory) + uintptr(s.Offset)
	}
	return deviceAddress(s)
}

func (s *stream) Copy(_ uint64, dst, src driver.Span) error {
	return cuMemcpyAsync.wrap(s.device.callFast(cuMemcpyAsync, copyAddress(dst), copyAddress(src), uintptr(dst.Size), s.handle))
}

func (s *stream) Zero(_ uint64, dst driver.Span) error {
	return cuMemsetD8Async.wrap(s.device.callFast(cuMemsetD8Async, deviceAddress(dst), 0, uintptr(dst.Size), s.handle))
}

func (s *stream) Handle() uintptr { return s.handle }

func (*stream) Address(span driver.Span) uintptr { return deviceAddress(span) }
