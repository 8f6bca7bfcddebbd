package opencl

import (
	"cmp"
	"math"
	"unsafe"

	"github.com/lanes/lanes/internal/compiler/backend/abi"
	"github.com/lanes/lanes/internal/runtime/driver"
)

// A CPU runtime keeps the variables of a whole group on one thread's stack, and crashes if that overflows.
const (
	maxVectorizedPrivateBytes = 1 << 10 // bytes of a work-item; with more, each is a group of its own
	maxGroupPrivateBytes      = 2 << 20
)

// maxGlobalSize is the number of work-items in one enqueue. AMD's runtime rejects more, and no query reports that limit.
var maxGlobalSize = math.MaxUint32

func (s *stream) Launch(sequence uint64, l *driver.Launch) (err error) {
	p := l.Program.(*program)
	copy(s.block.arguments[:], l.Arguments)
	s.block.Sequence, s.block.FirstCheck = sequence, p.firstCheck
	s.device.launchMutex.RLock()
	defer s.device.launchMutex.RUnlock()
	s.markBusy()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if count := s.device.releaseCount.Load(); count != p.releaseCount {
		p.releaseCount = count
		p.clearArguments()
	}
	err = cmp.Or(s.updateObject(p, 1, s.status.Handle), s.updateObject(p, 2, p.constant))
	for i := range p.Buffers {
		p.SetBufferAddress(s.block.arguments[:], i, uint64(l.Buffers[i].Offset))
	}
	for i, buffer := range p.OpenCL.UsedBuffers {
		err = cmp.Or(err, s.updateObject(p, abi.OpenCLFixedParameters+i, objectOf(l.Buffers[buffer])), s.mirror(clEnqueueWriteBuffer, l.Buffers[buffer]))
	}
	if len(p.SharedArrays) > 0 { // OpenCL rejects a size of 0
		size := int(max(p.SharedSize+l.DynamicSharedSize, abi.MaxAlign))
		err = cmp.Or(err, p.updateArgument(len(p.arguments)-1, uintptr(size), size, nil))
	}
	group, grid := p.ComputeGrid(l.Extent)
	switch {
	case p.GroupSize() > 0:
		group = p.OpenCL.LocalSize
	case s.device.info.Host && p.PrivateSize > maxVectorizedPrivateBytes:
		group, grid = [3]int{1, 1, 1}, l.Extent
	}
	s.group = group
	for first, count := range abi.SplitGrid(grid, maxGlobalSize/(group[0]*group[1]*group[2])) {
		for axis := range count {
			s.block.Extent[axis], s.block.FirstGroup[axis], s.size[axis] = int64(l.Extent[axis]), int64(first[axis]), count[axis]*s.group[axis]
		}
		if err == nil {
			err = s.enqueue(p)
		}
	}
	for _, buffer := range p.OpenCL.UsedBuffers {
		if err == nil && p.Buffers[buffer].Written {
			err = s.mirror(clEnqueueReadBuffer, l.Buffers[buffer])
		}
	}
	s.isStatusStale.Store(true)
	return cmp.Or(err, s.requestFlush())
}

func (p *program) setArgument(index, size int, value unsafe.Pointer) error {
	return clSetKernelArg.wrap(int32(clSetKernelArg.callFast(p.entry, uintptr(index), uintptr(size), uintptr(value))))
}

// updateArgument is setArgument, unless the parameter already has the argument that key identifies.
func (p *program) updateArgument(index int, key uintptr, size int, value unsafe.Pointer) error {
	if p.arguments[index] == key {
		return nil
	}
	err := p.setArgument(index, size, value)
	if p.arguments[index] = key; err != nil {
		p.arguments[index] = unsetArgument
	}
	return err
}

func (s *stream) updateObject(p *program, index int, object uintptr) error {
	s.object = object
	return p.updateArgument(index, object, int(unsafe.Sizeof(object)), unsafe.Pointer(&s.object))
}

func (s *stream) enqueue(p *program) (err error) {
	if p.OpenCL.ByReference {
		if s.object, err = s.device.newObject(copyHostData, unsafe.Slice((*byte)(unsafe.Pointer(&s.block)), p.OpenCL.BlockSize)); err != nil {
			return err
		}
		defer clReleaseMemObject.callFast(s.object) // it lasts until the kernel has ended
		err = p.setArgument(0, int(unsafe.Sizeof(s.object)), unsafe.Pointer(&s.object))
	} else {
		err = p.setArgument(0, p.OpenCL.BlockSize, unsafe.Pointer(&s.block))
	}
	if err != nil {
		return err
	}
	f := clEnqueueNDRangeKernel
	return f.wrap(int32(f.callFast(s.queue, p.entry, 3, 0, uintptr(unsafe.Pointer(&s.size)), uintptr(unsafe.Pointer(&s.group)), 0, 0, 0)))
}
